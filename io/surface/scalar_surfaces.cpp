#include "io/surface/scalar_surfaces.hpp"

#include <cmath>

#include "solver/level_places.hpp"
#include "solver/measure/scalar_places.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

/// The area that each point has in an integral of values that are linear between the points.
std::vector<double> areas_of_points(const BodySurface& surface) {
  std::vector<double> areas(surface.points.size());
  for (std::size_t first = 0; first < surface.pieces.size(); first += surface.corners) {
    const std::span corners = std::span(surface.pieces).subspan(first, surface.corners);
    const Vec3 side = surface.points[corners[1]] - surface.points[corners[0]];
    const double area = surface.corners == 2
                            ? norm(side)
                            : norm(cross(side, surface.points[corners[2]] - surface.points[corners[0]])) / 2;
    for (const std::int32_t point : corners) areas[point] += area / surface.corners;
  }
  return areas;
}

}  // namespace

std::vector<int> faces_with_surface_files(const Case& flow) {
  std::vector<int> faces;
  for (int face = 0; has_scalars(flow) && face < 2 * flow.domain.dimensions; ++face)
    if (flow.faces[face].kind().is_wall()) faces.push_back(face);
  return faces;
}

ScalarSurfaces::ScalarSurfaces(Simulation& simulation) : simulation_(simulation), flow_(simulation.flow()) {
  const std::vector<ScalarFigures> figures = simulation.scalar_figures();
  for (int scalar = 0; scalar < std::ssize(figures); ++scalar) {
    std::vector<SurfaceReading> readings = simulation.scalar_surfaces(scalar);
    // The value on a wall that passes nothing is extrapolated, and would overshoot at a sharp front.
    const ScalarSpread& fluid = figures[scalar].fluid;
    for (SurfaceReading& face : readings) {
      if (face.is_wet && face.flow == 0)
        face.value = std::min(std::max(face.value, fluid.least), fluid.greatest);
    }
    faces_.push_back(indexed(std::move(readings)));
  }
  if (!flow_.heat || flow_.bodies.empty()) return;
  rims_ = indexed(simulation.conducting_rims());
  temperatures_ = figures.front();
}

// The points of a surface lie up to one cell apart in 2D, and two and a half in 3D.
double ScalarSurfaces::reach_of(const SurfaceReading& reading) const {
  return (flow_.domain.dimensions == 2 ? 1.5 : 2.2) * simulation_.flow_of(reading.level).domain.spacing;
}

ScalarSurfaces::Readings ScalarSurfaces::indexed(std::vector<SurfaceReading> readings) const {
  std::vector<Box> boxes;
  for (std::size_t k = 0; !flow_.bodies.empty() && k < readings.size(); ++k)
    boxes.push_back(grown({readings[k].position, readings[k].position}, reach_of(readings[k])));
  return {std::move(readings), boxes.empty() ? BoxTree() : BoxTree(boxes)};
}

template <class Visit>
void ScalarSurfaces::for_each_near(const Readings& readings, Vec3 point, Vec3 normal,
                                   const Visit& visit) const {
  constexpr double least_cosine = 0.2;
  point = periodic_image(flow_.domain, point);
  readings.tree.for_each_touching({point, point}, [&](int number) {
    const SurfaceReading& reading = readings.all[number];
    const Vec3 offset = (reading.position - point) / reach_of(reading);
    const double nearness = 1 - dot(offset, offset);
    const double alignment = reading.normal == Vec3{} ? 1 : dot(reading.normal, normal) - least_cosine;
    if (nearness > 0 && alignment > 0) visit(number, nearness * nearness * alignment);
  });
}

// A point takes a weighted mean of the faces near it. The weights are scaled by point and by face in turn
// (Sinkhorn 1964, Ann. Math. Statist. 35, 876), until each face counts with its own area in the integral over
// the points. So the integral of a flux is the body's flow, even where the flux peaks at an edge.
std::vector<ScalarSurfaces::Share> ScalarSurfaces::balanced_shares(const Readings& readings, int body,
                                                                   const SurfaceData& data) const {
  const std::span own = std::ranges::equal_range(readings.all, body, {}, &SurfaceReading::boundary);
  std::vector<double> areas = areas_of_points(data.surface);
  std::vector<Share> shares;
  for (std::uint32_t point = 0; point < areas.size(); ++point) {
    if (!data.stresses[point].wetted) continue;
    for_each_near(
        readings, data.surface.points[point], data.surface.normals[point], [&](int number, double weight) {
          const SurfaceReading& face = readings.all[number];
          if (face.boundary != body || !face.is_wet || !(face.area > 0)) return;
          shares.push_back({point, std::uint32_t(number), float(weight)});
          // Outside the domain a surface has large pieces.
          areas[point] = std::min(areas[point], std::pow(reach_of(face), flow_.domain.dimensions - 1));
        });
  }
  const std::ptrdiff_t first = own.data() - readings.all.data();
  std::vector<double> of_faces, of_points;
  const auto scale_to = [&](std::vector<double>& sums, std::size_t size, auto entry, auto total) {
    sums.assign(size, 0);
    for (const Share& share : shares) sums[entry(share)] += share.weight;
    for (Share& share : shares) {
      if (share.weight > 0) share.weight = float(share.weight * total(share) / sums[entry(share)]);
    }
  };
  const auto point_of = [](const Share& share) { return share.point; };
  const double unit = std::pow(flow_.domain.spacing, flow_.domain.dimensions - 1);
  constexpr int rounds = 8;
  for (int round = 0; round < rounds; ++round) {
    scale_to(of_points, areas.size(), point_of,
             [&](const Share& share) { return areas[share.point] / unit + 1e-12; });
    scale_to(
        of_faces, own.size(), [&](const Share& share) { return share.reading - first; },
        [&](const Share& share) { return readings.all[share.reading].area / unit; });
  }
  return shares;
}

