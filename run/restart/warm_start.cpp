#include "run/restart/warm_start.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "run/restart/earlier_flow.hpp"

namespace ostro {
namespace {

constexpr int widest_reach = 3;

/// Returns a position along one axis, counted in points of the earlier grid.
double place_along(const PlacedField& earlier, int axis, int points, double position) {
  const double place = (position - earlier.first_point[axis]) / earlier.spacing[axis];
  return earlier.periodic[axis] && points > 1 ? place : std::clamp(place, 0.0, points - 1.0);
}

/// Brings a position into a refined flow's domain, round its periodic faces or to the nearest point, so that
/// the grid which holds it can be told. A single grid does that by itself.
class Folding {
 public:
  explicit Folding(const EarlierFlow& earlier)
      : bounds_(earlier.bounds()),
        periodic_(earlier.grids.front().periodic),
        is_needed_(earlier.grids.size() > 1) {}

  Vec3 operator()(Vec3 position) const {
    for (int axis = 0; is_needed_ && axis < 3; ++axis) {
      const double low = bounds_.min[axis], length = bounds_.max[axis] - low;
      if (periodic_[axis]) position[axis] -= length * std::floor((position[axis] - low) / length);
      position[axis] = std::clamp(position[axis], low, low + length);
    }
    return position;
  }

