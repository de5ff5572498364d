#include "report/picture/geometry_picture.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <numbers>
#include <vector>

#include "geometry/box_tree.hpp"
#include "geometry/moving/moved_shape.hpp"
#include "geometry/placement.hpp"
#include "io/support/files.hpp"
#include "report/picture/body_section.hpp"
#include "report/picture/framing.hpp"
#include "report/picture/png_file.hpp"
#include "setup/levels/level_plan.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/path.hpp"

namespace ostro {
namespace {

struct Color {
  std::uint8_t red, green, blue;
};

// The accents are from Okabe and Ito's palette, which stays distinct in colour blindness.
namespace paint {
constexpr Color paper{255, 255, 255};
constexpr std::array<Color, 2> fluid{{{234, 242, 250}, {224, 234, 245}}};
constexpr std::array<Color, 2> finest_fluid{{{110, 175, 232}, {100, 166, 226}}};
constexpr Color interface { 60, 110, 165 };
constexpr std::array<Color, 2> solid{{{140, 140, 140}, {130, 130, 130}}};
constexpr std::array<Color, 2> shadow{{{170, 178, 188}, {162, 170, 180}}};
constexpr Color wall{0, 0, 0};
constexpr Color slip{190, 190, 190};
constexpr Color moving{230, 159, 0};
constexpr Color mover{213, 94, 0};
constexpr Color sweep{238, 196, 150};
constexpr Color inlet{0, 158, 115};
constexpr Color outlet{0, 114, 178};
constexpr Color probe{204, 60, 150};
}  // namespace paint

constexpr int picture_margin = 20;
constexpr int face_thickness = 5;

struct Canvas {
  int width, height;
  std::vector<Color> pixels = std::vector<Color>(std::size_t(width) * height, paint::paper);

  /// y counts upward.
  void fill(int x, int y, int columns, int rows, Color color) {
    for (int row = std::max(y, 0); row < std::min(y + rows, height); ++row) {
      for (int column = std::max(x, 0); column < std::min(x + columns, width); ++column) {
        pixels[std::size_t(height - 1 - row) * width + column] = color;
      }
    }
  }
};

/// A wall that moves in some parts only is drawn so.
Color color_of(const Face& face, Vec3 point) {
  const auto rests = [&](const Expression& part) {
    return !part.uses_time() && evaluate({part}, point) == Vec3{};
  };
  if (face.kind().is_wall()) return std::ranges::all_of(face.velocity, rests) ? paint::wall : paint::moving;
  if (face.kind().is_periodic()) return paint::paper;
  return face.kind().is_slip() ? paint::slip : face.kind().is_inlet() ? paint::inlet : paint::outlet;
}

/// The fluid's colour darkens from the coarsest level to the finest.
Color fluid_color(int halvings, int most_halvings, int checker) {
  const double share = double(halvings) / std::max(most_halvings, 1);
  const Color from = paint::fluid.at(checker), to = paint::finest_fluid.at(checker);
  const auto mixed = [&](double low, double high) {
    return std::uint8_t(std::lround(std::lerp(low, high, share)));
  };
  return {mixed(from.red, to.red), mixed(from.green, to.green), mixed(from.blue, to.blue)};
}

/// The levels of a case with their geometries. A case without refinement has one.
struct DrawnLevels {
  const Case& flow;
  const std::vector<LevelPlan>& plans;
  std::span<const Voxelization* const> geometries;

  struct Place {
    std::size_t level = 0;
    Int3 cell;
  };

  /// Returns the active cell that holds a point of the domain.
  [[nodiscard]] Place place_of(Vec3 point) const {
    for (std::size_t level = plans.size() - 1;; --level) {
      const Domain& box = plans[level].domain;
      Int3 cell;
      for (int axis = 0; axis < box.dimensions; ++axis)
        cell[axis] = int(std::floor((point[axis] - box.origin[axis]) / box.spacing));
      if (const CellBox cells{{}, box.cells}; cells.contains(cell) && plans[level].is_active(cell))
        return {level, cell};
      if (level == 0) return {};
    }
  }
};

/// A part of the domain, and the size at which it is drawn.
struct CutWindow {
  Box box;
  Int3 pixels;  ///< Along each axis of the domain.

