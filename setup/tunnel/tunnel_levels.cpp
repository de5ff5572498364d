#include "setup/tunnel/tunnel_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/box_tree.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/friction_laws.hpp"

namespace ostro {
namespace {

/// The wall model samples the flow three cells out, which must lie well within a turbulent layer. A 2D grid
/// costs so little that it can afford more.
constexpr double cells_across_turbulent_layer = 8, cells_across_turbulent_layer_in_2d = 16;
/// A laminar layer on a blunt body is about this many times length / sqrt(Re) thick.
constexpr double blunt_layer_factor = 3;
constexpr double cells_across_laminar_layer = 10, least_cells_along_body = 24, least_cells_along_part = 12;
/// The most cells on a surface in 3D. A laminar layer gets fewer, since its wake needs a longer run.
constexpr double most_modelled_surface_cells = 4e5, most_laminar_surface_cells = 6e4;
/// The most cells along a section whose layer is laminar.
constexpr double most_cells_along_section = 512;
/// A narrower gap above the ground is filled with the body's cells.
constexpr double widest_filled_gap_cells = 32;

/// One stretch of the wake. Each has twice the spacing of the one before. The lengths are in widths of the
/// wake.
struct WakeStretch {
  double behind, beside;
};
constexpr std::array<WakeStretch, 4> wake_stretches{{{2, 0.25}, {5, 0.6}, {12, 1.2}, {24, 2}}};

double laminar_layer_thickness(const ModelSize& model, const Tunnel& tunnel) {
  return blunt_layer_factor * model.layer_length() / std::sqrt(model.reynolds(tunnel));
}

}  // namespace

SurfaceSpacing surface_spacing(const ModelSize& model, const Tunnel& tunnel) {
  const double length = model.layer_length(), reynolds = model.reynolds(tunnel);
  const bool is_modelled = model.regime(tunnel) == WakeRegime::turbulent_layer;
  const double thickness = is_modelled ? plate_layer_thickness(reynolds) * length
                                       : laminar_layer_thickness(model, tunnel) / tunnel.layer_thinning();
  const double cells_across = !is_modelled             ? cells_across_laminar_layer
                              : tunnel.dimensions == 2 ? cells_across_turbulent_layer_in_2d
                                                       : cells_across_turbulent_layer;
  const double affordable = tunnel.dimensions == 3
                                ? std::sqrt(model.surface / (is_modelled ? most_modelled_surface_cells
                                                                         : most_laminar_surface_cells))
                            : is_modelled ? 0
                                          : length / most_cells_along_section;
  const double spacing = rounded_down_to_two_digits(
      std::min(std::max(thickness / cells_across, affordable), length / least_cells_along_body));
  return {spacing, fmt::format("{:.0f} cells along the body, and {:.2g} across its {} layer at Re {:g}",
                               length / spacing, std::min(thickness, length) / spacing,
                               is_modelled                   ? "turbulent"
                               : tunnel.layer_thinning() > 1 ? "thermal or species"
                                                             : "laminar",
                               round_to_digits(reynolds, 2))};
}

int further_halvings(const ModelSize& model, double spacing) {
  // Each halving doubles the steps of the run.
  constexpr double most = 2;
  return int(
      std::clamp(std::ceil(std::log2(least_cells_along_part * spacing / model.layer_length())), 0.0, most));
}

std::optional<double> layer_reach(const ModelSize& model, const Tunnel& tunnel, double spacing) {
  if (model.regime(tunnel) == WakeRegime::turbulent_layer) return std::nullopt;
  const double thickness = std::min(laminar_layer_thickness(model, tunnel), model.layer_length() / 2);
  return round_to_digits(std::max(thickness, 6 * spacing), 2);
}

std::vector<RefinedBox> refined_boxes(const ModelSize& model, const Tunnel& tunnel, double spacing,
                                      const Domain& domain) {
  std::vector<RefinedBox> boxes;
  const std::optional<TunnelGround>& ground = tunnel.ground;
  const auto add = [&](Box box, double own_spacing, double least_gap) {
    if (own_spacing > 0.75 * domain.spacing) return;
    if (ground && box.min[ground->axis] - ground->height < least_gap) box.min[ground->axis] = ground->height;
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      const double origin = domain.origin[axis], end = domain.cells[axis] * domain.spacing;
      const auto on_grid = [&](double place) {
        return origin + std::clamp(own_spacing * std::round((place - origin) / own_spacing), 0.0, end);
      };
      const bool is_span = tunnel.span && axis == 2;
      box.min[axis] = on_grid(is_span ? origin : box.min[axis]);
      box.max[axis] = on_grid(is_span ? origin + end : box.max[axis]);
      if (!(box.max[axis] > box.min[axis])) return;
    }
    boxes.push_back({box, own_spacing});
  };

  if (ground) {
    const double gap = model.bounds.min[ground->axis] - ground->height;
    Box beneath = grown(model.bounds, 4 * spacing);
    beneath.max[ground->axis] = model.bounds.min[ground->axis];
    if (gap <= widest_filled_gap_cells * spacing) add(beneath, spacing, unbounded);
  }

  // The vortices of a section are larger than those of a body in 3D, and last longer.
  const double unit =
      std::max(model.wake_width(), model.frontal_width(tunnel)) * (tunnel.is_planar() ? 2 : 1);
  const Vec3 stream = tunnel.stream();
  for (std::size_t number = 0; number < wake_stretches.size(); ++number) {
    const double behind = wake_stretches[number].behind * unit;
    // Viscosity widens a wake as the root of the time since it left the body.
    const double spread = std::min(2 * std::sqrt(tunnel.viscosity * behind / tunnel.speed), unit);
    Box box = grown(model.bounds, wake_stretches[number].beside * unit + spread);
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      const double low = model.bounds.min[axis], high = model.bounds.max[axis];
      // The nearest stretch starts where the flow may first separate, and the others take in the whole body.
      const double lead = std::min(model.wake_width(), (high - low) / 2);
      if (number == 0 && stream[axis] > 0.9) box.min[axis] = high - lead;
      if (number == 0 && stream[axis] < -0.9) box.max[axis] = low + lead;
      const double shift = behind * stream[axis], along = std::abs(stream[axis]);
      if (shift > 0) box.max[axis] = std::lerp(box.max[axis], high, along * along) + shift;
      if (shift < 0) box.min[axis] = std::lerp(box.min[axis], low, along * along) + shift;
    }
    const double own_spacing = std::ldexp(spacing, int(number) + 1);
    add(box, own_spacing, widest_filled_gap_cells / 2 * own_spacing);
  }
  return boxes;
}

}  // namespace ostro
