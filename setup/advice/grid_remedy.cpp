#include "setup/advice/grid_remedy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "setup/levels/spacings.hpp"

namespace ostro {
namespace {

/// A whole factor keeps the cells fitting the size.
double whole_factor(double at_least) { return std::max(2.0, std::ceil(at_least)); }

std::string key_of_entry(const Case& flow, std::vector<Refinement>::const_iterator entry) {
  return fmt::format("refine.{}.spacing", entry - flow.refine.begin());
}

}  // namespace

std::string key_of_time_step(const Case& flow) {
  return flow.numerics.tau         ? "numerics.tau"
         : flow.numerics.time_step ? "numerics.time_step"
                                   : "numerics.lattice_velocity";
}

std::string grid_key(const Case& flow) {
  if (flow.is_tunnel) return "tunnel.spacing";
  if (!flow.refine.empty())
    return key_of_entry(flow, std::ranges::min_element(flow.refine, {}, &Refinement::spacing));
  return flow.domain_where.key == "domain.cells" ? "domain.cells" : "domain.spacing";
}

std::string grid_remedy(const Case& flow, double at_least, std::optional<std::size_t> wall) {
  const double factor = whole_factor(at_least);
  if (flow.is_tunnel) return fmt::format("set tunnel.spacing to {:.3g}", finest_spacing(flow) / factor);
  if (flow.refine.empty() || wall >= flow.bodies.size()) return coarsest_grid_remedy(flow, at_least);

  const double spacing =
      std::ldexp(wall ? spacing_at_body(flow, *wall) : finest_spacing(flow), -halvings_for(factor, 1));
  if (!wall) return fmt::format("set {} to {:.9g}", grid_key(flow), spacing);
  const auto entry = std::ranges::find(flow.refine, wall, &Refinement::body);
  if (entry != flow.refine.end()) return fmt::format("set {} to {:.9g}", key_of_entry(flow, entry), spacing);
  return fmt::format("add {{around: {}, spacing: {:.9g}}} to refine", flow.bodies[*wall].name, spacing);
}

std::string coarsest_grid_remedy(const Case& flow, double at_least) {
  const Domain& domain = flow.domain;
  const double factor = whole_factor(at_least);
  if (flow.domain_where.key != "domain.cells")
    return fmt::format("set domain.spacing to {:.9g}", domain.spacing / factor);
  const Vec3 cells = factor * to_real(domain.cells);
  return fmt::format("set domain.cells to [{:.12g}, {:.12g}{}]", cells.x, cells.y,
                     domain.dimensions == 3 ? fmt::format(", {:.12g}", cells.z) : "");
}

}  // namespace ostro