double ScalarSurfaces::value_elsewhere(int scalar, int body, const SurfaceData& data,
                                       std::size_t point) const {
  const Vec3 position = data.surface.points[point];
  const auto mean_near = [&](const Readings& readings, bool is_of_any_boundary) {
    double sum = 0, weights = 0;
    for_each_near(readings, position, data.surface.normals[point], [&](int number, double weight) {
      if (!is_of_any_boundary && readings.all[number].boundary != body) return;
      sum += weight * readings.all[number].value;
      weights += weight;
    });
    return weights > 0 ? sum / weights : NAN;
  };
  // The fluid may touch such a point through an opening.
  double value = data.stresses[point].wetted ? mean_near(faces_[scalar], true) : NAN;
  if (scalar > 0 || !flow_.heat) return std::isnan(value) ? 0 : value;
  if (std::isnan(value)) value = mean_near(rims_, false);
  if (std::isnan(value))
    value = held_temperature(flow_.bodies[body], position, simulation_.time()).value_or(NAN);
  if (std::isnan(value)) value = mean_near(faces_[scalar], false);
  if (!std::isnan(value)) return value;
  return (temperatures_.bodies[body].volume > 0 ? temperatures_.bodies[body] : temperatures_.fluid).mean;
}

std::vector<SurfaceArray> ScalarSurfaces::empty_arrays(std::size_t size) const {
  std::vector<SurfaceArray> arrays;
  for (const std::string& name : scalar_names(flow_)) {
    const bool is_temperature = flow_.heat && arrays.empty();
    arrays.push_back({name, std::vector<double>(size)});
    arrays.push_back({is_temperature ? "heat_flux" : name + "_flux", std::vector<double>(size)});
  }
  return arrays;
}

std::vector<SurfaceArray> ScalarSurfaces::on_body(std::size_t body, const SurfaceData& data) const {
  if (flow_.bodies[body].moves()) return {};
  const std::size_t count = data.surface.points.size();
  std::vector<SurfaceArray> arrays = empty_arrays(count);
  for (std::size_t scalar = 0; scalar < faces_.size(); ++scalar) {
    std::vector<double>&values = arrays[2 * scalar].values, &fluxes = arrays[2 * scalar + 1].values;
    std::vector<double> weights(count);
    // Running means give a uniform value back exactly.
    for (const auto& [point, reading, weight] : balanced_shares(faces_[scalar], int(body), data)) {
      if (weight == 0) continue;
      const SurfaceReading& face = faces_[scalar].all[reading];
      weights[point] += weight;
      const double share = weight / weights[point];
      values[point] += share * (face.value - values[point]);
      fluxes[point] += share * (face.flow / face.area - fluxes[point]);
    }
    for (std::size_t point = 0; point < count; ++point)
      if (weights[point] == 0) values[point] = value_elsewhere(int(scalar), int(body), data, point);
  }
  return arrays;
}

std::string ScalarSurfaces::face_text(int face) const {
  const auto faces_of = [&](std::size_t scalar) {
    return std::ranges::equal_range(faces_[scalar].all, int(flow_.bodies.size()) + face, {},
                                    &SurfaceReading::boundary);
  };
  const int dimensions = flow_.domain.dimensions, axis = face / 2;
  Vec3 along, across;
  along[(axis + 1) % dimensions] = face % 2 == 0 ? 1 : -1;
  if (dimensions == 3) across[(axis + 2) % 3] = 1;

  // A tile has the area of its face, so a cut cell has a smaller one.
  WallTiles tiles{.corners = dimensions == 2 ? 2 : 4};
  std::vector<const SurfaceReading*> tiled;
  for (const SurfaceReading& reading : faces_of(0)) {
    if (!(reading.area > 0)) continue;
    const double half = (dimensions == 2 ? reading.area : std::sqrt(reading.area)) / 2;
    const std::array corners{-along - across, along - across, along + across, across - along};
    for (const Vec3 corner : std::span(corners).first(tiles.corners))
      tiles.points.push_back(reading.position + half * corner);
    tiles.wetted.push_back(reading.is_wet ? 1 : 0);
    tiled.push_back(&reading);
  }
  std::vector<SurfaceArray> arrays = empty_arrays(tiled.size());
  for (std::size_t scalar = 0; scalar < faces_.size(); ++scalar) {
    // A species has only the wet faces, in the same order.
    std::size_t tile = 0;
    for (const SurfaceReading& reading : faces_of(scalar)) {
      if (!(reading.area > 0)) continue;
      while (tile < tiled.size() && tiled[tile]->is_wet != reading.is_wet) ++tile;
      arrays[2 * scalar].values.at(tile) = reading.value;
      arrays[2 * scalar + 1].values.at(tile++) = reading.flow / reading.area;
    }
  }
  return tiles_text(tiles, arrays);
}

}  // namespace ostro
