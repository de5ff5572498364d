#include "solver/physics/boundaries.hpp"

#include <algorithm>

#include "setup/capabilities.hpp"
#include "setup/hydrostatics.hpp"
#include "setup/scaling_stability.hpp"

namespace ostro {
namespace {

/// The largest power of two by which a sum of at most `bound` still fits a signed 64-bit count.
double count_scale(double bound) { return std::ldexp(1.0, 61 - std::ilogb(std::max(bound, 64.0))); }

double value_of(Tally::Count count, double scale) { return double(std::int64_t(count)) / scale; }

/// The first face besides its own that a face's link passes and `matches`, or -1.
template <class Matches>
int other_face_on(const Case& flow, const Crossing& crossing, Int3 c, Matches matches) {
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    const int upstream = crossing.cell[axis] - c[axis], face = 2 * axis + (upstream < 0 ? 0 : 1);
    if (axis == crossing.owner / 2 || (upstream >= 0 && upstream < flow.domain.cells[axis])) continue;
    if (matches(flow.faces[face])) return face;
  }
  return -1;
}

/// Whether a wall's link also crosses another wall or a slip face. Such an edge must rest, or it would pump
/// mass.
bool passes_closed_edge(const Case& flow, const Crossing& crossing, Int3 c) {
  return other_face_on(flow, crossing, c, [](const Face& face) {
           return face.type == FaceType::wall || face.type == FaceType::slip;
         }) >= 0;
}

}  // namespace

Boundaries::Boundaries(const Case& flow, const Scaling& scaling, const Crossings& crossings,
                       const Share& share)
    : flow_(flow),
      scaling_(scaling),
      lattice_{lattice_velocities(flow.numerics.lattice)},
      has_moved_(flow.bodies.size()),
      edges_rest_(wall_edges_rest(flow, scaling)),
      wall_rule_(choose_wall_rule(flow, scaling)) {
  Lattices::for_each([&]<class L>() {
    if (flow.numerics.lattice != L::name) return;
    for (const Int3 c : lattice_.velocities) lattice_.weights.push_back(weight_of<L>(c));
  });
  for (const Body& body : flow.bodies) {
    surfaces_.push_back({.pivot = (body.center - flow.domain.center_of({})) / units_.spacing,
                         .tally = std::uint32_t(surfaces_.size())});
    move_body(surfaces_.back().tally);
  }
  body_sums_ = sum_body_links(flow, units_, lattice_, crossings, share);
  add_sides();
  add_inlets(crossings, share);
  measure_surfaces(crossings, share);
  prepare_absorption();
}

bool Boundaries::reread(std::uint32_t driver) {
  if (driver < flow_.bodies.size()) {
    move_body(driver);
    return true;
  }
  Side& side = sides_[driver - flow_.bodies.size()];
  side.value.release_signals();
  side.value = value_of_side(driver - flow_.bodies.size());
  if (!side.inlet) return false;
  side.inlet->fit(side.value);
  return follow_inflow();
}

void Boundaries::move_body(std::size_t number) {
  const Body& body = flow_.bodies[number];
  const auto move = [&](Surface& surface) {
    surface.velocity = body.velocity / units_.velocity();
    surface.spin = units_.time_step * body.spin;
  };
  move(surfaces_[number]);
  for (const auto& [image, surface] : image_surfaces_) {
    if (image[0] == int(number)) move(surfaces_[surface]);
  }
  if (body.velocity != Vec3{} || body.spin != Vec3{}) has_moved_[number] = true;
}

// A closed surface pumps nothing. One that ends on another wall pumps a little, where the grid cuts their
// edge. One that pumps much is meant to, as a piston is.
double Boundaries::pumped_by(std::size_t body) const {
  const BodySums& sums = body_sums_[body];
  const Surface& surface = surfaces_[body];
  const double pumped = dot(sums.direction, surface.velocity) + dot(sums.moment, surface.spin);
  const double radius = flow_.domain.dimensions == 2 ? sums.area / 6 : std::sqrt(sums.area / 12);
  const double most = 0.02 * sums.area * (norm(surface.velocity) + radius * norm(surface.spin));
  return std::abs(pumped) < most && sums.interpolated_links > 0 ? pumped / sums.interpolated_links : 0;
}

BoundaryValue Boundaries::value_of_side(std::size_t side) {
  const auto pressure = [&](const auto& port, Vec3 center) -> BoundaryValue {
    return {
        signals_, {without_hydrostatic(port.pressure, center, units_)}, port.waveform, units_.pressure_level};
  };
  if (side < flow_.faces.size()) {
    const Face& face = flow_.faces[side];
    if (!holds_pressure(face)) return {signals_, face.velocity, face.waveform};
    return pressure(face, center_of_face(flow_.domain, int(side)));
  }
  const Opening& opening = flow_.openings[side - flow_.faces.size()];
  if (opening.type == OpeningType::velocity) return {signals_, opening.velocity, opening.waveform};
  if (opening.type == OpeningType::flow_rate) return {signals_, {opening.flow_rate}, opening.waveform};
  return pressure(opening, opening.center);
}

