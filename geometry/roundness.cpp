// Points of the surface are turned about the axis. On a round body they stay on the surface.
#include "geometry/roundness.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "geometry/body_checks.hpp"
#include "geometry/grid_shape.hpp"
#include "geometry/placement.hpp"
#include "geometry/voxel_rows.hpp"

namespace ostro {
namespace {

/// The angles are in degrees. No number of evenly spaced blades maps onto itself under all of them, and the
/// first ones are small, for a body of which the domain holds only a sector.
constexpr std::array trial_turns{7.3, -11.9, 31.7, -47.3, 97.1, -137.5, 173.3};
constexpr std::size_t most_tried_points = 4000;

struct SpinAxis {
  Vec3 point, direction;  ///< The direction has unit length.

  /// Returns the velocity at a unit rate of spin. Its length is the distance from the axis.
  [[nodiscard]] Vec3 motion(Vec3 position) const { return cross(direction, position - point); }
  [[nodiscard]] Vec3 turned(Vec3 position, double degrees) const {
    place({&position, 1}, {.axis = direction, .degrees = degrees, .pivot = point});
    return position;
  }
};

double distance_to_segment(Vec3 point, Vec3 a, Vec3 b) {
  const double along = a == b ? 0 : std::clamp(dot(point - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
  return norm(point - a - along * (b - a));
}

double distance_to_triangle(Vec3 point, const std::array<Vec3, 3>& corners) {
  const auto [a, b, c] = corners;
  const Vec3 normal = cross(b - a, c - a);
  const auto is_within = [&](Vec3 from, Vec3 to) { return dot(cross(to - from, point - from), normal) > 0; };
  if (is_within(a, b) && is_within(b, c) && is_within(c, a))
    return std::abs(dot(point - a, normal)) / norm(normal);
  return std::min(
      {distance_to_segment(point, a, b), distance_to_segment(point, b, c), distance_to_segment(point, c, a)});
}

/// Tests the roundness of any shape but an image, in grid coordinates.
class SurfaceTrial {
 public:
  SurfaceTrial(const Body& body, const Domain& domain, Vec3 direction)
      : shape_(make_grid_shape(body, domain, {})),
        mesh_(shape_->tessellate(2).mesh),
        axis_{to_grid(domain, body.center), direction},
        window_(grown(faces_of(domain), -0.01)),
        is_complement_(is_complement(body)) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!shape_->traits().repeats[axis]) continue;
      window_.min[axis] = -unbounded;
      window_.max[axis] = unbounded;
    }
    std::vector<Box> boxes(mesh_.triangles.size());
    for (std::size_t triangle = 0; triangle < boxes.size(); ++triangle)
      boxes[triangle] = box_around(corners_of(triangle));
    triangles_ = BoxTree(boxes);
    sample_surface();
  }

  /// Returns a point at which the surface is not round, if that holds for over a cell's face or 1 % of the
  /// surface.
  [[nodiscard]] std::optional<Vec3> stray_point() const {
    const std::size_t stride = (suspects_.size() / most_tried_points) | 1U;
    double stray_area = 0;
    for (std::size_t index = 0; index < suspects_.size(); index += stride) {
      const Sample& sample = suspects_[index];
      if (!leaves_surface(sample) || is_buried(sample)) continue;
      stray_area += sample.area * double(stride);
      if (stray_area > std::min(1.0, 0.01 * area_)) return sample.point;
    }
    return std::nullopt;
  }

 private:
  struct Sample {
    Vec3 point, normal;
    double area = 0;
    double slope = 0;  ///< The share of its velocity that is normal to the surface.
  };

  [[nodiscard]] std::array<Vec3, 3> corners_of(std::size_t triangle) const {
    const auto [a, b, c] = mesh_.triangles[triangle];
    return {mesh_.vertices[a], mesh_.vertices[b], mesh_.vertices[c]};
  }

