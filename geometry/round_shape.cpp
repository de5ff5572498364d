// Spheres and cylinders: the points within a radius of a centre, or of a piece of an axis.
#include <numbers>
#include <optional>

#include "geometry/grid_shape.hpp"
#include "geometry/mesh_topology.hpp"
#include "geometry/placement.hpp"
#include "geometry/point_lines.hpp"

namespace ostro {
namespace {

/// The part of a line, point + t * direction, that lies inside.
struct Chord {
  double enter = -unbounded, leave = unbounded;
  bool grazing = false;
};

class RoundShape final : public GridShape {
 public:
  RoundShape(const Shape& shape, const Domain& domain) : flat_(domain.dimensions == 2) {
    const Box metres = bounds_of(shape, domain);
    Traits traits{{to_grid(domain, metres.min), to_grid(domain, metres.max)}};
    center_ = 0.5 * (traits.bounds.min + traits.bounds.max);
    if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
      const double length = norm(cylinder->to - cylinder->from);
      axis_ = (cylinder->to - cylinder->from) / length;
      drawn_half_length_ = half_length_ = length / 2 / domain.spacing;
      radius_ = cylinder->radius / domain.spacing;
    } else {
      radius_ = std::get<Sphere>(shape).radius / domain.spacing;
    }
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      if (!domain.periodic[axis]) continue;
      const bool through = spans(traits.bounds, domain, axis);
      const bool endless = through && std::abs(axis_[axis]) > 1 - 1e-14;
      if (endless) half_length_ = unbounded;
      traits.repeats[axis] = !endless && !(through && radius_ > domain.cells[axis]);
    }
    set_traits(traits);
  }

  void fill(const CellBox& cells, std::vector<Run>& runs) const override {
    constexpr double margin = 1e-6;  // It includes centres on the surface, whichever way they were rounded.
    const CellBox rows = cells_within(grown(traits().bounds, margin), cells);
    for (int z = rows.begin.z; z < rows.end.z; ++z) {
      for (int y = rows.begin.y; y < rows.end.y; ++y) {
        if (const auto inside = chord(to_real({0, y, z}), {1, 0, 0}, margin)) {
          add_run(cells, y, z, inside->enter, inside->leave, runs);
        }
      }
    }
  }

  void cross(const CellBox& cells, std::span<const Int3> directions,
             const CrossingSink& sink) const override {
    std::vector<double> lengths;  // They leave room for rounding.
    lengths.reserve(directions.size());
    for (const Int3 direction : directions) lengths.push_back(norm(to_real(direction)) + 0.01);
    if (lengths.empty()) return;
    const double reach = *std::max_element(lengths.begin(), lengths.end());
    // Only links that start within their own length of the surface can meet it.
    for (const Run& run : cells_near(cells_within(grown(traits().bounds, 1.01), grown(cells, 1)), reach)) {
      for (int direction = 0; direction < int(directions.size()); ++direction) {
        const Vec3 step = to_real(directions[direction]);
        for (Int3 from{run.begin, run.y, run.z}; from.x < run.end; ++from.x) {
          if (is_near(to_real(from) + 0.5 * step, lengths[direction] / 2))
            cross_link({from, direction}, step, sink);
        }
      }
    }
  }

  void fill_points(const CellBox& cells, const PointLines& lines,
                   std::vector<PointRun>& runs) const override {
    for_each_row(cells_within(grown(traits().bounds, 0.5), cells), [&](int y, int z) {
      if (!chord(to_real({0, y, z}), {1, 0, 0}, half_diagonal)) return;
      for (int point = 0; point < points_per_cell; ++point) {
        if (const auto inside = chord(to_real({0, y, z}) + lines.points()[point], {1, 0, 0}, 0))
          add_point_run(cells, y, z, point, inside->enter, inside->leave, runs);
      }
    });
  }

  void cross_points(const CellBox& cells, const PointLines& lines,
                    std::vector<PointHit>& hits) const override {
    const Box window = grown(centers_of(cells), 1.5);
    if (!is_near(0.5 * (window.min + window.max), norm(window.max - window.min) / 2)) return;
    const Int3 c = lines.direction();
    const Vec3 step = to_real(c);
    const CellBox starts = cells_within(grown(traits().bounds, 1.5), grown(cells, 1));
    for (const Run& run : cells_near(starts, norm(step) + half_diagonal)) {
      for (Int3 from{run.begin, run.y, run.z}; from.x < run.end; ++from.x) {
        if ((cells.contains(from) || cells.contains(from + c)) &&
            is_near(to_real(from) + 0.5 * step, norm(step) / 2 + half_diagonal))
          cross_point_links(from, step, lines.points(), hits);
      }
    }
  }

