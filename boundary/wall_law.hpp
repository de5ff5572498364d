// The law of the wall: the friction that goes with the speed u at the height y.
//
//   viscous sublayer    u+ = y+
//   logarithmic layer   u+ = ln(E y+ / (1 + 0.258 k+)) / kappa,     kappa = 0.41, E = exp(5.2 kappa)
//
// The sand grain k enters as in Colebrook (1939, J. Inst. Civ. Eng. 11, 133), and a fully rough wall has
// Nikuradse's u+ = ln(y / k) / kappa + 8.5. Each law is solved for u+ at the given u y / nu, and the two are
// joined as Churchill and Usagi (1972, AIChE J. 18, 1121) join asymptotes, with the power 8.
#pragma once

#include "core/rough_math.hpp"

namespace ostro {

/// In cells. The flow nearer to the wall is too poorly resolved to be asked (Kawai and Larsson 2012, Phys.
/// Fluids 24, 015105). Friction on cut cells rises by about 2 % for each tenth of a cell, and this height
/// centres its spread over the walls' angles.
inline constexpr double wall_sample_height = 3;

/// The wall's shear stress over the density and the speed, in any consistent units.
OSTRO_INLINE float wall_friction(float speed, float height, float viscosity, float roughness) {
  constexpr float kappa = 0.41F, e = 8.432F, per_grain = 0.258F;
  const float reynolds = speed * height / viscosity, grain = per_grain * roughness / height;
  // Each round gains a digit. The 2 keeps u+ positive where the law does not apply.
  float plus = 18;
  for (int round = 0; round < 3; ++round) {
    const float below = fused(grain, reynolds, plus);
    plus = (rough_log(fused(2.0F, below, e * reynolds)) - rough_log(below)) * (1 / kappa);
  }
  const float ratio = reynolds / (plus * plus), squared = ratio * ratio;
  return viscosity / height * ::sqrtf(::sqrtf(fused(squared, squared, 1.0F)));
}

/// From 0 where a cell is so few wall units high that the grid resolves the layer, to 1 where it does not.
OSTRO_INLINE float modelled_share(float wall_units) {
  constexpr float resolved = 6, unresolved = 18;
  const float t = smaller(larger((wall_units - resolved) / (unresolved - resolved), 0.0F), 1.0F);
  return t * t * (3 - 2 * t);
}

}  // namespace ostro
