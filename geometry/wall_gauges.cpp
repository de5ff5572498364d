#include "geometry/wall_gauges.hpp"

#include "geometry/grid_shape.hpp"
#include "geometry/parallel_for.hpp"
#include "geometry/wall_fit.hpp"

namespace ostro {
namespace {

/// A gauge whose terms are those of `cells` and `corners`, and have no places yet.
struct UnplacedGauge {
  WallGauges::Gauge gauge;
  std::vector<Int3> cells, corners;
};

/// Returns the site in grid coordinates, unless it lies outside the domain.
std::optional<Vec3> site_in_grid(const Domain& domain, Vec3 position) {
  Vec3 point = to_grid(domain, position);
  const Box faces = grown(faces_of(domain), on_surface);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (domain.periodic[axis]) {
      point[axis] = std::fmod(point[axis], domain.cells[axis]);
    } else if (point[axis] < faces.min[axis] || point[axis] > faces.max[axis]) {
      return std::nullopt;
    }
  }
  return point;
}

/// Returns where the cells' links along the axes meet the body near the site's tangent plane, which gives a
/// fit its curvature. Returns nothing if the grid has no such wall: it is buried, or lies in a face of the
/// domain.
std::optional<std::vector<Vec3>> wall_points(const Voxelization& geometry, std::span<const Neighbour> cells,
                                             const WallSite& site) {
  std::vector<Vec3> wall;
  bool faces_fluid = site.wall >= geometry.bodies.size();
  for (const Neighbour& neighbour : cells) {
    for (const CutLink& link : neighbour.links) {
      const Int3 step = geometry.velocities[link.direction];
      if (link.body != site.wall || dot(step, step) != 1) continue;
      const Vec3 velocity = to_real(step);
      const Vec3 offset = neighbour.offset + double(link.fraction) * velocity;
      if (norm(offset) > fit_radius) continue;
      const double height = std::abs(dot(offset, site.normal));
      faces_fluid = faces_fluid || (dot(velocity, site.normal) < -0.5 && height < 1);
      // What lies well off the tangent plane is another face, and may be an opening.
      if (height < 0.25 * norm(offset)) wall.push_back(offset);
    }
  }
  return faces_fluid ? std::optional(wall) : std::nullopt;
}

/// Returns the distance along the normal to the next wall or face, in cells, and at most `most`.
double clear_distance(const Voxelization& geometry, const FluidFinder& finder, Vec3 point, Vec3 normal,
                      double most) {
  for (int step = 2; step < 2 * most; ++step) {
    const double height = step / 2.0;
    const Vec3 place = point + height * normal;
    const Int3 cell{int(std::lround(place.x)), int(std::lround(place.y)), int(std::lround(place.z))};
    const std::optional<Neighbour> fluid = finder.fluid_at(cell, point);
    if (!fluid) return height;
    for (const CutLink& link : fluid->links) {
      const Vec3 velocity = to_real(geometry.velocities[link.direction]);
      if (dot(velocity, normal) > 0.9 * norm(velocity))
        return std::clamp(dot(fluid->offset + double(link.fraction) * velocity, normal), 1.0, most);
    }
  }
  return most;
}

/// Interpolates linearly at `target`, among those of the cells that lie around it.
void add_sample(UnplacedGauge& made, std::span<const Neighbour> cells, Vec3 target, double spacing) {
  VelocitySum& sum = made.gauge.blank.sample;
  const auto weight_of = [&](const Neighbour& cell) {
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis)
      weight *= std::max(0.0, 1 - std::abs(cell.offset[axis] - target[axis]));
    return weight;
  };
  double total = 0;
  for (const Neighbour& cell : cells) total += weight_of(cell);
  for (const Neighbour& cell : cells) {
    if (weight_of(cell) == 0) continue;
    const auto weight = float(weight_of(cell) / total);
    made.corners.push_back(cell.cell);
    made.gauge.sample.push_back({.value = weight});
    sum.weight += weight;
    sum.arm += weight * spacing * cell.offset;
  }
}

