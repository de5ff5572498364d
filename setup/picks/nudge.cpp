#include "setup/picks/nudge.hpp"

#include <algorithm>
#include <cmath>

#include "backend/grid/patch.hpp"
#include "geometry/grid_shape.hpp"
#include "geometry/placement.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/motion/motion_estimate.hpp"
#include "setup/motion/outline.hpp"
#include "setup/motion/path.hpp"

namespace ostro {
namespace {

// Under these Reynolds numbers symmetry is safe. A plate's wake sheds from about 30 and a circle's from 47,
// and a jet or a widening leans to one side from about 40. Between plain walls nothing happens until the
// cells of a driven cavity, at about 800.
constexpr double safe_reynolds = 25, safe_reynolds_of_lone_ball = 42, safe_reynolds_in_box = 700;
/// A cylinder on a spring sways from about 20, in a wake that would be steady behind one at rest.
constexpr double safe_reynolds_on_spring = 17;
/// A layer that is heated from below turns over from Ra 120 between slip faces of fixed flux, and from 1708
/// between walls of fixed temperature. An estimate from a flux may be too low.
constexpr double safe_rayleigh = 50;
/// An eddy's peak speed, over the reference velocity. A wake near its onset would be slow to forget a strong
/// one. Well past it, a strong one saves the time that a faint one takes to grow.
constexpr double faint_eddy = 0.01, strong_eddy = 0.05, reynolds_for_strong_eddy = 60;
constexpr double smallest_eddy_radius = 2, largest_eddy_radius = 24;  // In cells.
constexpr std::size_t most_eddies = 16;

bool varies_in_space(const VectorExpression& vector) {
  return std::ranges::any_of(vector, &Expression::uses_position);
}

bool may_be_unstable(const Case& flow, const Scaling& scaling) {
  if (scaling.buoyancy.can_overturn && (scaling.buoyancy.rayleigh > safe_rayleigh || flow.reference.length))
    return true;
  const double reynolds = std::max(scaling.reynolds, scaling.passage_reynolds);
  // A rotor's own passage through the cells leaves no symmetry to break.
  if (scaling.motion && scaling.motion->sets_reference && scaling.motion->leading().is_rotor() &&
      scaling.motion->leading().crossing_speed > scaling.motion->leading().travel_speed)
    return false;
  const auto has_spring = [](const MotionFigures& body) { return body.natural_period.has_value(); };
  if (scaling.motion && std::ranges::any_of(scaling.motion->bodies, has_spring))
    return reynolds > safe_reynolds_on_spring;
  if (flow.bodies.size() == 1 && flow.openings.empty() && flow.bodies[0].is_obstacle() && scaling.push == 0) {
    if (const auto* ball = std::get_if<Sphere>(&flow.bodies[0].shape))
      return std::max(scaling.reference_velocity, scaling.known_velocity) * 2 * ball->radius /
                 flow.viscosity >
             safe_reynolds_of_lone_ball;
  }
  if (!flow.bodies.empty() || !flow.openings.empty()) return reynolds > safe_reynolds;
  // A field that the case writes out is a problem of its own, as an exact solution is.
  if (varies_in_space(flow.initial_velocity)) return false;
  const bool has_jets = varies_in_space(flow.acceleration) || ports_of(flow, scaling.units).size() > 2 ||
                        std::ranges::any_of(flow.faces, varies_in_space, &Face::velocity);
  return reynolds > (has_jets ? safe_reynolds : safe_reynolds_in_box);
}

/// By then a wake has begun to form.
double nudge_time(const Case& flow, const Scaling& scaling) {
  double start = scaling.start_time;
  for (const Face& face : flow.faces) start = std::max(start, face.waveform.ramp);
  return start + 3 * scaling.reference_time();
}

class EddyPlacer {
 public:
  EddyPlacer(const Case& flow, const Scaling& scaling, const Voxelization& geometry)
      : domain_(flow.domain), geometry_(geometry) {
    const double length = scaling.reference_length / domain_.spacing;
    model_.radius = std::clamp(length / 2, 2 * smallest_eddy_radius, largest_eddy_radius);
    // This axis lies in no plane of symmetry.
    Vec3 axis{0.36, 0.48, 0.8};
    int thinnest = 2;
    for (const int along : {1, 0})
      if (domain_.cells[along] < domain_.cells[thinnest]) thinnest = along;
    for (int along = 0; along < 3; ++along) {
      const bool is_thin = domain_.dimensions == 3 && along == thinnest && domain_.periodic[along] &&
                           domain_.cells[along] < 2 * model_.radius;
      model_.is_flat[along] = along >= domain_.dimensions || is_thin;
      if (model_.is_flat[along]) axis = to_real({along == 0, along == 1, along == 2});
    }
    for (std::size_t body = 0; body < flow.bodies.size(); ++body) {
      if (!flow.bodies[body].moves() || flow.bodies[body].fluid_inside) continue;
      const Box bounds = bounds_at_nudge(flow, scaling, body);
      moving_.push_back({to_grid(domain_, bounds.min), to_grid(domain_, bounds.max)});
    }
    constexpr double peak_of_profile = 0.238;  // The maximum of s (1 - s^2)^3.
    // No stream carries an eddy away from a body that swings in still fluid.
    const bool lingers =
        scaling.motion && scaling.motion->sets_reference && scaling.motion->leading().frequency > 0;
    const bool is_strong =
        scaling.buoyancy.can_overturn || (!lingers && scaling.reynolds > reynolds_for_strong_eddy &&
                                          std::ranges::any_of(flow.bodies, &Body::is_obstacle));
    model_.spin = (is_strong ? strong_eddy : faint_eddy) * scaling.reference_velocity /
                  scaling.units.velocity() / peak_of_profile * axis;
  }