  /// In 3D the cuts across x and y stand beside and below that across z.
  [[nodiscard]] int beside(int dimensions) const {
    return dimensions == 3 ? pixels.z + 2 * picture_margin : 0;
  }
  [[nodiscard]] int width(int dimensions) const { return pixels.x + beside(dimensions) + 2 * picture_margin; }
  [[nodiscard]] int height(int dimensions) const {
    return pixels.y + beside(dimensions) + 2 * picture_margin;
  }
};

/// Returns some times at which a prescribed motion shows what it sweeps: one turn of a rotor, or else the
/// run.
std::vector<double> sweep_times(const Body& body, double duration) {
  constexpr int count = 23;  // A prime, so that blades do not fall on each other.
  if (!body.motion || body.motion->free) return {};
  const Motion& motion = *body.motion;
  const bool only_spins = motion.spin != Vec3{} && motion.velocity == Vec3{} &&
                          std::ranges::all_of(motion.displacement, &Course::is_constant);
  std::vector<double> times(count);
  for (int k = 0; k < count; ++k) {
    // Steps of the golden ratio meet all phases of a swing, whatever its period.
    times[k] = only_spins ? motion.ramp + 2 * std::numbers::pi / norm(motion.spin) * k / count
                          : duration * std::fmod((k + 1) * std::numbers::phi, 1.0);
  }
  return times;
}

/// One cut through the grid, drawn at its place on the canvas.
struct Panel {
  Canvas& canvas;
  const DrawnLevels& levels;
  const CutWindow& window;
  Vec3 through;  ///< A point of the cut.
  int right, up;
  int left, bottom;
  double duration;
  const Case& flow = levels.flow;
  Int3 pixels = window.pixels;

  [[nodiscard]] int normal() const { return 3 - right - up; }
  [[nodiscard]] double pixel_size(int axis) const {
    return (window.box.max[axis] - window.box.min[axis]) / pixels[axis];
  }
  [[nodiscard]] int cell_pixels(std::size_t level) const {
    return std::max(1, int(levels.plans[level].domain.spacing / pixel_size(right) + 1e-6));
  }

  /// A point more than `slack` outside the window is left out.
  void dot_at(Vec3 point, int size, Color color, double slack) const {
    const auto is_near = [&](int axis) {
      return point[axis] >= window.box.min[axis] - slack && point[axis] <= window.box.max[axis] + slack;
    };
    const auto pixel = [&](int axis) {
      return int(std::lround((point[axis] - window.box.min[axis]) / pixel_size(axis) - size / 2.0));
    };
    if (is_near(right) && is_near(up))
      canvas.fill(left + pixel(right), bottom + pixel(up), size, size, color);
  }

  /// A cut misses most of a bent vessel, so its shadow is drawn too.
  [[nodiscard]] bool hides_vessel(DrawnLevels::Place place) const {
    if (flow.bodies.empty() || !flow.bodies.front().fluid_inside) return false;
    Int3& cell = place.cell;
    for (cell[normal()] = 0; cell[normal()] < levels.plans[place.level].domain.cells[normal()];
         ++cell[normal()]) {
      if (!levels.geometries[place.level]->solid[cell]) return true;
    }
    return false;
  }

  [[nodiscard]] DrawnLevels::Place place_at(int x, int y) const {
    Vec3 point = through;
    point[right] = window.box.min[right] + (x + 0.5) * pixel_size(right);
    point[up] = window.box.min[up] + (y + 0.5) * pixel_size(up);
    return levels.place_of(point);
  }

  [[nodiscard]] Color color_at(int x, int y) const {
    const DrawnLevels::Place place = place_at(x, y);
    const int checker = cell_pixels(place.level) >= 4 ? (place.cell[right] + place.cell[up]) % 2 : 0;
    if (levels.geometries[place.level]->solid[place.cell])
      return (hides_vessel(place) ? paint::shadow : paint::solid).at(checker);
    const auto is_other_level = [&](int other_x, int other_y) {
      const DrawnLevels::Place other = place_at(std::max(other_x, 0), std::max(other_y, 0));
      return other.level != place.level && !levels.geometries[other.level]->solid[other.cell];
    };
    if (levels.plans.size() > 1 && (is_other_level(x - 1, y) || is_other_level(x, y - 1)))
      return paint::interface;
    return fluid_color(levels.plans[place.level].halvings, levels.plans.back().halvings, checker);
  }

  void draw_cells() const {
    const int side = levels.plans.size() == 1 ? cell_pixels(0) : 1;
    for (int y = 0; y < pixels[up]; y += side) {
      for (int x = 0; x < pixels[right]; x += side)
        canvas.fill(left + x, bottom + y, side, side, color_at(x, y));
    }
  }

