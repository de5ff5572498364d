#include "solver/motion/free/contact_plan.hpp"

#include <deque>

#include "backend/dynamics/contact_search.hpp"
#include "geometry/moving/shape_moments.hpp"
#include "setup/motion/path.hpp"

namespace ostro {
namespace {

using dynamics::Collider;

/// The contacts that a sector can hold. A ball can touch twelve of its own size.
constexpr int slots_of_ball = 16, slots_of_sector = 6;

/// Sorts points by their direction from the centre, into at most 8 sectors in 2D and 24 in 3D. None is empty.
std::vector<std::vector<Triple<float>>> sorted_into_sectors(const std::vector<Triple<float>>& points,
                                                            Vec3 center) {
  std::vector<std::vector<Triple<float>>> sectors(24);
  for (const Triple<float>& point : points) {
    const Vec3 arm = widened(point) - center;
    int longest = 0, octant = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(arm[axis]) > std::abs(arm[longest])) longest = axis;
      if (arm[axis] < 0) octant += 1 << axis;
    }
    sectors[8 * longest + octant].push_back(point);
  }
  std::erase_if(sectors, [](const auto& sector) { return sector.empty(); });
  return sectors;
}

/// A tabulated distance does not fall to zero in a thin blade or a sheet, so those get a margin.
double margin_for(const DistanceTable& table, std::span<const SurfacePoint> points) {
  double area = 0, thin_area = 0;
  for (const SurfacePoint& point : points) {
    area += point.area;
    if (table(point.position) > 0.02F && table(point.position - 0.3F * point.normal) > 0)
      thin_area += point.area;
  }
  return thin_area > 0.02 * area ? 0.3 : 0;
}

/// Until the plan is finished, each collider rests where it starts, and its table is in the host's memory.
class ContactPlanner {
 public:
  ContactPlanner(const Case& whole, const Level& level) : whole_(whole), level_(level) {
    for (int axis = 0; axis < whole.domain.dimensions; ++axis)
      frame_.period[axis] =
          whole.domain.periodic[axis] ? whole.domain.cells[axis] * level.plan().substeps() : 0;
  }

  void add_faces() {
    const Domain& domain = whole_.domain;
    for (int number = 0; number < 2 * domain.dimensions; ++number) {
      const Face& face = whole_.faces[number];
      if (!face.kind().is_impermeable()) continue;
      BodyState state{.position = domain.origin};
      for (int axis = 0; axis < domain.dimensions; ++axis) {
        state.position[axis] += domain.cells[axis] * domain.spacing * (axis == number / 2 ? number % 2 : 0.5);
        if (face.velocity[axis].is_constant()) state.velocity[axis] = face.velocity[axis]();
      }
      plan_.colliders.push_back({.kind = Collider::Kind::plane,
                                 .normal = inward_normal(number),
                                 .resting = to_lattice(level_, state),
                                 .friction = face.kind().is_slip() ? 0 : HUGE_VAL});
    }
  }

  void add_resting_bodies() {
    for (const Body& body : whole_.bodies) {
      if (body.moves()) continue;
      if (body.is_image())
        throw Error(ExitCode::bad_input, "a free body cannot collide with an image; give the solid as a mesh",
                    body.where);
      const DistanceField& field = resting_.emplace_back(
          std::holds_alternative<Sphere>(body.shape) ? DistanceField{}
                                                     : distance_field(body, whole_.domain, spacing()));
      resting_numbers_.push_back(plan_.colliders.size());
      add_body(body, field, {.position = body.center, .velocity = body.velocity, .spin = body.spin});
    }
  }