  [[nodiscard]] PointSet visible_points(Int3 cell, Vec3 eye, const CellPoints& points,
                                        PointSet asked) const override {
    PointSet visible;
    asked.for_each([&](int point) {
      const auto inside = chord(to_real(cell) + eye, points[point] - eye, 0);
      if (!inside || !(is_on_link(inside->enter) || is_on_link(inside->leave))) visible.set(point);
    });
    return visible;
  }

  [[nodiscard]] Enclosure enclose(Vec3 point) const override {
    const double along = dot(point - center_, axis_);
    const bool inside = norm(point - center_ - along * axis_) <= radius_ && std::abs(along) <= half_length_;
    return {inside, inside ? 1U : 0U};
  }

  /// The shape is a surface of revolution, made of rings about the axis, at the (height, radius) pairs of a
  /// profile.
  [[nodiscard]] Tessellation tessellate(double edge) const override {
    const bool rod = axis_ != Vec3{};
    // A packing has thousands of small spheres, and each point of a surface file costs a fit.
    const double least = rod || flat_ ? 8 : 4;
    const int sectors = 4 * int(std::clamp(std::ceil(std::numbers::pi / 2 * radius_ / edge), least, 256.0));
    std::vector<std::array<double, 2>> profile;
    if (rod) {
      const int pieces = int(std::clamp(std::ceil(drawn_half_length_ / edge), 1.0, 512.0));
      profile.push_back({-drawn_half_length_, 0});
      for (int ring = 0; ring <= pieces; ++ring) {
        profile.push_back({drawn_half_length_ * (2.0 * ring / pieces - 1), radius_});
      }
      profile.push_back({drawn_half_length_, 0});
    } else if (flat_) {
      profile = {{-0.5, radius_}, {0.5, radius_}};
    } else {
      for (int ring = 0; 2 * ring <= sectors; ++ring) {
        const double angle = 2 * std::numbers::pi * ring / sectors;
        profile.push_back({-radius_ * std::cos(angle), 2 * ring == sectors ? 0 : radius_ * std::sin(angle)});
      }
    }
    return {revolve(profile, sectors, rod ? axis_ : Vec3{0, 0, 1})};
  }

  [[nodiscard]] std::optional<RoundForm> round_form() const override {
    return RoundForm{center_, axis_, radius_, half_length_};
  }

  [[nodiscard]] std::vector<Run> cells_near(CellBox cells, double reach) const override {
    if (flat_) cells = {{cells.begin.x, cells.begin.y, 0}, {cells.end.x, cells.end.y, 1}};
    std::vector<Run> band;
    for_each_row(cells, [&](int y, int z) {
      const auto outer = chord(to_real({0, y, z}), {1, 0, 0}, reach);
      if (!outer) return;
      const auto inner = chord(to_real({0, y, z}), {1, 0, 0}, -reach);
      add_run(cells, y, z, outer->enter, inner ? inner->enter : outer->leave, band);
      if (inner) add_run(cells, y, z, inner->leave, outer->leave, band);
    });
    return band;
  }

 private:
  /// No point of a cell lies farther from its centre.
  static constexpr double half_diagonal = 0.87;

  static bool is_on_link(double fraction) { return fraction >= 0 && fraction <= 1; }

  /// This solves for the side and the caps by itself, since it runs for hundreds of links in each cell.
  void cross_point_links(Int3 from, Vec3 step, const CellPoints& points, std::vector<PointHit>& hits) const {
    const double climb = dot(step, axis_);
    const Vec3 across = step - climb * axis_, cell_arm = to_real(from) - center_;
    const double speed_squared = dot(across, across), radius_squared = radius_ * radius_;
    const bool is_near_cap = std::abs(dot(cell_arm, axis_)) + std::abs(climb) + half_diagonal > half_length_;
    for (int point = 0; point < points_per_cell; ++point) {
      const Vec3 arm = cell_arm + points[point];
      const double height = dot(arm, axis_);
      const Vec3 offset = arm - height * axis_;
      const auto add_hit = [&](double fraction, Vec3 normal) {
        hits.push_back({from, float(fraction), to_floats(normal), std::uint8_t(point)});
      };
      for (int cap = 0; is_near_cap && climb != 0 && cap < 2; ++cap) {
        const double fraction = ((2 * cap - 1) * half_length_ - height) / climb;
        const Vec3 met = offset + fraction * across;
        if (is_on_link(fraction) && dot(met, met) <= radius_squared) add_hit(fraction, axis_);
      }
      // The squared distance from the axis, less that of the side, is a parabola along the link.
      const double slope = dot(offset, across), first = dot(offset, offset) - radius_squared;
      const double last = first + 2 * slope + speed_squared, room = slope * slope - speed_squared * first;
      const bool dips = first > 0 && slope < 0 && -slope < speed_squared;
      if (room <= 0 || (first * last > 0 && !dips)) continue;
      for (const double root : {-std::sqrt(room), std::sqrt(room)}) {
        const double fraction = (root - slope) / speed_squared;
        if (is_on_link(fraction) && std::abs(height + fraction * climb) <= half_length_)
          add_hit(fraction, (1 / radius_) * (offset + fraction * across));
      }
    }
  }

