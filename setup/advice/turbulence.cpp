#include "setup/advice/turbulence.hpp"

#include <fmt/format.h>

#include "setup/capabilities.hpp"
#include "setup/picks/wall_rules.hpp"

namespace ostro {
namespace {

/// From this cell Reynolds number on, a moving wall needs an eddy viscosity.
constexpr double lid_cell_reynolds = 250;

}  // namespace

std::vector<std::string> advise_on_turbulence(const Case& flow, const Scaling& scaling) {
  std::vector<std::string> warnings;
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
