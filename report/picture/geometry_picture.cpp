#include "report/picture/geometry_picture.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <vector>

#include "geometry/placement.hpp"
#include "io/support/files.hpp"
#include "report/picture/png_file.hpp"

namespace ostro {
namespace {

struct Color {
  std::uint8_t red, green, blue;
};

// The accents are from Okabe and Ito's palette, which stays distinct in colour blindness.
namespace paint {
constexpr Color paper{255, 255, 255};
constexpr std::array<Color, 2> fluid{{{234, 242, 250}, {224, 234, 245}}};
constexpr std::array<Color, 2> solid{{{140, 140, 140}, {130, 130, 130}}};
constexpr std::array<Color, 2> shadow{{{170, 178, 188}, {162, 170, 180}}};
constexpr Color wall{0, 0, 0};
constexpr Color slip{190, 190, 190};
constexpr Color moving{230, 159, 0};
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

Color color_of(const Face& face) {
  if (face.kind().is_wall()) return face.moves() ? paint::moving : paint::wall;
  if (face.kind().is_periodic()) return paint::paper;
  return face.kind().is_slip() ? paint::slip : face.kind().is_inlet() ? paint::inlet : paint::outlet;
}

/// One cut through the grid, drawn at its place on the canvas.
struct Panel {
  Canvas& canvas;
  const Case& flow;
  const Voxelization& geometry;
  Int3 through;  ///< A cell of the cut.
  Int3 pixels;   ///< Along each axis of the domain.
  int right, up;
  int left, bottom;

  [[nodiscard]] int normal() const { return 3 - right - up; }

  /// `place` is in cells from the domain's origin.
  void dot_at(Vec3 place, int size, Color color) const {
    const Int3 cells = flow.domain.cells;
    const auto pixel = [&](int axis) {
      return int(std::lround(place[axis] * pixels[axis] / cells[axis] - size / 2.0));
    };
    canvas.fill(left + pixel(right), bottom + pixel(up), size, size, color);
  }

  /// A cut misses most of a bent vessel, so its shadow is drawn too.
  [[nodiscard]] bool hides_vessel(Int3 cell) const {
    if (flow.bodies.empty() || !flow.bodies.front().fluid_inside) return false;
    for (cell[normal()] = 0; cell[normal()] < flow.domain.cells[normal()]; ++cell[normal()]) {
      if (!geometry.solid[cell]) return true;
    }
    return false;
  }

  void draw_cells() const {
    const Int3 cells = flow.domain.cells;
    const int side = std::max(1, pixels[right] / cells[right]);
    Int3 cell = through;
    for (int y = 0; y < pixels[up]; y += side) {
      for (int x = 0; x < pixels[right]; x += side) {
        cell[right] = int((x + 0.5) * cells[right] / pixels[right]);
        cell[up] = int((y + 0.5) * cells[up] / pixels[up]);
        const auto& shades = !geometry.solid[cell] ? paint::fluid
                             : hides_vessel(cell)  ? paint::shadow
                                                   : paint::solid;
        canvas.fill(left + x, bottom + y, side, side,
                    shades.at(side >= 4 ? (cell[right] + cell[up]) % 2 : 0));
      }
    }
  }

  /// Marks where links meet a surface. This also shows plates that hold no cell.
  void draw_surfaces() const {
    const int size = std::clamp(pixels[right] / flow.domain.cells[right] / 2 + 1, 1, 5);
    for (const CutLink& link : geometry.links) {
      const Int3 step = geometry.velocities[link.direction];
      if (link.cell[normal()] != through[normal()] || step[normal()] != 0) continue;
      const Body& body = flow.bodies[link.body];
      const bool moves = body.velocity != Vec3{} || body.spin != Vec3{};
      dot_at(to_real(link.cell) + Vec3{0.5, 0.5, 0.5} + double(link.fraction) * to_real(step), size,
             moves ? paint::moving : paint::wall);
    }
  }

  void draw_faces() const {
    const auto color = [&](int axis, int side) { return color_of(flow.faces.at(2 * axis + side)); };
    canvas.fill(left - face_thickness, bottom, face_thickness, pixels[up], color(right, 0));
    canvas.fill(left + pixels[right], bottom, face_thickness, pixels[up], color(right, 1));
    canvas.fill(left, bottom - face_thickness, pixels[right], face_thickness, color(up, 0));
    canvas.fill(left, bottom + pixels[up], pixels[right], face_thickness, color(up, 1));
  }

  /// Openings and probes are projected onto the cut, wherever they lie.
  void draw_marks() const {
    const Domain& domain = flow.domain;
    const auto mark = [&](Vec3 point, Color color) {
      const Vec3 place = (point - domain.origin) / domain.spacing;
      const auto is_near = [&](int axis) {
        return place[axis] >= -1 && place[axis] <= domain.cells[axis] + 1;
      };
      if (is_near(right) && is_near(up)) dot_at(place, face_thickness, color);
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
    draw_surfaces();
    draw_faces();
    draw_marks();
  }
};

/// Returns the middle of the part of the first body that lies in the domain.
Int3 cell_to_cut_through(const Case& flow) {
  const Domain& domain = flow.domain;
  const Box bounds = bounds_of(flow.bodies.empty() ? Shape{Voxels{}} : flow.bodies.front().shape, domain);
  Int3 cell;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const auto index = [&](Vec3 corner) {
      return std::clamp((corner[axis] - domain.origin[axis]) / domain.spacing, 0.0, domain.cells[axis] - 0.5);
    };
    cell[axis] = int((index(bounds.min) + index(bounds.max)) / 2);
  }
  return cell;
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
                                   const Voxelization& geometry) {
  const Int3 cells = flow.domain.cells;
  const bool is_3d = flow.domain.dimensions == 3;
  const int depth = is_3d ? cells.z : 0;
  // Whole pixels a cell where the grid allows it, since a picture that skips cells hides what it is to show.
  const double longest = std::max(cells.x, cells.y) + depth;
  const double zoom = longest <= 4000 ? std::ceil(1000 / longest) : 4000 / longest;
  Int3 pixels;
  for (int axis = 0; axis < 3; ++axis) pixels[axis] = std::max(1, int(std::lround(zoom * cells[axis])));

  const int beside = is_3d ? pixels.z + 2 * picture_margin : 0;
  Canvas canvas{pixels.x + beside + 2 * picture_margin, pixels.y + beside + 2 * picture_margin};
  const Int3 through = cell_to_cut_through(flow);
  const auto draw = [&](int right, int up, int left, int bottom) {
    Panel{canvas, flow, geometry, through, pixels, right, up, left + picture_margin, bottom + picture_margin}
        .draw();
  };
  draw(0, 1, 0, beside);
  if (is_3d) {
    draw(2, 1, pixels.x + 2 * picture_margin, beside);
    draw(0, 2, 0, 0);
  }
  write_png(file, canvas);

  const Vec3 at = flow.domain.center_of(through);
  return (is_3d ? fmt::format("Cuts: x-y at z = {:.4g} m, to its right z-y at x = {:.4g} m, below it x-z at "
                              "y = {:.4g} m.\n"
                              "Openings, probes and a vessel's shadow are projected onto them.\n",
                              at.z, at.x, at.y)
                : "") +
         "Solid cells are grey, walls black, moving walls orange, slip faces light grey,\ninlets green, "
         "outlets blue and probes pink.\n";
}

}  // namespace ostro