 private:
  Box bounds_;
  Bool3 periodic_;
  bool is_needed_;
};

/// The points that interpolation touches from within a few cells of a rank's shares.
PointSlots slots_for(const PlacedField& earlier, const Folding& fold, const Simulation& simulation,
                     int rank) {
  constexpr int margin = 4;
  const auto wrapped = [](int index, int count, bool periodic) {
    return periodic ? (index % count + count) % count : std::clamp(index, 0, count - 1);
  };
  PointSlots slots;
  for (int axis = 0; axis < 3; ++axis) {
    const int points = earlier.points[axis];
    slots[axis].assign(points, -1);
    for (int level = 0; level < simulation.level_count(); ++level) {
      const Domain& domain = simulation.flow_of(level).domain;
      const CellBox& share = simulation.shares(level)[rank];
      for (int index = share.begin[axis] - margin; index < share.end[axis] + margin; ++index) {
        Int3 cell;
        cell[axis] = wrapped(index, domain.cells[axis], domain.periodic[axis]);
        const int base =
            int(std::floor(place_along(earlier, axis, points, fold(domain.center_of(cell))[axis])));
        for (int point = base + 1 - widest_reach; point <= base + widest_reach; ++point)
          slots[axis][wrapped(point, points, earlier.periodic[axis])] = 0;
      }
    }
    int count = 0;
    for (int& slot : slots[axis]) slot = slot < 0 ? -1 : count++;
  }
  return slots;
}

/// Calls visit(point, slot) for the points of a box that have slots.
template <class Visit>
void for_each_slot(const CellBox& box, const PointSlots& slots, Visit visit) {
  for (int z = box.begin.z; z < box.end.z; ++z)
    for (int y = box.begin.y; slots[2][z] >= 0 && y < box.end.y; ++y)
      for (int x = box.begin.x; slots[1][y] >= 0 && x < box.end.x; ++x)
        if (slots[0][x] >= 0) visit(Int3{x, y, z}, Int3{slots[0][x], slots[1][y], slots[2][z]});
}

/// Trades this rank's box of the earlier flow for the points that its new share needs, with one rank at a
/// time.
PointSlots trade_for_share(PlacedField& earlier, const Folding& fold, const Simulation& simulation,
                           Ranks& ranks) {
  // A point travels as its velocity, its pressure, its `solid` and its scalars.
  const std::size_t width = 5 + earlier.scalars.size();
  const auto slots_of = [&](int rank) { return slots_for(earlier, fold, simulation, rank); };
  PointSlots own_slots = slots_of(ranks.rank());
  const FlowField<double>& held = earlier.field;
  const std::vector<CellBox> boxes = ranks.each(held.region.box);
  Domain needed_grid;
  for (int axis = 0; axis < 3; ++axis) needed_grid.cells[axis] = std::ranges::max(own_slots[axis]) + 1;
  const auto count = std::size_t(volume(needed_grid.cells));
  FlowField<double> needed{{{{}, needed_grid.cells}},
                           std::vector<double>(3 * count),
                           std::vector<double>(count),
                           std::vector<std::uint8_t>(count)};
  std::vector needed_scalars(earlier.scalars.size(), std::vector<double>(count, NAN));

  for (int shift = 0; shift < ranks.count(); ++shift) {
    const int to = (ranks.rank() + shift) % ranks.count();
    const int from = (ranks.rank() + ranks.count() - shift) % ranks.count();
    std::vector<double> sent, received;
    const Domain held_grid{.cells = held.region.extents()};
    for_each_slot(held.region.box, slots_of(to), [&](Int3 point, Int3 /*slot*/) {
      const std::int64_t number = held_grid.number_of(point - held.region.box.begin);
      const double* velocity = &held.velocity[3 * number];
      sent.insert(sent.end(),
                  {velocity[0], velocity[1], velocity[2], held.pressure[number], double(held.solid[number])});
      for (const std::vector<double>& values : earlier.scalars) sent.push_back(values[number]);
    });
    if (shift == 0) {
      received = std::move(sent);
    } else {
      for_each_slot(boxes[from], own_slots,
                    [&](Int3 /*point*/, Int3 /*slot*/) { received.resize(received.size() + width); });
      const Message send{to, sent.data(), sent.size() * sizeof(double)};
      const Message receive{from, received.data(), received.size() * sizeof(double)};
      ranks.start({&send, sent.empty() ? 0U : 1U}, {&receive, received.empty() ? 0U : 1U});
      ranks.finish();
    }
    auto parcel = received.begin();
    for_each_slot(boxes[from], own_slots, [&](Int3 /*point*/, Int3 slot) {
      const std::int64_t number = needed_grid.number_of(slot);
      for (int axis = 0; axis < 3; ++axis) needed.velocity[3 * number + axis] = *parcel++;
      needed.pressure[number] = *parcel++;
      needed.solid[number] = std::uint8_t(*parcel++);
      for (std::vector<double>& values : needed_scalars) values[number] = *parcel++;
    });
  }
  earlier.field = std::move(needed);
  earlier.scalars = std::move(needed_scalars);
  return own_slots;
}

/// Calls visit(number, weight) for the points that the field holds round a position. The weights are a hat
/// function that is `reach` points wide on each side.
template <class Visit>
void for_each_point_near(const PlacedField& earlier, const PointSlots& slots, Vec3 position, int reach,
                         Visit visit) {
  const Domain held{.cells = earlier.field.region.extents()};
  const bool is_whole = slots[0].empty();
  const Domain grid{.cells = is_whole ? held.cells : earlier.points, .periodic = earlier.periodic};
  Vec3 place;
  for (int axis = 0; axis < 3; ++axis)
    place[axis] = place_along(earlier, axis, grid.cells[axis], position[axis]);
  const Int3 base{int(std::floor(place.x)), int(std::floor(place.y)), int(std::floor(place.z))};

  for_each_cell({base - (reach - 1) * Int3{1, 1, 1}, base + (reach + 1) * Int3{1, 1, 1}}, [&](Int3 cell) {
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) weight *= 1 - std::abs(cell[axis] - place[axis]) / reach;
    const auto inside = weight > 0 ? grid.wrap(cell) : std::nullopt;
    if (!inside) return;
    const Int3 slot =
        is_whole ? *inside : Int3{slots[0][inside->x], slots[1][inside->y], slots[2][inside->z]};
    if (std::min({slot.x, slot.y, slot.z}) >= 0) visit(held.number_of(slot), weight);
  });
}

/// The share of an interpolation's weight that falls on a grid's own cells.
double coverage(const PlacedField& grid, const PointSlots& slots, Vec3 position) {
  for (int axis = 0; axis < 3; ++axis) {
    const double place = (position[axis] - grid.first_point[axis]) / grid.spacing[axis];
    if (grid.points[axis] > 1 && (place < -0.501 || place > grid.points[axis] - 0.499)) return 0;
  }
  double covered = 0;
  for_each_point_near(grid, slots, position, 1, [&](std::int64_t number, double weight) {
    covered += grid.field.solid[number] < absent_cell ? weight : 0;
  });
  return covered;
}

/// The finest of the grids that cover a position best.
std::size_t grid_at(const EarlierFlow& earlier, std::span<const PointSlots> slots, Vec3 position) {
  std::size_t best = 0;
  double most = 0;
  for (std::size_t grid = earlier.grids.size(); earlier.grids.size() > 1 && grid-- > 0 && most < 0.999;) {
    const double covered = coverage(earlier.grids[grid], slots[grid], position);
    if (covered > most) best = grid;
    most = std::max(most, covered);
  }
  return best;
}

/// As interpolate() does for the flow. It stays within the earlier values.
std::optional<double> interpolate_scalar(const PlacedField& earlier, int scalar, Vec3 position,
                                         const PointSlots& slots) {
  for (int reach = 1; reach <= widest_reach; ++reach) {
    double mean = 0, weights = 0;
    for_each_point_near(earlier, slots, position, reach, [&](std::int64_t number, double weight) {
      const double value = earlier.scalars[scalar][number];
      if (!std::isfinite(value)) return;
      weights += weight;
      mean += weight / weights * (value - mean);
    });
    if (weights > 1e-6) return mean;
  }
  return std::nullopt;
}

/// A scalar that the earlier run lacks keeps its initial values, and so do the places where it had none.
void start_scalars(Simulation& simulation, const EarlierFlow& earlier, std::span<const PointSlots> slots) {
  const Case& flow = simulation.flow();
  std::vector<Expression> initial;
  if (flow.heat) initial.push_back(flow.heat->initial);
  for (const Species& species : flow.species) initial.push_back(species.initial);
  const Folding fold(earlier);
  std::mutex one_at_a_time;
  for (int scalar = 0; scalar < std::ssize(initial); ++scalar) {
    const auto has_values = [&](const PlacedField& grid) {
      return std::ranges::any_of(grid.scalars[scalar], [](double value) { return std::isfinite(value); });
    };
    if (!flow.execution.ranks->any(std::ranges::any_of(earlier.grids, has_values))) continue;
    simulation.start_scalar_from(scalar, [&](Vec3 position) {
      const std::size_t grid = grid_at(earlier, slots, fold(position));
      if (const auto value = interpolate_scalar(earlier.grids[grid], scalar, fold(position), slots[grid]))
        return *value;
      const std::scoped_lock lock(one_at_a_time);
      return initial[scalar](position);
    });
  }
}

}  // namespace