  /// Marks where links meet a surface. This also shows plates that hold no cell.
  void draw_surfaces(std::size_t level) const {
    const LevelPlan& plan = levels.plans[level];
    const Domain& box = plan.domain;
    const Voxelization& geometry = *levels.geometries[level];
    const int size = std::clamp(cell_pixels(level) / 2 + 1, 1, 5);
    const int layer =
        box.dimensions == 2 ? 0 : int(std::floor((through[normal()] - box.origin[normal()]) / box.spacing));
    for (const CutLink& link : geometry.links) {
      const Int3 step = geometry.velocities[link.direction];
      if (link.cell[normal()] != layer || step[normal()] != 0 || !plan.is_active(link.cell)) continue;
      dot_at(box.center_of(link.cell) + box.spacing * link.fraction * to_real(step), size,
             flow.bodies[link.body].slides() ? paint::moving : paint::wall, box.spacing);
    }
  }

  void draw_outline(const Body& body, double time, int size, Color color) const {
    const auto line = [&](Vec3 from, Vec3 to) {
      // A polygon's walls have no ends along z.
      for (Vec3* end : {&from, &to})
        if (from.x == to.x && from.y == to.y) end->z = std::clamp(end->z, window.box.min.z, window.box.max.z);
      const double length = std::max(std::abs(to[right] - from[right]) / pixel_size(right),
                                     std::abs(to[up] - from[up]) / pixel_size(up));
      const int steps = 1 + int(length < 1e5 ? length : 1e5);
      for (int step = 0; step <= steps; ++step)
        dot_at(from + double(step) / steps * (to - from), size, color, 0);
    };
    picture::cut_shape(moved_shape(body, flow.domain, state_on_path(body, time)), flow.domain.dimensions,
                       normal(), through[normal()], 0, line);
  }

  /// No grid holds the moving bodies, so their true outlines are drawn.
  void draw_moving_bodies() const {
    for (const Body& body : flow.bodies)
      for (const double time : sweep_times(body, duration)) draw_outline(body, time, 1, paint::sweep);
    for (const Body& body : flow.bodies)
      if (body.moves()) draw_outline(body, 0, 3, paint::mover);
  }

  /// An edge of the window that is no face of the domain stays bare.
  void draw_face(int axis, int side) const {
    const Box whole = bounds_of(Voxels{}, flow.domain);
    const double gap =
        side == 0 ? window.box.min[axis] - whole.min[axis] : whole.max[axis] - window.box.max[axis];
    if (gap > pixel_size(axis) / 2) return;
    const int along = right + up - axis, edge = side == 0 ? -face_thickness : pixels[axis];
    Vec3 point = through;
    point[axis] = (side == 0 ? whole.min : whole.max)[axis];
    for (int pixel = 0; pixel < pixels[along]; ++pixel) {
      point[along] = window.box.min[along] + (pixel + 0.5) * pixel_size(along);
      const Color color = color_of(flow.faces.at(2 * axis + side), point);
      if (axis == right) canvas.fill(left + edge, bottom + pixel, face_thickness, 1, color);
      if (axis == up) canvas.fill(left + pixel, bottom + edge, 1, face_thickness, color);
    }
  }

  /// Openings and probes are projected onto the cut, wherever they lie.
  void draw_marks() const {
    const auto mark = [&](Vec3 point, Color color) {
      dot_at(point, face_thickness, color, levels.plans.back().domain.spacing);
    };
    for (const Opening& opening : flow.openings) {
      const Vec3 side =
          cross(opening.normal, std::abs(opening.normal.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0});
      const Vec3 spoke = opening.radius / norm(side) * side;
      for (int step = 0; step < 1257; ++step) {
        const double angle = 0.005 * step;
        mark(opening.center + std::cos(angle) * spoke + std::sin(angle) * cross(opening.normal, spoke),
             opening.kind().holds_pressure() ? paint::outlet : paint::inlet);
      }
    }
    for (const Probe& probe : flow.probes) {
      for (const Vec3 point : probe.points) mark(point, paint::probe);
    }
  }