  /// Spreads points over the triangles in the window, and keeps those that do not slide along the surface.
  void sample_surface() {
    double near_area = 0;
    triangles_.for_each_touching(window_, [&](int triangle) {
      const auto [a, b, c] = corners_of(triangle);
      near_area += norm(cross(b - a, c - a)) / 2;
    });
    triangles_.for_each_touching(window_, [&](int triangle) {
      const auto [a, b, c] = corners_of(triangle);
      const Vec3 normal = cross(b - a, c - a);
      const double area = norm(normal) / 2;
      if (area == 0) return;
      const int count = 1 + int(20'000 * area / near_area);
      for (int index = 0; index < count; ++index) {
        const double outward = std::sqrt((index + 0.5) / count);
        const double sideways = std::fmod(0.5 + index * std::numbers::phi, 1);
        add_sample({a + outward * (b - a + sideways * (c - b)), normal / (2 * area), area / count});
      }
    });
  }

  void add_sample(Sample sample) {
    if (!touch(window_, {sample.point, sample.point})) return;
    const Vec3 motion = axis_.motion(sample.point);
    area_ += sample.area;
    radius_ = std::max(radius_, norm(motion));
    sample.slope = std::abs(dot(motion, sample.normal)) / norm(motion);
    if (sample.slope > 0.02) suspects_.push_back(sample);
  }

  [[nodiscard]] bool leaves_surface(const Sample& sample) const {
    // A polygon of 12 sides has slopes up to 0.26, and falls short of its circle by 3.4 % of the radius.
    const double faceting = sample.slope < 0.3 ? 0.04 * radius_ : 0;
    const double tolerance = std::max(std::min(0.5, 0.1 * radius_), faceting);
    return std::ranges::any_of(trial_turns, [&](double degrees) {
      const Vec3 point = axis_.turned(sample.point, degrees);
      if (!touch(window_, {point, point})) return false;
      bool is_near = false;
      triangles_.for_each_touching(grown(Box{point, point}, tolerance), [&](int triangle) {
        is_near = is_near || distance_to_triangle(point, corners_of(triangle)) <= tolerance;
      });
      return !is_near;
    });
  }

  /// Returns whether the point lies on a face between two parts of an assembly, which is no wall.
  [[nodiscard]] bool is_buried(const Sample& sample) const {
    const Enclosure front = shape_->enclose(sample.point + 0.01 * sample.normal);
    const Enclosure back = shape_->enclose(sample.point - 0.01 * sample.normal);
    return front.inside && back.inside && (!is_complement_ || front.shells != back.shells);
  }

  std::unique_ptr<GridShape> shape_;
  TriangleMesh mesh_;
  BoxTree triangles_;
  SpinAxis axis_;
  Box window_;  ///< What lies beyond it does not meet the flow.
  bool is_complement_;
  std::vector<Sample> suspects_;
  double area_ = 0, radius_ = 0;
};

/// Returns whether both solid and fluid lie within a voxel and a half of the position, which is in voxels.
bool is_near_image_wall(const CellMask& solid, Vec3 position) {
  const CellBox around = cells_within(grown(Box{position, position}, 2), {{}, solid.extents()});
  const std::int64_t count = solid.count(around);
  return count > 0 && count < volume(around.extents());
}

/// Returns a position, in metres, at which the image's wall is not round about the axis, if there is one.
std::optional<Vec3> stray_point_of_image(const Voxels& image, const Domain& domain, const SpinAxis& axis) {
  const Int3 extents = image.solid->extents();
  const std::shared_ptr<const CellMask> solid = rows_of(image, {{}, extents});
  const Box box = bounds_of(image, domain);
  Vec3 voxel_size;
  for (int along = 0; along < 3; ++along)
    voxel_size[along] = domain.spacing * domain.cells[along] / extents[along];
  const auto leaves_wall = [&](Vec3 start, double degrees) {
    const Vec3 point = axis.turned(start, degrees);
    Vec3 position;
    for (int along = 0; along < domain.dimensions; ++along) {
      if (point[along] < box.min[along] || point[along] > box.max[along]) return false;
      position[along] = (point[along] - box.min[along]) / voxel_size[along] - 0.5;
    }
    return !is_near_image_wall(*solid, position);
  };
  // A large image is tried in some planes only.
  const int stride = int(volume(extents) >> 23U) | 1;
  for (int z = 0; z < extents.z; z += stride) {
    for (int y = 0; y < extents.y; ++y) {
      for (int x = 0; x < extents.x; ++x) {
        for (int across = 0; across < domain.dimensions; ++across) {
          Int3 next{x, y, z};
          if (++next[across] == extents[across] || (*solid)[next] == (*solid)[{x, y, z}]) continue;
          const Vec3 face = 0.5 * to_real(Int3{x, y, z} + next);
          Vec3 point;
          for (int along = 0; along < domain.dimensions; ++along)
            point[along] = box.min[along] + (face[along] + 0.5) * voxel_size[along];
          if (std::ranges::any_of(trial_turns, [&](double degrees) { return leaves_wall(point, degrees); }))
            return point;
        }
      }
    }
  }
  return std::nullopt;
}

/// Recognises the common round shapes without sampling them.
bool is_plainly_round(const Shape& shape, const SpinAxis& axis, double spacing) {
  const auto is_on_axis = [&](Vec3 point) { return norm(axis.motion(point)) < on_surface * spacing; };
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return is_on_axis(sphere->center);
  const auto* rod = std::get_if<Cylinder>(&shape);
  return rod != nullptr && is_on_axis(rod->from) && is_on_axis(rod->to);
}

std::optional<Vec3> stray_point_of(const Body& body, const Domain& domain, const SpinAxis& axis) {
  if (is_plainly_round(body.shape, axis, domain.spacing)) return std::nullopt;
  if (const auto* image = std::get_if<Voxels>(&body.shape)) return stray_point_of_image(*image, domain, axis);
  check_bodies(domain, {&body, 1});
  const std::optional<Vec3> point = SurfaceTrial(body, domain, axis.direction).stray_point();
  return point ? std::optional(to_metres(domain, *point)) : std::nullopt;
}

}  // namespace

bool is_round_about_spin(const Body& body, const Domain& domain) {
  return norm(body.spin) == 0 || !stray_point_of(body, domain, {body.center, body.spin / norm(body.spin)});
}

void require_round_if_spinning(const Body& body, const Domain& domain, const Location& where) {
  if (norm(body.spin) == 0) return;
  const SpinAxis axis{body.center, body.spin / norm(body.spin)};
  const std::optional<Vec3> stray = stray_point_of(body, domain, axis);
  if (!stray) return;
  const int dimensions = domain.dimensions;
  throw Error(
      ExitCode::bad_input,
      fmt::format(
          "body '{}' is not round about {}{}: near {} its surface would have to move through the fluid. "
          "If the body is round, set `center` on its axis{}. To turn it, give it a `motion` in the case, "
          "which "
          "any body but a voxel image may have",
          body.name,
          dimensions == 2 ? "" : "the axis along " + describe_point(axis.direction, 3) + " through ",
          describe_point(body.center, dimensions), describe_point(*stray, dimensions),
          dimensions == 2 ? "" : " and point `spin` along it"),
      where);
}

}  // namespace ostro