  /// Returns the line's chord through the shape, grown by `margin`.
  [[nodiscard]] std::optional<Chord> chord(Vec3 point, Vec3 direction, double margin) const {
    constexpr double rounding = 1e-9;
    const double radius = radius_ + margin;
    const double half_length = half_length_ + margin;
    if (radius <= 0 || half_length <= 0) return std::nullopt;
    const double height = dot(point - center_, axis_);
    const double climb = dot(direction, axis_);
    const Vec3 across = direction - climb * axis_;
    const Vec3 offset = point - center_ - height * axis_;
    const double speed_squared = dot(across, across);
    const bool parallel = speed_squared < 1e-24;
    const double middle = parallel ? 0 : -dot(offset, across) / speed_squared;
    const Vec3 nearest = offset + middle * across;
    const double room = radius * radius - dot(nearest, nearest);
    if (room < -2 * radius * rounding) return std::nullopt;

    Chord inside;
    inside.grazing = room < 2 * radius * rounding;
    if (!parallel) {
      const double half = inside.grazing ? 0 : std::sqrt(room / speed_squared);
      inside.enter = middle - half;
      inside.leave = middle + half;
    }
    if (std::abs(climb) < 1e-12) {
      return std::abs(height) <= half_length + rounding ? std::optional(inside) : std::nullopt;
    }
    inside.enter = std::max(inside.enter, (-std::copysign(half_length, climb) - height) / climb);
    inside.leave = std::min(inside.leave, (std::copysign(half_length, climb) - height) / climb);
    if (inside.leave < inside.enter - rounding) return std::nullopt;
    inside.grazing = inside.grazing || inside.leave < inside.enter + rounding;
    return inside;
  }

  /// Returns false only if the surface is farther than `distance` from the point. This is far cheaper than a
  /// chord.
  [[nodiscard]] bool is_near(Vec3 point, double distance) const {
    const Vec3 arm = point - center_;
    const double height = dot(arm, axis_);
    const Vec3 offset = arm - height * axis_;
    const double squared = dot(offset, offset);
    const double outer = radius_ + distance;
    const double inner = std::max(0.0, radius_ - distance);
    return squared <= outer * outer &&
           (squared >= inner * inner || std::abs(height) >= half_length_ - distance);
  }

  void cross_link(SurfaceHit crossing, Vec3 step, const CrossingSink& sink) const {
    const auto inside = chord(to_real(crossing.from), step, 0);
    if (!inside) return;
    if (inside->grazing) crossing.tries = 0;
    for (const double fraction : {inside->enter, inside->leave}) {
      crossing.fraction = fraction;
      if (fraction >= -on_surface && fraction <= 1 + on_surface) sink(crossing);
    }
  }

  [[nodiscard]] TriangleMesh revolve(std::span<const std::array<double, 2>> profile, int sectors,
                                     Vec3 axis) const {
    Vec3 first = ostro::cross(std::abs(axis.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, axis);
    first = first / norm(first);
    const Vec3 second = ostro::cross(axis, first);
    TriangleMesh mesh;
    for (const auto& [height, radius] : profile) {
      const int ring = int(mesh.vertices.size());
      for (int sector = 0; sector < sectors; ++sector) {
        const double angle = 2 * std::numbers::pi * sector / sectors;
        mesh.vertices.push_back(center_ + height * axis +
                                radius * (std::cos(angle) * first + std::sin(angle) * second));
        if (ring == 0) continue;
        const int here = ring + sector;
        const int next = ring + (sector + 1) % sectors;
        mesh.triangles.push_back({here - sectors, next - sectors, next});
        mesh.triangles.push_back({here - sectors, next, here});
      }
    }
    weld(mesh);
    return mesh;
  }

  bool flat_;
  Vec3 center_;
  Vec3 axis_;  ///< It has unit length, or is zero for a sphere.
  double radius_ = 0;
  double half_length_ = unbounded;
  /// This keeps the case's length where a periodic box makes the rod endless.
  double drawn_half_length_ = 0;
};

}  // namespace

std::unique_ptr<GridShape> make_round_shape(const Shape& shape, const Domain& domain) {
  return std::make_unique<RoundShape>(shape, domain);
}

}  // namespace ostro
