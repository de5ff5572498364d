#include "setup/advice/turbulence.hpp"

#include <fmt/format.h>

#include "setup/capabilities.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/picks/wall_rules.hpp"

namespace ostro {
namespace {

/// From this cell Reynolds number on, a moving wall needs an eddy viscosity.
constexpr double lid_cell_reynolds = 250;

/// The case on a uniform grid of the largest cell that any body lies in.
Case with_cells_of_bodies(const Case& flow) {
  Case uniform = on_finest_grid(flow);
  for (std::size_t body = 0; body < flow.bodies.size(); ++body) {
    if (const double spacing = spacing_at_body(flow, body); spacing > uniform.domain.spacing)
      uniform.domain = halved(flow.domain, halvings_for(flow.domain.spacing, spacing));
  }
  return uniform;
}

}  // namespace

std::vector<std::string> advise_on_turbulence(const Case& flow, const Scaling& scaling) {
  std::vector<std::string> warnings;
  const double cell_reynolds = peak_cell_reynolds(flow, scaling);
  if (const Case at_bodies = with_cells_of_bodies(flow);
      !std::ranges::all_of(flow.bodies, &Body::moves) && needs_stepped_walls(at_bodies, scaling)) {
    warnings.push_back(fmt::format(
        "numerics.lattice: at a cell Reynolds number of {:.3g}, {} on D3Q19 is stable only with walls that "
        "follow "
        "the cells in steps, so bodies get those; set numerics.lattice to D3Q27 to keep them curved",
        peak_cell_reynolds(at_bodies, scaling), flow.numerics.collision));
  }
  // Past its own limit a collision has had a warning already.
  if (flow.numerics.smagorinsky || flow.numerics.automatic.les ||
      cell_reynolds > highest_cell_reynolds(flow.numerics.collision))
    return warnings;
  for (int index = 0; index < 2 * flow.domain.dimensions; ++index) {
    const Face& face = flow.faces[index];
    const double at_face = cell_reynolds * (spacings_at_face(flow, index).coarsest / flow.domain.spacing);
    if (face.kind().is_wall() && face.moves() && at_face > lid_cell_reynolds) {
      warnings.push_back(
          fmt::format("boundaries.{}: at a cell Reynolds number of {:.3g}, a moving wall stirs up noise that "
                      "may make the run "
                      "diverge; set numerics.les to smagorinsky",
                      face_names[index], at_face));
    }
  }
  return warnings;
}

}  // namespace ostro
