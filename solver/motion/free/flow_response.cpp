#include "solver/motion/free/flow_response.hpp"

#include <map>

#include "backend/dynamics/newton_euler.hpp"
#include "boundary/immersed_wall.hpp"
#include "setup/capabilities.hpp"

namespace ostro {
namespace {

using dynamics::MassMoments;
using dynamics::Spatial;

/// The skin's mass varies with its place in the grid, so the smoothing covers this share of it.
constexpr double doubtful_skin = 0.06;
/// A body and its core may lack so much of the inner fluid's mass, as a share of the skin's, if the fluid
/// damps short waves.
constexpr double tolerated_lack = 0.2;

double mass_along(const MassMoments& moments, int freedom) {
  return moments.momentum({}, {dynamics::unit_vector(freedom), dynamics::unit_vector(freedom - 3)})[freedom];
}

/// The momentum that the markers give the fluid for each unit of their slip, with the pivot at a cell's
/// corner.
MassMoments skin_moments(std::span<const SurfacePoint> markers, int dimensions) {
  std::map<std::array<int, 3>, double> weights;
  const auto for_each_reached = [&](const SurfacePoint& marker, const auto& visit) {
    double phi[3][marker_width] = {{1}, {1}, {1}};
    Int3 own;
    for (int axis = 0; axis < dimensions; ++axis) {
      own[axis] = int(std::floor(marker.position[axis] + 0.5));
      marker_kernel(marker.position[axis] + 0.5 - own[axis], phi[axis]);
    }
    for_each_cell({{}, {marker_width, marker_width, dimensions == 3 ? marker_width : 1}}, [&](Int3 k) {
      visit(weights[{own.z + k.z, own.y + k.y, own.x + k.x}], phi[0][k.x] * phi[1][k.y] * phi[2][k.z]);
    });
  };
  for (const SurfacePoint& marker : markers)
    for_each_reached(marker, [&](double& weight, double phi) { weight += marker.area * phi; });
  MassMoments skin;
  for (const SurfacePoint& marker : markers) {
    double summed_weight = 0;
    for_each_reached(marker, [&](double weight, double phi) { summed_weight += weight * phi; });
    skin.add_point(marker.area * marker_strength(summed_weight, 1.0), widened(marker.position));
  }
  return skin;
}

/// The same for the core, from a sample of its cells.
MassMoments core_moments(const LevelShape& shape, double viscosity, int dimensions) {
  const DistanceTable table = shape.distance.table();
  const int count = std::min(int(2 * table.ball_radius) + 1, 64);
  const double stride = 2.0 * table.ball_radius / count, volume = std::pow(stride, dimensions);
  MassMoments core;
  for_each_cell({{}, {count, count, dimensions == 3 ? count : 1}}, [&](Int3 sample) {
    Vec3 point;
    for (int axis = 0; axis < dimensions; ++axis)
      point[axis] = table.ball_center[axis] + (sample[axis] + 0.5 - count / 2.0) * stride;
    const double depth = -table(narrowed(point));
    if (depth > 0)
      core.add_point(volume * core_share(depth, std::max(viscosity, least_core_viscosity), shape.is_light),
                     point);
  });
  return core;
}

/// A spring's pull reaches the fluid half a step late, which would feed its oscillation. So it looks ahead by
/// the fluid's share of the mass, and by up to a step more if it is too stiff for the time step.
void lead_springs(dynamics::RigidBody& body, const MassMoments& skin) {
  dynamics::RigidBody loose = body;
  loose.stiffness = loose.damping = {};
  const dynamics::SpatialMatrix mobility = dynamics::mobility_of(loose, {});
  for (int k = 0; k < dynamics::freedoms; ++k) {
    if (!body.is_free[k]) continue;
    double square_frequency = 0;
    for (int j = k / 3 * 3; j < k / 3 * 3 + 3; ++j)
      square_frequency += body.stiffness[k] * mobility.rows[j][j];
    const double fluid = mass_along(skin, k) / 2;
    body.spring_lead[k] =
        fluid / (mass_along(body.solid, k) + fluid) + square_frequency / (1 + square_frequency);
  }
}

}  // namespace

// Power iteration finds it.
double greatest_mass_ratio(const dynamics::RigidBody& body, const MassMoments& over,
                           const MassMoments& under) {
  dynamics::RigidBody bare{.solid = under};
  std::ranges::copy(body.is_free, bare.is_free);
  const dynamics::SpatialMatrix inverse = dynamics::mobility_of(bare, {});
  Spatial motion{{0.9, 0.8, 0.7}, {0.3, 0.2, 0.1}};
  double ratio = 1;
  for (int round = 0; round < 100 && ratio > 0; ++round) {
    motion = inverse * over.momentum({}, 1 / ratio * motion);
    ratio = std::hypot(norm(motion.linear), norm(motion.angular));
  }
  return ratio;
}

void couple_to_flow(dynamics::RigidBody& body, const LevelShape& shape, const MassMoments& displaced,
                    const Level& level) {
  const double viscosity = (level.scaling().tau - 0.5) / 3;
  const MassMoments skin = skin_moments(shape.markers, level.domain().dimensions);
  const MassMoments core = core_moments(shape, viscosity, level.domain().dimensions);
  const auto share_lacking = [&](double skin_share) {
    const MassMoments held = body.solid.plus(1, core).plus(skin_share, skin);
    return 1 - 1 / std::max(1.0, greatest_mass_ratio(body, displaced, held));
  };
  const bool damps_short_waves = is_robust(level.flow().numerics.collision) || viscosity >= 0.003;
  const double tolerated = damps_short_waves ? tolerated_lack : 0;
  // A core holds less of the moment of inertia than of the mass, so the first ballast has only the former.
  MassMoments turning = displaced;
  turning.add_point(-displaced.mass, body.centroid);
  for (const MassMoments& ballast : {turning, displaced})
    body.solid = body.solid.plus(share_lacking(tolerated), ballast);

  // A lack acts as a negative mass, which would feed both long sound waves and a ringing from step to step.
  // Counting on half of it less cures the first, and the smoothing cures the second.
  const double lack = share_lacking(0);
  body.smoothing = MassMoments{}.plus(lack / 2, displaced).plus(doubtful_skin, skin);
  body.coupled =
      core.plus(1 - doubtful_skin / 2, skin).plus(-1 - lack / 2, displaced).plus(1, body.smoothing);
  lead_springs(body, skin);
}

}  // namespace ostro