  void add_moving_bodies(std::span<const LevelShape> shapes) {
    int rigid = 0;
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
      const Body& body = whole_.bodies[shapes[shape].body];
      Collider& collider = add_body(body, shapes[shape].distance, state_on_path(body, 0));
      collider.shape = int(shape);
      if (!body.is_free()) continue;
      collider.rigid = rigid++;
      collider.friction = body.motion->free->friction;
    }
  }

  void add_sectors(std::span<const LevelShape> shapes, std::span<const dynamics::RigidBody> bodies) {
    for (int owner = 0; owner < int(plan_.colliders.size()); ++owner) {
      const Collider& own = plan_.colliders[owner];
      if (own.rigid >= 0) add_sectors_of(owner, shapes[own.shape], bodies[own.rigid]);
    }
  }

  ContactPlan finish() {
    for (Collider& collider : plan_.colliders) collider.table = {};
    for (std::size_t k = 0; k < resting_.size(); ++k) {
      const auto& copy =
          plan_.tables.emplace_back(level_.device(), std::span<const std::byte>(resting_[k].data));
      plan_.colliders[resting_numbers_[k]].table = resting_[k].table(copy.data());
    }
    return std::move(plan_);
  }

 private:
  [[nodiscard]] double spacing() const { return level_.units().spacing; }

  [[nodiscard]] dynamics::PlacedCollider at_start(int number) const {
    const Collider& collider = plan_.colliders[number];
    return {collider, collider.resting, collider.table, frame_};
  }

  [[nodiscard]] std::vector<SurfacePoint> true_surface(const Body& body, const DistanceField& field) const {
    return surface_points(body, whole_.domain, spacing(), field, [](double /*thickness*/) { return 0.0; });
  }

  Collider& add_body(const Body& body, const DistanceField& field, const BodyState& state) {
    Collider collider{.table = field.table(),
                      .center = widened(field.layout.ball_center),
                      .radius = field.layout.ball_radius,
                      .is_hollow = body.fluid_inside,
                      .resting = to_lattice(level_, state)};
    if (const auto* sphere = std::get_if<Sphere>(&body.shape)) {
      collider.kind = Collider::Kind::ball;
      collider.center = (sphere->center - body.center) / spacing();
      collider.radius = sphere->radius / spacing();
    }
    if (collider.table.form == DistanceTable::Form::bricks)
      collider.margin = margin_for(collider.table, true_surface(body, field));
    return plan_.colliders.emplace_back(collider);
  }

  /// Of two free bodies a ball feels for any other shape, and otherwise the smaller for the larger.
  [[nodiscard]] bool feels_for(int owner, int partner) const {
    const auto order = [&](int number) {
      const Collider& collider = plan_.colliders[number];
      return std::tuple(collider.rigid < 0, collider.kind != Collider::Kind::ball, collider.radius, number);
    };
    return order(owner) < order(partner);
  }

  /// Whether any of the probes starts well inside the partner.
  [[nodiscard]] bool starts_within(int owner, int partner, std::span<const Triple<float>> probes) const {
    const dynamics::PlacedCollider own = at_start(owner), other = at_start(partner);
    return other.is_near(own.center(), own.collider.radius) && std::ranges::any_of(probes, [&](auto probe) {
             return other.distance_to(own.place_of(probe)) < -1.5;
           });
  }

  /// A body that is hinged at another's surface dips its nearest corners into that as it turns. So it loses
  /// the probes within about its thickness of the hinge.
  void clear_hinge(int owner, const Body& body, const dynamics::RigidBody& rigid,
                   std::vector<Triple<float>>& probes) const {
    if (std::ranges::count(std::span(rigid.is_free).first(3), true) > 0) return;
    const ShapeMoments moments = shape_moments(body, whole_.domain);
    const double thickness = 2 * moments.volume / moments.area / spacing();
    const bool has_axle = std::ranges::count(rigid.is_free, true) == 1;
    bool is_mounted = false;
    for (int partner = 0; partner < int(plan_.colliders.size()); ++partner) {
      is_mounted |=
          plan_.colliders[partner].shape < 0 &&
          at_start(partner).distance_to(plan_.colliders[owner].resting.position) < thickness / 2 + 0.5;
    }
    if (!is_mounted) return;
    std::erase_if(probes, [&](Triple<float> probe) {
      Vec3 arm = widened(probe);
      for (int axis = 0; axis < 3; ++axis) arm[axis] *= has_axle && rigid.is_free[3 + axis] ? 0 : 1;
      return norm(arm) < 2 * thickness + 1;
    });
  }

  void add_sectors_of(int owner, const LevelShape& shape, const dynamics::RigidBody& rigid) {
    const Body& body = whole_.bodies[shape.body];
    const Collider& own = plan_.colliders[owner];
    std::vector<Triple<float>> probes;
    for (const SurfacePoint& point : true_surface(body, shape.distance)) probes.push_back(point.position);
    // A body on a guide or an axle passes through what it starts in, as a shaft does through a lid.
    const bool is_guided =
        std::ranges::count(std::span(rigid.is_free).first(3), true) < whole_.domain.dimensions;
    std::vector<int> exact, probed;
    for (int partner = 0; partner < int(plan_.colliders.size()); ++partner) {
      const Collider& other = plan_.colliders[partner];
      if (!feels_for(owner, partner) || (is_guided && starts_within(owner, partner, probes))) continue;
      (own.kind == Collider::Kind::ball && other.kind != Collider::Kind::table ? exact : probed)
          .push_back(partner);
    }
    add_sector_group(owner, exact, {{}}, slots_of_ball);
    if (own.kind != Collider::Kind::ball) clear_hinge(owner, body, rigid, probes);
    add_sector_group(owner, probed, sorted_into_sectors(probes, own.center), slots_of_sector);
  }

  void add_sector_group(int owner, const std::vector<int>& partners,
                        const std::vector<std::vector<Triple<float>>>& sectors, int slots) {
    if (partners.empty()) return;
    for (const std::vector<Triple<float>>& probes : sectors) {
      plan_.sectors.push_back({owner, int(plan_.probes.size()), int(probes.size()),
                               int(plan_.partners.size()), int(partners.size()), plan_.slots,
                               smaller(slots, int(partners.size()))});
      plan_.probes.insert(plan_.probes.end(), probes.begin(), probes.end());
      plan_.slots += plan_.sectors.back().slot_count;
    }
    plan_.partners.insert(plan_.partners.end(), partners.begin(), partners.end());
  }

  const Case& whole_;
  const Level& level_;
  BodyFrame frame_;
  std::deque<DistanceField> resting_;
  std::vector<std::size_t> resting_numbers_;
  ContactPlan plan_;
};

}  // namespace

ContactPlan plan_contacts(const Case& whole, const Level& level, std::span<const LevelShape> shapes,
                          std::span<const dynamics::RigidBody> bodies) {
  ContactPlanner planner(whole, level);
  planner.add_faces();
  planner.add_resting_bodies();
  planner.add_moving_bodies(shapes);
  planner.add_sectors(shapes, bodies);
  return planner.finish();
}

}  // namespace ostro
