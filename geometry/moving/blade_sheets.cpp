#include "geometry/moving/blade_sheets.hpp"

#include <numbers>

#include "geometry/cell_points.hpp"

namespace ostro {
namespace {

constexpr float thinnest_body = 6, thickest_blade = 4;

/// The way across a plate at one place.
struct BladeSection {
  Float3 middle, normal;
  float thickness = 0;
};

/// Goes through the solid from a point in it or on its surface, but no farther than `thinnest_body`.
float way_out_of_solid(const DistanceTable& distance, Float3 from, Float3 direction) {
  constexpr float step = 1.0F / 16;
  int steps = 0;
  while (float(steps) * step < thinnest_body && distance(from + float(steps + 1) * step * direction) < 0.05F)
    ++steps;
  return float(steps) * step;
}

BladeSection section_through(const DistanceTable& distance, Float3 point, Float3 normal) {
  const float ahead = way_out_of_solid(distance, point, normal),
              behind = way_out_of_solid(distance, point, -normal);
  return {point + (ahead - behind) / 2 * normal, normal, ahead + behind};
}

/// A rod goes on in two directions at most.
bool is_in_plate(const DistanceTable& distance, const BladeSection& section, int dimensions) {
  if (section.thickness < 1) return true;
  const Vec3 normal = to_doubles(section.normal);
  Vec3 first = cross(std::abs(normal.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}, normal);
  first = first / norm(first);
  const int directions = dimensions == 2 ? 2 : 16;
  int inside = 0;
  for (int number = 0; number < directions; ++number) {
    const double angle = 2 * std::numbers::pi * number / directions;
    const Vec3 way = std::cos(angle) * first + std::sin(angle) * cross(normal, first);
    inside += distance(section.middle + 2 * section.thickness * to_floats(way)) < 0.05F ? 1 : 0;
  }
  return inside > (dimensions == 2 ? 0 : 2);
}

/// On a rim the plate's normal is that of the nearest face, as seen from a little way in.
BladeSection section_at(const DistanceTable& distance, const SurfacePoint& marker, Float3& moved) {
  BladeSection section = section_through(distance, marker.position, marker.normal);
  moved = section.middle;
  const Float3 within = marker.position - std::min(section.thickness, thinnest_body) / 2 * marker.normal;
  // On the middle surface itself the distance has no gradient.
  for (const Float3 aside : {Float3{}, Float3{0.11F, 0.13F, 0}, Float3{0, -0.11F, 0.13F}}) {
    const Float3 across = distance.normal(within + aside);
    if (dot(across, across) < 0.5F || std::abs(dot(across, marker.normal)) > 0.5F) continue;
    const BladeSection other = section_through(distance, within, across);
    if (other.thickness >= section.thickness) continue;
    section = other;
    moved = marker.position + (section.middle - within);
  }
  return section;
}

}  // namespace

void draw_blades_to_sheets(std::span<SurfacePoint> markers, std::span<const SurfacePoint> on_surface,
                           const DistanceTable& distance, int dimensions, float share) {
  for (std::size_t number = 0; number < markers.size(); ++number) {
    Float3 moved;
    const BladeSection section = section_at(distance, on_surface[number], moved);
    if (section.thickness >= thinnest_body || !is_in_plate(distance, section, dimensions)) continue;
    const float thinness =
        std::min((thinnest_body - section.thickness) / (thinnest_body - thickest_blade), 1.0F);
    markers[number].position += share * thinness * (moved - markers[number].position);
  }
}

}  // namespace ostro
