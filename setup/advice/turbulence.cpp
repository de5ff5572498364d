#include "setup/advice/turbulence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "setup/capabilities.hpp"
#include "setup/picks/wall_rules.hpp"

namespace ostro {
namespace {

/// From this cell Reynolds number on, a moving wall needs an eddy viscosity.
constexpr double lid_cell_reynolds = 250;

// A channel is turbulent from about this friction Reynolds number, and its buffer layer starts so many wall
// units from the wall.
constexpr double turbulent_friction_reynolds = 100;
constexpr double buffer_layer_wall_units = 10;

/// Empty unless a force or a pressure difference drives turbulence between walls that the grid does not
/// resolve.
std::string advise_on_wall_units(const Case& flow, const Scaling& scaling) {
  if (!flow.bodies.empty()) return {};  // The boundary layer's own warning speaks then.
  double half_width = HUGE_VAL;
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    if (flow.faces[face].kind().is_wall())
      half_width = std::min(half_width, flow.domain.cells[face / 2] * flow.domain.spacing / 2);
  }
  if (std::isinf(half_width)) return {};
  const double per_metre = std::sqrt(scaling.push * half_width) / flow.viscosity;
  const double cell = per_metre * flow.domain.spacing;
  if (per_metre * half_width < turbulent_friction_reynolds || cell <= buffer_layer_wall_units) return {};
  return fmt::format(
      "domain.spacing: a cell is {:.3g} wall units wide and there is no wall model, so the flow rate and "
      "wall "
      "shear cannot be trusted; set domain.spacing to {:.2g} or less",
      cell, 4 / per_metre);
}

}  // namespace

std::vector<std::string> advise_on_turbulence(const Case& flow, const Scaling& scaling) {
  std::vector<std::string> warnings;
  if (std::string warning = advise_on_wall_units(flow, scaling); !warning.empty())
    warnings.push_back(std::move(warning));

  const double cell_reynolds = peak_cell_reynolds(flow, scaling);
  if (!flow.bodies.empty() && needs_stepped_walls(flow, scaling)) {
    warnings.push_back(fmt::format(
        "numerics.lattice: at a cell Reynolds number of {:.3g}, {} on D3Q19 is stable only with walls that "
        "follow "
        "the cells in steps, so bodies get those; set numerics.lattice to D3Q27 to keep them curved",
        cell_reynolds, flow.numerics.collision));
  }
  // Past its own limit a collision has had a warning already.
  if (flow.numerics.smagorinsky || flow.numerics.automatic.les ||
      cell_reynolds > highest_cell_reynolds(flow.numerics.collision))
    return warnings;
  for (int index = 0; index < 2 * flow.domain.dimensions; ++index) {
    const Face& face = flow.faces[index];
    if (face.kind().is_wall() && face.moves() && cell_reynolds > lid_cell_reynolds) {
      warnings.push_back(
          fmt::format("boundaries.{}: at a cell Reynolds number of {:.3g}, a moving wall stirs up noise that "
                      "may make the run "
                      "diverge; set numerics.les to smagorinsky",
                      face_names[index], cell_reynolds));
    }
  }
  return warnings;
}

}  // namespace ostro