  [[nodiscard]] double radius() const { return model_.radius; }

  /// Adds the largest eddy about the point that lies wholly in the fluid, if there is room for one.
  void try_at(Vec3 point) {
    Eddy eddy = model_;
    for (int axis = 0; axis < 3; ++axis) {
      if (eddy.is_flat[axis]) continue;
      eddy.radius = std::min({eddy.radius, std::floor(point[axis] + 0.5),
                              domain_.cells[axis] - std::floor(point[axis] + 0.5) - 1});
      if (!(eddy.radius >= smallest_eddy_radius)) return;
      eddy.center[axis] = int(std::floor(point[axis] + 0.5));
    }
    // A moving body would cut an eddy, and the cut would make sound.
    for (const Box& body : moving_) {
      Vec3 gap;
      for (int axis = 0; axis < 3; ++axis) {
        if (!eddy.is_flat[axis])
          gap[axis] = std::max({body.min[axis] - eddy.center[axis], eddy.center[axis] - body.max[axis], 0.0});
      }
      eddy.radius = std::min(eddy.radius, norm(gap));
    }
    if (eddy.radius < smallest_eddy_radius) return;
    const Share& share = geometry_.share;
    if (share.ranks->any(share.owned.contains(eddy.center) && geometry_.solid[eddy.center])) return;
    double nearest = 1;
    for_each_cell(common_cells(eddy.cells(domain_), share.owned), [&](Int3 cell) {
      if (geometry_.solid[cell]) nearest = std::min(nearest, norm(eddy.offset_of(cell)));
    });
    eddy.radius *= std::ranges::min(share.ranks->each(nearest));
    if (eddy.radius >= smallest_eddy_radius) eddies.push_back(eddy);
  }

  std::vector<Eddy> eddies;