UnplacedGauge make_gauge(const Domain& domain, const Voxelization& geometry, const FluidFinder& finder,
                         const WallSite& site) {
  const std::optional<Vec3> point = site_in_grid(domain, site.position);
  const std::optional<Int3> start = point ? finder.nearest_fluid(*point, site.normal) : std::nullopt;
  if (!point || !start) return {};
  UnplacedGauge made;
  const double corner_reach = site.sample_height + std::sqrt(double(domain.dimensions));
  std::vector<Neighbour> cells = finder.reach(*start, *point, std::max(fit_radius, corner_reach));
  if (site.sample_height > 0) {
    const double gap = clear_distance(geometry, finder, *point, site.normal, 2.0 * site.sample_height);
    add_sample(made, cells, gap / 2 * site.normal, domain.spacing);
    std::erase_if(cells, [](const Neighbour& cell) { return norm(cell.offset) > fit_radius; });
  }
  const std::optional<std::vector<Vec3>> wall = wall_points(geometry, cells, site);
  if (!wall || cells.empty()) return {};

  const std::vector<double> values =
      site.sample_height > 0 ? value_weights_beyond_cuts(cells) : value_weights(cells);
  const std::vector<double> slopes = slope_weights(cells, *wall, site.normal);
  WallReading& blank = made.gauge.blank;
  blank.wetted = true;
  made.gauge.fit.reserve(cells.size());
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const auto slope = float(slopes[k] / domain.spacing);
    made.cells.push_back(cells[k].cell);
    made.gauge.fit.push_back({.value = float(values[k]), .slope = slope});
    blank.slope.weight += slope;
    blank.slope.arm += slope * domain.spacing * cells[k].offset;
  }
  return made;
}

WallReading read_gauge(const WallGauges::Gauge& gauge, std::span<const CellFlow> flows) {
  WallReading reading = gauge.blank;
  if (!reading.wetted) return reading;
  // The weights are rounded, so they get only the differences of what may be a high pressure.
  const double level = flows[gauge.fit.front().cell].pressure;
  for (const WallGauges::Term& term : gauge.fit) {
    reading.pressure += term.value * (flows[term.cell].pressure - level);
    reading.slope.value += double(term.slope) * flows[term.cell].velocity;
  }
  reading.pressure += level;
  for (const WallGauges::Term& term : gauge.sample)
    reading.sample.value += double(term.value) * flows[term.cell].velocity;
  return reading;
}

}  // namespace

void WallGauges::add(const Voxelization& geometry, const FluidFinder& finder,
                     std::span<const WallSite> sites) {
  constexpr std::size_t batch = 1024;
  for (std::size_t first = 0; first < sites.size(); first += batch) {
    std::vector<UnplacedGauge> made(std::min(batch, sites.size() - first));
    parallel_for(int(made.size()), [&](int index) {
      made[index] = make_gauge(domain_, geometry, finder, sites[first + index]);
    });
    for (auto& [gauge, cells, corners] : made) {
      for (std::size_t k = 0; k < cells.size(); ++k) gauge.fit[k].cell = place_of(cells[k]);
      for (std::size_t k = 0; k < corners.size(); ++k) gauge.sample[k].cell = place_of(corners[k]);
      gauges_.push_back(std::move(gauge));
    }
  }
}

std::vector<WallReading> WallGauges::read(const CellSampler& sample) const {
  constexpr std::size_t batch = 512;
  const std::vector<CellFlow> flows = sample(cells_);
  std::vector<WallReading> readings(size());
  parallel_for(int((size() + batch - 1) / batch), [&](int index) {
    for (std::size_t gauge = index * batch; gauge < std::min(size(), (index + 1) * batch); ++gauge)
      readings[gauge] = read_gauge(gauges_[gauge], flows);
  });
  return readings;
}

std::uint32_t WallGauges::place_of(Int3 cell) {
  int& entry = table_[slot_of(cell)];
  if (entry >= 0) return entry;
  entry = int(cells_.size());
  cells_.push_back(cell);
  if (2 * cells_.size() > table_.size()) {
    table_.assign(4 * table_.size(), -1);
    for (std::size_t place = 0; place < cells_.size(); ++place) table_[slot_of(cells_[place])] = int(place);
  }
  return std::uint32_t(cells_.size() - 1);
}

std::size_t WallGauges::slot_of(Int3 cell) const {
  std::size_t slot =
      (std::uint64_t(domain_.number_of(cell)) * 0x9E3779B97F4A7C15U >> 32U) & (table_.size() - 1);
  while (table_[slot] >= 0 && cells_[table_[slot]] != cell) slot = (slot + 1) & (table_.size() - 1);
  return slot;
}

}  // namespace ostro
