#include "geometry/periodic_ends.hpp"

#include <cmath>
#include <numbers>

namespace ostro {
namespace {

/// Sections are taken this many cells inside a face.
constexpr double section_depth = 0.002;

/// Returns points across the axis. Steps of the golden ratio spread them evenly, and off the grid's lines.
std::vector<Vec3> points_across(const Domain& domain, int axis, const Box& window, int count) {
  std::vector<Vec3> points(count);
  for (int sample = 0; sample < count; ++sample) {
    for (int turn = 1; turn < domain.dimensions; ++turn) {
      const int across = (axis + turn) % domain.dimensions;
      const double share =
          turn == 1 ? (sample + 0.5) / count : std::fmod((sample + 0.5) * std::numbers::phi, 1);
      points[sample][across] = std::lerp(window.min[across], window.max[across], share);
    }
  }
  return points;
}

/// Compares the section in the low face with that in the high face, moved back by `step`.
class EndSections {
 public:
  EndSections(const Domain& domain, int axis, const Box& window, int samples,
              const std::function<bool(Vec3)>& is_inside)
      : axis_(axis), high_face_(domain.cells[axis] - 0.5), is_inside_(is_inside) {
    for (const Vec3& point : points_across(domain, axis, window, samples)) {
      if (at_low(point)) low_.push_back(point);
      if (at_high(point)) high_.push_back(point);
    }
  }

  [[nodiscard]] std::int64_t points_in_both() const { return std::min(std::ssize(low_), std::ssize(high_)); }

  /// Returns whether the sections agree to within 5 %.
  [[nodiscard]] bool match(Vec3 step) const {
    const auto only_high = std::ranges::count_if(high_, [&](Vec3 point) { return !at_low(point - step); });
    const auto only_low = std::ranges::count_if(low_, [&](Vec3 point) { return !at_high(point + step); });
    return only_low + only_high <= 1 + (std::ssize(low_) + only_high) / 20;
  }

 private:
  [[nodiscard]] bool at_low(Vec3 point) const {
    point[axis_] = -0.5 + section_depth;
    return is_inside_(point);
  }
  [[nodiscard]] bool at_high(Vec3 point) const {
    point[axis_] = high_face_ - section_depth;
    return is_inside_(point);
  }

  int axis_;
  double high_face_;
  const std::function<bool(Vec3)>& is_inside_;
  std::vector<Vec3> low_, high_;
};

/// Returns where a shape with these bounds, or its images, may lie in the domain.
Box window_of(const Domain& domain, const Box& bounds, Bool3 repeats) {
  Box window = faces_of(domain);
  for (int axis = 0; axis < 3; ++axis) {
    if (repeats[axis]) continue;
    window.min[axis] = std::max(bounds.min[axis], window.min[axis]);
    window.max[axis] = std::min(bounds.max[axis], window.max[axis]);
  }
  return window;
}

}  // namespace

bool has_unlike_ends(const Scene& scene, int body, int axis) {
  const Domain& domain = scene.domain();
  const Shape& shape = scene.bodies()[body].shape;
  const GridShape::Traits& traits = scene.shape(body).traits();
  if (!std::holds_alternative<Mesh>(shape) && !std::holds_alternative<Polygon>(shape)) return false;
  if (!domain.periodic[axis] || traits.repeats[axis]) return false;
  const std::function<bool(Vec3)> is_inside = [&](Vec3 point) { return scene.enclose(body, point).inside; };
  return !EndSections(domain, axis, window_of(domain, traits.bounds, traits.repeats), 1024, is_inside)
              .match({});
}

Bool3 axes_of_oblique_step(const Domain& domain, const Box& bounds,
                           const std::function<bool(Vec3)>& is_inside) {
  const auto fills_period = [&](int axis) {
    return axis < domain.dimensions && domain.periodic[axis] && spans(bounds, domain, axis);
  };
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    Int3 most;  // The step may span this many periods along each axis.
    for (int across = 0; across < 3; ++across) most[across] = across != axis && fills_period(across) ? 3 : 0;
    if (!fills_period(axis) || most == Int3{}) continue;
    if (EndSections(domain, axis, window_of(domain, bounds, {}), 1024, is_inside).match({})) continue;
    const EndSections ends(domain, axis, bounds, 16'384, is_inside);
    if (ends.points_in_both() < 10) continue;
    Bool3 axes;
    for_each_cell({-most, most + Int3{1, 1, 1}}, [&](Int3 periods) {
      const Int3 step{periods.x * domain.cells.x, periods.y * domain.cells.y, periods.z * domain.cells.z};
      if (ends.match(to_real(step))) axes = {step.x != 0, step.y != 0, step.z != 0};
    });
    if (axes != Bool3{}) return axes;
  }
  return {};
}

}  // namespace ostro