Simulation start_simulation(const Job& job, const Progress& progress) {
  if (!job.initial_from) return Simulation(job.flow, progress);
  EarlierFlow earlier = read_earlier_flow(*job.initial_from, job.flow);
  Simulation simulation(job.flow, progress);
  Ranks& ranks = *job.flow.execution.ranks;
  const Folding fold(earlier);
  std::vector<PointSlots> slots(earlier.grids.size());
  for (std::size_t grid = 0; grid < slots.size() && ranks.count() > 1 && !earlier.is_whole; ++grid)
    slots[grid] = trade_for_share(earlier.grids[grid], fold, simulation, ranks);
  const double pressure_level = simulation.scaling().units.pressure_level;
  simulation.start_from([&](Vec3 position) {
    position = fold(position);
    const std::size_t grid = grid_at(earlier, slots, position);
    return interpolate(earlier.grids[grid], position, pressure_level, slots[grid]);
  });
  start_scalars(simulation, earlier, slots);
  return simulation;
}

FlowSample interpolate(const PlacedField& earlier, Vec3 position, double pressure_level,
                       const PointSlots& slots) {
  // Wider hat functions serve where the earlier grid had solid.
  for (int reach = 1; reach <= widest_reach; ++reach) {
    FlowSample sum;
    double weights = 0;
    for_each_point_near(earlier, slots, position, reach, [&](std::int64_t number, double weight) {
      if (const std::uint8_t solid = earlier.field.solid[number]; solid != 0 && solid != ghost_cell) return;
      const double* velocity = &earlier.field.velocity[3 * number];
      sum.velocity += weight * Vec3{velocity[0], velocity[1], velocity[2]};
      sum.pressure += weight * earlier.field.pressure[number];
      weights += weight;
    });
    if (weights > 1e-6) return {sum.velocity / weights, sum.pressure / weights};
  }
  return {{}, pressure_level};
}

}  // namespace ostro