void Boundaries::add_sides() {
  const double magic =
      std::min(effective_magic(flow_.numerics.collision, scaling_.tau, scaling_.magic), 0.25);
  const auto add = [&](const std::string& port_name, Vec3 normal) {
    const int port = port_name.empty() ? -1 : int(port_names_.size());
    if (port >= 0) port_names_.push_back(port_name);
    sides_.push_back({value_of_side(sides_.size()), port, std::uint32_t(surfaces_.size())});
    surfaces_.push_back({.normal = normal,
                         .tally = std::uint32_t(flow_.bodies.size() + std::max(port, 0)),
                         .is_port = true,
                         .magic = float(magic)});
  };
  for (int number = 0; number < 6; ++number) {
    const Face& face = flow_.faces[number];
    const bool is_port =
        number / 2 < flow_.domain.dimensions && (holds_pressure(face) || face.type == FaceType::velocity);
    add(is_port ? face_names[number] : "", inward_normal(number));
  }
  for (const Opening& opening : flow_.openings) add(opening.name, opening.normal);
}

void Boundaries::add_inlets(const Crossings& crossings, const Share& share) {
  const Domain& domain = flow_.domain;
  std::vector<std::vector<Crossing>> links(sides_.size());
  std::array<bool, 6> is_cut{};
  for (const Crossing& link : crossings.links) {
    if (!share.owned.contains(link.cell)) continue;
    if (link.kind != Crossing::Kind::body && port_of(link) >= 0) links[side_of(link)].push_back(link);
    for (int face = 0; link.kind == Crossing::Kind::body && face < 2 * domain.dimensions; ++face)
      is_cut[face] |= link.cell[face / 2] == (face % 2 == 0 ? 0 : domain.cells[face / 2] - 1);
  }

  // An image has no other surface than its voxels, and the links measure those exactly.
  const bool has_image = std::ranges::any_of(
      flow_.bodies, [](const Body& body) { return std::holds_alternative<Voxels>(body.shape); });
  std::optional<Scene> made;
  const auto scene = [&]() -> const Scene& { return made ? *made : made.emplace(domain, flow_.bodies); };
  for (std::size_t number = 0; number < sides_.size(); ++number) {
    Side& side = sides_[number];
    const Opening* opening =
        number < flow_.faces.size() ? nullptr : &flow_.openings[number - flow_.faces.size()];
    if (side.port < 0 ||
        (opening != nullptr ? opening->type == OpeningType::pressure : holds_pressure(flow_.faces[number])))
      continue;
    std::optional<Aperture> aperture;
    if (opening != nullptr && !has_image) {
      const auto [level, roughness] = crossings.caps[number - flow_.faces.size()];
      aperture = Aperture::of_disc(scene(), opening->center + level * domain.spacing * opening->normal,
                                   opening->normal, opening->radius, roughness * domain.spacing);
    } else if (!has_image) {
      aperture =
          Aperture::of_face(domain, share.ranks->any(is_cut[number]) ? &scene() : nullptr, int(number));
    }
    side.inlet
        .emplace(flow_, scaling_, lattice_, opening, surfaces_[side.surface].normal, std::move(links[number]),
                 std::move(aperture))
        .fit(side.value);
  }
}

void Boundaries::measure_surfaces(const Crossings& crossings, const Share& share) {
  const std::size_t bodies = flow_.bodies.size();
  std::vector<std::uint64_t> links(bodies + port_names_.size());
  std::int64_t outlet_area = 0;
  constexpr double area_counts = 1 << 20;
  for (const Crossing& link : crossings.links) {
    if (!share.owned.contains(link.cell)) continue;
    if (link.kind == Crossing::Kind::body) {
      ++links[link.owner];
    } else if (const int port = port_of(link); port >= 0) {
      ++links[bodies + port];
      const Int3 c = lattice_.velocities[link.direction];
      if (!sides_[side_of(link)].inlet && dot(c, c) == 1)
        outlet_area += std::llround(area_counts * dot(to_real(c), normal_of(link)));
    }
  }
  share.ranks->sum(links);
  outlet_area_ = double(share.ranks->total(outlet_area)) / area_counts;

  // A population's deviation is well below 1, so a link hands over less than that.
  const double diagonal = norm(to_real(flow_.domain.cells));
  for (std::size_t tally = 0; tally < links.size(); ++tally) {
    const double arm = 2 * diagonal + (tally < bodies ? norm(surfaces_[tally].pivot) : 0);
    scales_.emplace_back(count_scale(double(links[tally])), count_scale(double(links[tally]) * arm));
  }
  for (Surface& surface : surfaces_) {
    if (surface.tally < scales_.size())
      std::tie(surface.force_scale, surface.torque_scale) = scales_[surface.tally];
  }
}

std::size_t Boundaries::side_of(const Crossing& crossing) const {
  return crossing.owner + (crossing.kind == Crossing::Kind::opening ? flow_.faces.size() : 0);
}

