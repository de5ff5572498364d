#include "solver/scaling_magic.hpp"

#include <algorithm>

namespace ostro {
namespace {

constexpr double usual_magic = 3.0 / 16;

/// The fastest velocity port's peak speed over its mean, were each profile Poiseuille's; 0 without a port.
double crest_of_velocity_ports(const Case& flow) {
  const double poiseuille = flow.domain.dimensions == 2 ? 1.5 : 2;
  double crest = 0;
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    const Expression& through = flow.faces[face].velocity[face / 2];
    if (flow.faces[face].type != FaceType::velocity || through.is_zero()) continue;
    crest = std::max(crest, through.uses_position() ? poiseuille : 1);
  }
  const auto sets_velocity = [](const Opening& opening) { return opening.type != OpeningType::pressure; };
  return std::ranges::any_of(flow.openings, sets_velocity) ? poiseuille : crest;
}

}  // namespace

bool has_velocity_port(const Case& flow) { return crest_of_velocity_ports(flow) > 0; }

double magic_for_inlet(double cell_reynolds) {
  // A stream past a cylinder of 8 cells holds to a cell Reynolds number of 10 with 3/16, to 12 with 1/12, to
  // 16 with 0.02 and to 24 with 0.005. This curve stays within those.
  constexpr double onset = 10;
  const double ratio = onset / std::max(cell_reynolds, onset);
  const double cube = ratio * ratio * ratio;
  return usual_magic * cube * cube;
}

double default_magic(const Case& flow, double reference_velocity) {
  return magic_for_inlet(crest_of_velocity_ports(flow) * reference_velocity * flow.domain.spacing /
                         flow.viscosity);
}

double choose_magic(const Case& flow, double tau, double reference_velocity) {
  if (flow.numerics.magic) return *flow.numerics.magic;
  const double bgk = (tau - 0.5) * (tau - 0.5);
  return std::max(default_magic(flow, reference_velocity), std::min(bgk, usual_magic));
}

}  // namespace ostro