 private:
  const Domain& domain_;
  const Voxelization& geometry_;
  Eddy model_;
  std::vector<Box> moving_;  ///< The bounds of the moving bodies, in cells.
};

}  // namespace

std::optional<std::int64_t> nudge_step(const Case& flow, const Scaling& scaling) {
  if (!flow.may_nudge || !may_be_unstable(flow, scaling)) return std::nullopt;
  // A start that is heavy on top drives the flow by itself, and diffusion would wear it down meanwhile.
  if (!is_driven(flow)) return scaling.buoyancy.can_overturn ? std::optional(24) : std::nullopt;
  // Whole passes of any depth fit into 24 steps.
  const double steps = nudge_time(flow, scaling) / scaling.units.time_step;
  return 24 * std::int64_t(std::min(std::ceil(steps / 24 - 1e-6), 1e16));
}

Box bounds_at_nudge(const Case& flow, const Scaling& scaling, std::size_t number) {
  const Body& body = flow.bodies[number];
  if (!body.moves()) return bounds_of(body.shape, flow.domain);
  const Case& whole = flow.whole != nullptr ? *flow.whole : flow;
  const double time = nudge_time(flow, scaling);
  BodyState state = state_on_path(body, time);
  // A free body has been gaining speed for most of that time.
  if (body.is_free()) state.position += 0.6 * time * scaling.motion->of_body(number).drift;
  for (int axis = 0; axis < whole.domain.dimensions; ++axis) {
    const double length = whole.domain.cells[axis] * whole.domain.spacing;
    if (whole.domain.periodic[axis])
      state.position[axis] -=
          length * std::floor((state.position[axis] - whole.domain.origin[axis]) / length);
  }
  return BodyOutline(body, whole.domain).bounds(state);
}

CellBox Eddy::cells(const Domain& domain) const {
  CellBox box{{}, domain.cells};
  for (int axis = 0; axis < 3; ++axis) {
    if (is_flat[axis]) continue;
    box.begin[axis] = center[axis] - int(radius);
    box.end[axis] = center[axis] + int(radius) + 1;
  }
  return box;
}

Vec3 Eddy::offset_of(Int3 cell) const {
  Vec3 offset;
  for (int axis = 0; axis < 3; ++axis)
    offset[axis] = is_flat[axis] ? 0 : (cell[axis] - center[axis]) / radius;
  return offset;
}

Vec3 Eddy::velocity_at(Int3 cell) const {
  const Vec3 offset = offset_of(cell);
  const double inside = std::max(1 - dot(offset, offset), 0.0);
  return inside * inside * inside * cross(spin, offset);
}

std::vector<Eddy> nudge_eddies(const Case& flow, const Scaling& scaling, const Voxelization& geometry) {
  const Domain& domain = flow.domain;
  EddyPlacer placer(flow, scaling, geometry);
  const Vec3 downstream = flow.reference.drag_direction;
  for (std::size_t number = 0; number < std::min(flow.bodies.size(), most_eddies); ++number) {
    if (!flow.bodies[number].is_obstacle()) continue;
    const Box bounds = bounds_at_nudge(flow, scaling, number), faces = faces_of(domain);
    Vec3 middle;
    double reach = 0;
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      const double low = std::max(to_grid(domain, bounds.min)[axis], faces.min[axis]);
      const double high = std::min(to_grid(domain, bounds.max)[axis], faces.max[axis]);
      middle[axis] = (low + high) / 2;
      reach += std::abs(downstream[axis]) * (high - low) / 2;
    }
    placer.try_at(middle + (reach + placer.radius() + 1) * downstream);
  }
  if (!placer.eddies.empty()) return placer.eddies;

  // Multiples of these three numbers spread evenly over a cube, and on every grid alike.
  constexpr Vec3 spread{0.8191725134, 0.6710436067, 0.5497004779};
  constexpr int most_tries = 4096;
  for (int number = 1; number <= most_tries && placer.eddies.size() < most_eddies; ++number) {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = std::fmod(number * spread[axis], 1.0) * domain.cells[axis] - 0.5;
    placer.try_at(point);
  }
  return placer.eddies;
}

}  // namespace ostro
