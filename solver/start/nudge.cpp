#include "solver/start/nudge.hpp"

#include <algorithm>
#include <set>

#include "backend/moments/codecs.hpp"
#include "core/precision.hpp"
#include "setup/picks/nudge.hpp"
#include "solver/level_places.hpp"

namespace ostro {
namespace {

/// This happens once and on few cells, so the host does the arithmetic.
/// `add(values, velocity)` adds a velocity to the stored values of one cell.
template <class Stored, class Add>
void add_eddy(const Level& level, const Eddy& eddy, const CellBox& box, const Add& add) {
  FieldKernels& kernels = *level.machine().fields;
  const CellGrid cells{box.begin, box.extents()};
  const int count = level.machine().values;
  const DeviceArray<Stored> staged(level.device(), volume(box.extents()) * count);
  for (const FieldView& block : level.views()) kernels.save(block, cells, staged.data());
  std::vector<Stored> values = staged.to_host();
  Stored* own = values.data();
  for_each_cell(box, [&](Int3 cell) {
    add(own, eddy.velocity_at(cell));
    own += count;
  });
  staged.upload(values);
  for (const FieldView& block : level.views()) kernels.load(block, cells, staged.data());
  level.device().wait();
}

template <class Precision>
void add_to_populations(const Level& level, const Eddy& eddy, const CellBox& box) {
  using Stored = typename Precision::Stored;
  const LatticeTable& lattice = level.boundaries().lattice();
  add_eddy<Stored>(level, eddy, box, [&](Stored* values, Vec3 velocity) {
    for (std::size_t i = 0; i < lattice.velocities.size(); ++i) {
      const double gain = 3 * lattice.weights[i] * dot(to_real(lattice.velocities[i]), velocity);
      values[i] = Precision::encode(Precision::decode(values[i]) + typename Precision::Real(gain));
    }
  });
}

template <class Codec>
void add_to_moments(const Level& level, const Eddy& eddy, const CellBox& box) {
  using Stored = typename Codec::Stored;
  add_eddy<Stored>(level, eddy, box, [&](Stored* values, Vec3 velocity) {
    for (int axis = 0; axis < level.domain().dimensions; ++axis) {
      const double gain =
          Codec::is_fixed_point ? std::round(velocity[axis] / Moments16::unit<D3Q27>(1)) : velocity[axis];
      values[1 + axis] = Stored(values[1 + axis] + gain);
    }
  });
}

void add_to_level(const Level& level, const Eddy& eddy) {
  const std::string& precision = level.flow().numerics.precision;
  for_each_slab(common_cells(eddy.cells(level.domain()), level.share()), 1 << 18, [&](const CellBox& box) {
    if (level.machine().stores_moments)
      return (precision == Moments16::name ? add_to_moments<Moments16>
                                           : add_to_moments<Moments32>)(level, eddy, box);
    Precisions::for_each([&]<class Precision>() {
      if (precision == Precision::name) add_to_populations<Precision>(level, eddy, box);
    });
  });
}

/// The same eddy in another level's cells, to within half of one.
Eddy eddy_on(const LevelPlan& to, Eddy eddy, const LevelPlan& from) {
  const CellBox middle = cells_overlapping({eddy.center, eddy.center + Int3{1, 1, 1}}, from, to);
  eddy.center = (middle.begin + middle.end - Int3{1, 1, 1}) / 2;
  eddy.radius = std::ldexp(eddy.radius, to.halvings - from.halvings);
  return eddy;
}

/// The levels on which eddies are placed. Each is the one that holds an obstacle's near wake, or a coarser
/// one if that is so fine that the largest eddy would be small beside the body.
std::set<int> levels_of_wakes(const Hierarchy& levels) {
  constexpr double most_cells_across = 64;
  const Case& flow = levels.flow();
  const double length = levels.coarsest().scaling().reference_length;
  const Vec3 downstream = flow.reference.drag_direction;
  std::set<int> found;
  for (std::size_t body = 0; body < flow.bodies.size(); ++body) {
    if (levels.size() == 1 || !flow.bodies[body].is_obstacle()) continue;
    const Box bounds = bounds_at_nudge(flow, levels.coarsest().scaling(), body);
    Vec3 middle;
    double reach = length / 2;
    for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
      const double first = flow.domain.origin[axis],
                   last = first + flow.domain.cells[axis] * flow.domain.spacing;
      const double low = std::max(bounds.min[axis], first), high = std::min(bounds.max[axis], last);
      middle[axis] = (low + high) / 2;
      reach += std::abs(downstream[axis]) * (high - low) / 2;
    }
    int number = 0;
    while (!is_active_at(flow, levels[number].plan(), middle + reach * downstream)) ++number;
    while (number > 0 && length > most_cells_across * levels[number].domain().spacing)
      number = levels[number].plan().parent;
    found.insert(number);
  }
  return found.empty() ? std::set{0} : found;
}

}  // namespace

Nudge::Nudge(const Hierarchy& levels) : step_(nudge_step(levels.flow(), levels.coarsest().scaling())) {}

void Nudge::apply_if_due(Hierarchy& levels) const {
  if (levels.coarsest().step() != step_) return;
  for (const int number : levels_of_wakes(levels)) {
    const Level& wake = levels[number];
    for (const Eddy& eddy : nudge_eddies(wake.flow(), wake.scaling(), wake.geometry())) {
      for (const Level& level : levels) add_to_level(level, eddy_on(level.plan(), eddy, wake.plan()));
    }
  }
  for (const Level& level : levels) level.refresh_halos();
  levels.refresh_ghosts();
}

}  // namespace ostro
