#include "setup/motion/drum_box.hpp"

#include "geometry/moving/own_frame.hpp"
#include "geometry/placement.hpp"
#include "setup/motion/path_figures.hpp"
#include "setup/motion/sweep.hpp"

namespace ostro {

std::optional<Domain> box_round_drums(const Case& flow) {
  constexpr double rim_cells = 7;
  const Domain& domain = flow.domain;
  const Box faces = bounds_of(Voxels{}, domain);
  std::array<int, 6> added{};
  for (const Body& body : flow.bodies) {
    if (!body.moves() || !body.fluid_inside) continue;
    const Box given = bounds_of(body.shape, domain),
              swept = swept_bounds(body, domain, path_figures(body, domain));
    const Box limits = own_frame(body, domain, domain.spacing).limits;
    for (int face = 0; face < 2 * domain.dimensions; ++face) {
      const int axis = face / 2;
      const auto cells_past_face = [&](const Box& box) {
        return (face % 2 == 0 ? faces.min[axis] - box.min[axis] : box.max[axis] - faces.max[axis]) /
               domain.spacing;
      };
      // A face that cuts the vessel off, or closes its end, is a wall of the fluid.
      const bool bounds_fluid =
          cells_past_face(given) > 0.5 ||
          (face % 2 == 0 ? limits.min[axis] != all_space.min[axis] : limits.max[axis] != all_space.max[axis]);
      const double missing = std::ceil(cells_past_face(swept) + rim_cells - 0.01);
      if (flow.faces[face].kind().is_impermeable() && !bounds_fluid &&
          missing < domain.cells[axis] + rim_cells)
        added[face] = std::max(added[face], int(missing));
    }
  }
  if (added == std::array<int, 6>{}) return std::nullopt;
  Domain larger = domain;
  for (int face = 0; face < 2 * domain.dimensions; ++face) {
    larger.cells[face / 2] += added[face];
    if (face % 2 == 0) larger.origin[face / 2] -= added[face] * domain.spacing;
  }
  return larger;
}

}  // namespace ostro
