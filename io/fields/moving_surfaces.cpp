#include "io/fields/moving_surfaces.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "geometry/moving/moved_shape.hpp"
#include "io/fields/appended_data.hpp"

namespace ostro {
namespace {

/// Joins all points within each cube of this size, and drops the triangles that collapse: the vertex
/// clustering of Rossignac and Borrel (1993).
BodySurface clustered_surface(const BodySurface& surface, double size) {
  BodySurface coarse;
  std::map<std::array<double, 3>, std::int32_t> cubes;
  std::vector<std::int32_t> joined;
  for (const Vec3 point : surface.points) {
    const std::array cube{std::floor(point.x / size), std::floor(point.y / size), std::floor(point.z / size)};
    const auto [entry, is_new] = cubes.try_emplace(cube, std::int32_t(coarse.points.size()));
    if (is_new) coarse.points.push_back(point);
    joined.push_back(entry->second);
  }
  for (std::size_t first = 0; first < surface.pieces.size(); first += 3) {
    const std::int32_t a = joined[surface.pieces[first]], b = joined[surface.pieces[first + 1]],
                       c = joined[surface.pieces[first + 2]];
    if (a != b && b != c && c != a) coarse.pieces.insert(coarse.pieces.end(), {a, b, c});
  }
  return coarse;
}

/// The velocity is linear in position, so a mesh needs no more triangles than it has.
BodySurface shown_surface(const Body& body, const Domain& grid) {
  constexpr std::size_t most_exact_triangles = 50'000;
  BodySurface surface;
  if (const Mesh* mesh = std::get_if<Mesh>(&body.shape); mesh != nullptr && grid.dimensions == 3) {
    surface.points = mesh->surface->vertices;
    for (const auto& triangle : mesh->surface->triangles)
      surface.pieces.insert(surface.pieces.end(), triangle.begin(), triangle.end());
  } else {
    surface = make_body_surface(grid, body);
  }
  if (surface.corners == 2 || surface.pieces.size() <= 3 * most_exact_triangles) return surface;
  return clustered_surface(surface, grid.spacing / 2);
}

}  // namespace

MovingSurfaces::MovingSurfaces(const Case& flow, std::span<const Domain> grids) : domain_(flow.domain) {
  std::int32_t points = 0;
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const Body& body = flow.bodies[number];
    if (!body.moves()) continue;
    BodySurface surface = shown_surface(body, grids[number]);
    for (const std::int32_t point : surface.pieces) {
      corners_.push_back(points + point);
      if (corners_.size() % surface.corners != 0) continue;
      ends_.push_back(std::int32_t(corners_.size()));
      bodies_.push_back(std::int32_t(number));
    }
    points += std::int32_t(surface.points.size());
    parts_.push_back({number, body, std::move(surface.points)});
  }
}

void MovingSurfaces::write(NewFile& file, std::span<const BodyState> states, double time) const {
  std::vector<Vec3> points;
  std::vector<float> velocities;
  for (const Part& part : parts_) {
    const BodyState state = image_in_domain(part.body, domain_, states[part.number]);
    for (const Vec3 given : part.points) {
      points.push_back(moved_point(part.body, state, given));
      const Vec3 velocity = state.velocity_at(points.back() - state.position);
      velocities.insert(velocities.end(), {float(velocity.x), float(velocity.y), float(velocity.z)});
    }
  }
  const std::array times{time};
  const std::array blocks{std::as_bytes(std::span<const double>(times)),
                          std::as_bytes(std::span(velocities)),
                          std::as_bytes(std::span(bodies_)),
                          std::as_bytes(std::span(points)),
                          std::as_bytes(std::span(corners_)),
                          std::as_bytes(std::span(ends_))};
  std::array<std::size_t, blocks.size()> offsets{};
  for (std::size_t k = 1; k < blocks.size(); ++k)
    offsets.at(k) = offsets.at(k - 1) + sizeof(std::uint64_t) + blocks.at(k - 1).size();
  file.write(with_start_of_data(
      fmt::format(R"(<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <PolyData>
    <FieldData>
      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="appended" offset="{3}"/>
    </FieldData>
    <Piece NumberOfPoints="{0}" NumberOf{1}="{2}">
      <PointData Vectors="velocity">
        <DataArray type="Float32" Name="velocity" NumberOfComponents="3" format="appended" offset="{4}"/>
      </PointData>
      <CellData>
        <DataArray type="Int32" Name="body" format="appended" offset="{5}"/>
      </CellData>
      <Points>
        <DataArray type="Float64" NumberOfComponents="3" format="appended" offset="{6}"/>
      </Points>
      <{1}>
        <DataArray type="Int32" Name="connectivity" format="appended" offset="{7}"/>
        <DataArray type="Int32" Name="offsets" format="appended" offset="{8}"/>
      </{1}>
    </Piece>
  </PolyData>
)",
                  points.size(), domain_.dimensions == 2 ? "Lines" : "Polys", ends_.size(), offsets[0],
                  offsets[1], offsets[2], offsets[3], offsets[4], offsets[5])));
  for (const std::span<const std::byte> block : blocks) {
    const std::uint64_t size = block.size();
    file.write(std::as_bytes(std::span(&size, 1)));
    file.write(block);
  }
  file.write(end_of_appended_data);
}

}  // namespace ostro