  void draw() const {
    draw_cells();
    for (std::size_t level = 0; level < levels.plans.size(); ++level) draw_surfaces(level);
    draw_moving_bodies();
    for (const int axis : {right, up})
      for (const int side : {0, 1}) draw_face(axis, side);
    draw_marks();
  }
};

/// Returns the centre of a finest cell in the first moving body, or else in the middle of the first body or
/// of the finest level.
Vec3 point_to_cut_through(const Case& flow, const LevelPlan& finest) {
  const Domain domain = halved(flow.domain, finest.halvings);
  Box bounds =
      flow.bodies.empty() ? bounds_of(Voxels{}, finest.domain) : bounds_of(flow.bodies.front().shape, domain);
  if (const auto mover = std::ranges::find_if(flow.bodies, &Body::moves); mover != flow.bodies.end())
    bounds.min = bounds.max = picture::telling_point_of(*mover, domain);
  Int3 cell;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const auto index = [&](Vec3 corner) {
      return std::clamp((corner[axis] - domain.origin[axis]) / domain.spacing, 0.0, domain.cells[axis] - 0.5);
    };
    cell[axis] = int((index(bounds.min) + index(bounds.max)) / 2);
  }
  return domain.center_of(cell);
}

/// A cell gets whole pixels where the grid allows it, since a picture that skips cells hides what it is to
/// show.
CutWindow window_on(const Box& box, const Domain& grid, double least_pixels, double most_pixels) {
  const Vec3 cells = (box.max - box.min) / grid.spacing;
  const double longest = std::round(std::max(cells.x, cells.y) + cells.z);
  const double zoom = longest <= most_pixels ? std::ceil(least_pixels / longest) : most_pixels / longest;
  CutWindow window{box};
  for (int axis = 0; axis < 3; ++axis)
    window.pixels[axis] = std::max(1, int(std::lround(zoom * cells[axis])));
  return window;
}

/// The whole domain comes first. Each further window closes in on the levels of a finer spacing.
std::vector<CutWindow> windows_on(const std::vector<LevelPlan>& plans) {
  const Domain& domain = plans.front().domain;
  const Box whole = bounds_of(Voxels{}, domain);
  std::vector<CutWindow> windows{window_on(whole, domain, plans.size() == 1 ? 1000 : 700, 4000)};
  const int most = plans.back().halvings;
  for (const int halvings : {most - 4, most - 1 + int(most == 1)}) {
    if (halvings < 1) continue;
    Box box = empty_box;
    for (const LevelPlan& plan : plans)
      if (plan.halvings >= halvings) box = joined(box, bounds_of(Voxels{}, plan.domain));
    if (longest_side(box) < 0.4 * longest_side(windows.back().box))
      windows.push_back(window_on(box, plans.back().domain, 1000, 1400));
  }
  return windows;
}

void write_png(const std::filesystem::path& file, const Canvas& canvas) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = canvas.width;
  image.height = canvas.height;
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, canvas.pixels.data(), 0, nullptr) == 0)
    fail_on_file("write", file, ENOMEM);
  bytes.resize(size);
  write_atomically(file, [&](NewFile& written) { written.write(picture::sealed_png(std::move(bytes))); });
}

}  // namespace

std::filesystem::path geometry_picture_file(const std::filesystem::path& folder) {
  std::filesystem::path file = folder / "geometry.png";
  for (int number = 2; name_is_taken(file) && !picture::is_sealed_png(file); ++number)
    file = folder / fmt::format("geometry_{}.png", number);
  return file;
}

std::string write_geometry_picture(const std::filesystem::path& file, const Case& flow,
                                   std::span<const Voxelization* const> geometries, double duration) {
  const int dimensions = flow.domain.dimensions;
  const LevelPlans plans = plan_levels(flow);
  const DrawnLevels levels{flow, *plans, geometries};
  const std::vector<CutWindow> windows = windows_on(*plans);
  int width = 0, height = 0;
  for (const CutWindow& window : windows) {
    width += window.width(dimensions);
    height = std::max(height, window.height(dimensions));
  }

  Canvas canvas{width, height};
  const Vec3 at = point_to_cut_through(flow, plans->back());
  int start = picture_margin;
  for (const CutWindow& window : windows) {
    const int lowest = height - window.height(dimensions) + picture_margin,
              beside = window.beside(dimensions);
    Panel{canvas, levels, window, at, 0, 1, start, lowest + beside, duration}.draw();
    if (dimensions == 3) {
      Panel{canvas,          levels,  window, at, 2, 1, start + window.pixels.x + 2 * picture_margin,
            lowest + beside, duration}
          .draw();
      Panel{canvas, levels, window, at, 0, 2, start, lowest, duration}.draw();
    }
    start += window.width(dimensions);
  }
  write_png(file, canvas);

  std::string legend;
  if (dimensions == 3) {
    legend = fmt::format(
        "Cuts: x-y at z = {:.4g} m, to its right z-y at x = {:.4g} m, below it x-z at y = {:.4g} m.\n"
        "Openings, probes and a vessel's shadow are projected onto them.\n",
        at.z, at.x, at.y);
  }
  if (plans->size() > 1) legend += "Finer levels are a deeper blue.";
  if (plans->size() > 1)
    legend += windows.size() > 1 ? " The whole domain is on the left, and closer views follow.\n" : "\n";
  if (has_moving_bodies(flow))
    legend +=
        "Moving bodies are outlined in red at the start. Pale outlines show where a prescribed motion takes "
        "them.\n";
  return legend +
         "Solid cells are grey, walls black, moving walls orange, slip faces light grey,\ninlets green, "
         "outlets blue and probes pink.\n";
}

}  // namespace ostro
