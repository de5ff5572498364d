#include "solver/measure/scalar_probes.hpp"

#include <algorithm>
#include <tuple>

#include "geometry/wall_fit.hpp"
#include "solver/level_places.hpp"

namespace ostro {
namespace {

/// The cells that surround a point lie within so many of their own cells, across an interface too.
constexpr double surrounding_reach = 1.5;

/// A volume that a point reads.
struct ProbedVolume {
  std::size_t point = 0;
  int rank = 0;
  Place place = 0;
  Vec3 offset;
};

/// Gives all ranks the same list, in an order that does not depend on them.
std::vector<ProbedVolume> share_probed_volumes(Ranks& ranks, std::span<const ProbedVolume> own) {
  std::vector<ProbedVolume> all = ranks.gather_on_all(own);
  std::ranges::stable_sort(all, {}, [](const ProbedVolume& one) {
    return std::tuple(one.point, one.offset.z, one.offset.y, one.offset.x);
  });
  return all;
}

struct ProbeSlots {
  std::vector<Place> own_places, own_slots;
  Place count = 0;

  Place add(bool is_own, Place place) {
    if (is_own) {
      own_places.push_back(place);
      own_slots.push_back(count);
    }
    return count++;
  }
};

const ScalarConditions& conditions_of_boundary(const Case& flow, std::size_t boundary) {
  if (boundary < flow.bodies.size()) return flow.bodies[boundary].scalars;
  boundary -= flow.bodies.size();
  return boundary < flow.faces.size() ? flow.faces[boundary].scalars
                                      : flow.openings[boundary - flow.faces.size()].scalars;
}

}  // namespace

ScalarProbes::ScalarProbes(const Hierarchy& levels, const TransportMesh& mesh,
                           const std::deque<PointMeter>& meters)
    : levels_(levels), mesh_(mesh) {
  const Case& flow = levels.flow();
  for (const Probe& probe : flow.probes) {
    for (const Vec3 position : probe.points) {
      Point& point = points_.emplace_back(Point{periodic_image(flow.domain, position)});
      if (flow.domain.dimensions == 2) point.position.z = 0;
      while (point.level + 1 < levels.size() &&
             !is_active_at(flow, levels[point.level].plan(), point.position))
        ++point.level;
    }
  }
  if (points_.empty()) return;
  const VolumeFinder finder(levels, mesh);
  if (flow.heat && !flow.bodies.empty()) find_fillings(finder);
  weigh_fluid(finder, meters);
  weigh_bodies(finder);
}

// A point lies on its side of the nearest surface. Far from any, it has the filling of its cell.
void ScalarProbes::find_fillings(const VolumeFinder& finder) {
  struct Verdict {
    std::size_t point;
    double distance;
    Filling filling;
  };
  const double spacing = finest_spacing(levels_, mesh_);
  const auto bodies = int(levels_.flow().bodies.size());
  std::vector<Verdict> verdicts;
  for (std::size_t number = 0; number < points_.size(); ++number) {
    const Point& point = points_[number];
    const Level& level = levels_[point.level];
    if (const Int3 cell = cell_at(level.domain(), point.position); level.share().contains(cell))
      verdicts.push_back({number, HUGE_VAL, finder.filling_of(point.level, cell)});
    finder.for_each_near(point.position, surrounding_reach, [&](const NearbyVolume& near) {
      if (near.node == nullptr) return;
      for (const std::uint32_t index : mesh_.faces_of(*near.node)) {
        const MeshFace& face = mesh_.faces[index];
        if (&mesh_.nodes[face.first] != near.node || face.boundary >= bodies || face.area == Vec3{}) continue;
        const Filling beyond = face.second == no_node ? face.boundary : mesh_.nodes[face.second].filling;
        const Vec3 to_face = near.offset + spacing * face.from_first;
        if (beyond != near.filling)
          verdicts.push_back({number, norm(to_face), dot(to_face, face.area) >= 0 ? near.filling : beyond});
      }
    });
  }
  verdicts = levels_.coarsest().ranks().gather_on_all<Verdict>(verdicts);
  std::ranges::sort(verdicts, std::greater(),
                    [](const Verdict& one) { return std::pair(one.distance, one.filling); });
  for (const Verdict& verdict : verdicts) points_[verdict.point].filling = verdict.filling;
}

void ScalarProbes::weigh_fluid(const VolumeFinder& finder, const std::deque<PointMeter>& meters) {
  Ranks& ranks = levels_.coarsest().ranks();
  ProbeSlots slots;
  std::vector<ProbedVolume> across_interfaces;
  std::vector<NearFace> faces;
  for (std::size_t number = 0; number < points_.size(); ++number) {
    Point& point = points_[number];
    const Gauges& gauges = meters[point.level].probes();
    for (const auto& [slot, weight] : gauges.terms(number)) {
      const Int3 cell = gauges.cells()[slot];
      const bool is_own = levels_[point.level].share().contains(cell);
      point.in_fluid.push_back({slots.add(is_own, mesh_.boxes[point.level].place_of(cell)), weight});
    }
    if (point.in_fluid.empty()) continue;
    finder.for_each_near(point.position, surrounding_reach, [&](const NearbyVolume& near) {
      if (near.node == nullptr || near.filling != filled_with_fluid) return;
      if (near.level != point.level && near.node->holds_center)
        across_interfaces.push_back({number, ranks.rank(), near.place, near.offset});
      for (const std::uint32_t index : mesh_.faces_of(*near.node)) {
        if (const MeshFace& face = mesh_.faces[index]; face.boundary >= 0)
          faces.push_back({number, face.boundary, face.position});
      }
    });
  }
  for (const ProbedVolume& near : share_probed_volumes(ranks, across_interfaces))
    points_[near.point].in_fluid.push_back({slots.add(near.rank == ranks.rank(), near.place), 0});
  for (const NearFace& face : ranks.gather_on_all<NearFace>(faces)) points_[face.point].faces.push_back(face);
  centers_ = {levels_.coarsest(), slots.own_places, slots.own_slots, slots.count};
}

void ScalarProbes::weigh_bodies(const VolumeFinder& finder) {
  Ranks& ranks = levels_.coarsest().ranks();
  std::vector<ProbedVolume> volumes;
  for (std::size_t number = 0; number < points_.size(); ++number) {
    const Point& point = points_[number];
    if (point.filling == filled_with_fluid || !levels_.flow().bodies[point.filling].material) continue;
    const double spacing = levels_[point.level].domain().spacing;
    finder.for_each_near(point.position, fit_radius, [&](const NearbyVolume& near) {
      if (near.filling == point.filling && norm(near.offset) < fit_radius * spacing)
        volumes.push_back({number, ranks.rank(), near.place, near.offset / spacing});
    });
  }
  volumes = share_probed_volumes(ranks, volumes);
  ProbeSlots slots;
  for (auto next = volumes.begin(); next != volumes.end();) {
    Point& point = points_[next->point];
    std::vector<Neighbour> cells;
    for (auto one = next; one != volumes.end() && one->point == next->point; ++one)
      cells.push_back({.offset = one->offset});
    for (const double weight : value_weights(cells)) {
      point.in_body.push_back({slots.add(next->rank == ranks.rank(), next->place), weight});
      ++next;
    }
  }
  centroids_ = {levels_.coarsest(), slots.own_places, slots.own_slots, slots.count};
}

double ScalarProbes::value_in_fluid(const Point& point, int scalar, std::span<const double> values) const {
  if (point.in_fluid.empty()) return NAN;
  double value = 0, least = HUGE_VAL, most = -HUGE_VAL;
  const auto admit = [&](double bound) {
    least = std::min(least, bound);
    most = std::max(most, bound);
  };
  for (const auto& [slot, weight] : point.in_fluid) {
    value += weight * values[slot];
    admit(values[slot]);
  }
  const Case& flow = levels_.flow();
  const int species = scalar - (flow.heat ? 1 : 0);
  for (const NearFace& face : point.faces) {
    const ScalarConditions& given = conditions_of_boundary(flow, face.boundary);
    const Body* body = face.boundary < std::ssize(flow.bodies) ? &flow.bodies[face.boundary] : nullptr;
    // A wall that passes heat has no known temperature, which may lie beyond those of all cells.
    if (species < 0 && (given.heat_flux || (body != nullptr && (body->material || body->power))))
      return value;
    if (species >= std::ssize(given.species)) continue;
    if (const std::optional<Expression>& fixed = species < 0 ? given.temperature : given.species[species])
      admit((*fixed)(face.position, levels_.coarsest().time()));
  }
  return std::isfinite(value) ? std::clamp(value, least, most) : value;
}

std::vector<ProbeScalars> ScalarProbes::read(Transport& transport) const {
  const Case& flow = levels_.flow();
  Ranks& ranks = levels_.coarsest().ranks();
  const bool reads_bodies =
      std::ranges::any_of(points_, [](const Point& one) { return !one.in_body.empty(); });
  std::vector<ProbeScalars> probes(flow.probes.size(), ProbeScalars(transport.count()));
  for (int scalar = 0; !points_.empty() && scalar < transport.count(); ++scalar) {
    const bool is_temperature = scalar == 0 && flow.heat;
    std::vector<double> in_fluid = centers_.read(transport.center_values(scalar)), in_bodies;
    if (is_temperature && reads_bodies) in_bodies = centroids_.read(transport.volume_values(scalar));
    ranks.merge(std::span(in_fluid));
    ranks.merge(std::span(in_bodies));
    const auto value_at = [&](const Point& point) {
      if (!is_temperature || point.filling == filled_with_fluid)
        return value_in_fluid(point, scalar, in_fluid);
      if (point.in_body.empty())
        return held_temperature(flow.bodies[point.filling], point.position, levels_.coarsest().time())
            .value_or(value_in_fluid(point, scalar, in_fluid));
      double value = 0;
      for (const auto& [slot, weight] : point.in_body) value += weight * in_bodies[slot];
      return value;
    };
    auto point = points_.begin();
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
      for (std::size_t k = 0; k < flow.probes[probe].points.size(); ++k)
        probes[probe][scalar].push_back(value_at(*point++));
    }
  }
  return probes;
}

}  // namespace ostro