int Boundaries::port_of(const Crossing& crossing) const {
  return crossing.kind == Crossing::Kind::body ? -1 : sides_[side_of(crossing)].port;
}

Vec3 Boundaries::normal_of(const Crossing& crossing) const {
  return crossing.kind == Crossing::Kind::opening ? flow_.openings[crossing.owner].normal
                                                  : inward_normal(crossing.owner);
}

bool Boundaries::is_outflow(const Crossing& crossing) const {
  return crossing.kind == Crossing::Kind::face && flow_.faces[crossing.owner].type == FaceType::outflow;
}

std::uint32_t Boundaries::surface_of_body(int body, Triple<std::int8_t> image) {
  if (image == Triple<std::int8_t>{}) return body;
  const auto [entry, is_new] =
      image_surfaces_.try_emplace({body, image.x, image.y, image.z}, surfaces_.size());
  if (is_new) {
    Surface moved = surfaces_[body];
    for (int axis = 0; axis < 3; ++axis) moved.pivot[axis] += double(image[axis]) * flow_.domain.cells[axis];
    surfaces_.push_back(moved);
  }
  return entry->second;
}

std::pair<Link, LinkTerms> Boundaries::make_side_link(const Crossing& crossing) {
  Side& side = sides_[side_of(crossing)];
  const Int3 c = lattice_.velocities[crossing.direction];
  const Vec3 position = position_of(crossing, flow_.domain, lattice_.velocities);
  Link link{.direction = crossing.direction,
            .mirrored_axes = crossing.mirrored_axes,
            .tallied = side.port >= 0 ? 1U : 0U,
            .surface = side.surface};
  SignalTerm term;
  if (side.inlet) {
    link.rule = unsigned(LinkRule::velocity);
    term = side.inlet->term(side.value, crossing);
  } else if (side.port >= 0) {
    link.rule = unsigned(LinkRule::pressure);
    term = side.value.term(position, {3 / units_.stress(), 0, 0}, 0);
  } else if (flow_.faces[crossing.owner].type == FaceType::slip) {
    link.rule = unsigned(LinkRule::specular);
  } else if (!passes_closed_edge(flow_, crossing, c) &&
             !(edges_rest_ && passes_closed_edge(flow_, crossing, -c))) {
    const Vec3 momentum = wall_momentum_factor(lattice_.weights[crossing.direction], c) / units_.velocity();
    term = side.value.term(position, momentum, crossing.direction);
    // What a moving wall drags through its edge with an outlet leaves by that outlet.
    if (const int outlet = other_face_on(flow_, crossing, c, holds_pressure); outlet >= 0) {
      link.tallied = 1;
      link.surface = sides_[outlet].surface;
    }
  }
  return {link, {.amplitude = term.amplitude, .signal = term.signal}};
}

std::pair<Link, LinkTerms> Boundaries::make_link(const Crossing& crossing) {
  if (crossing.kind != Crossing::Kind::body) return make_side_link(crossing);
  const Link link{.direction = crossing.direction,
                  .rule = unsigned(LinkRule::interpolated_wall),
                  .tallied = 1,
                  .surface = surface_of_body(crossing.owner, crossing.image)};
  // A rigid motion has the same speed along the whole link.
  const Surface& surface = surfaces_[link.surface];
  const Vec3 velocity = surface.velocity + cross(surface.spin, to_real(crossing.cell) - surface.pivot);
  const Vec3 factor =
      wall_momentum_factor(lattice_.weights[crossing.direction], lattice_.velocities[crossing.direction]);
  return {link, {.amplitude = dot(factor, velocity), .interpolation = interpolation_for(crossing.fraction)}};
}

bool Boundaries::is_at_rest(Link link) const {
  const Surface& surface = surfaces_[link.surface];
  return !surface.is_port && !has_moved(surface.tally);
}

bool Boundaries::touches_resting_face(Int3 cell) const {
  for (int face = 0; face < 2 * flow_.domain.dimensions; ++face) {
    const int axis = face / 2, outermost = face % 2 == 0 ? 0 : flow_.domain.cells[axis] - 1;
    if (cell[axis] == outermost && is_resting_wall(flow_.faces[face])) return true;
  }
  return false;
}

BodyLoad Boundaries::load_on(int body, std::span<const Tally> tallies) const {
  const auto [force_scale, torque_scale] = scales_[body];
  BodyLoad load = body_sums_[body].buoyancy;
  for (int axis = 0; axis < 3; ++axis) {
    load.force[axis] += units_.force() * value_of(tallies[body].counts[Tally::force + axis], force_scale);
    load.torque[axis] +=
        units_.force() * units_.spacing * value_of(tallies[body].counts[Tally::torque + axis], torque_scale);
  }
  return load;
}

double Boundaries::flow_rate_through(int port, std::span<const Tally> tallies) const {
  const std::size_t tally = flow_.bodies.size() + port;
  return units_.flow_rate() * value_of(tallies[tally].counts[Tally::inflow], scales_[tally].first);
}

}  // namespace ostro
