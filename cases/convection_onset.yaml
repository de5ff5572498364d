# A layer is heated from below, between two plates. Faint rolls grow above the critical Rayleigh number, and fade below it.
# Their rate is (Ra / Ra_c - 1) / response, so one run near the onset finds Ra_c. A second is the time of diffusion, H^2 / alpha.
# The box is 2 H wide. The critical wavelength is 2.016 H, and the difference raises Ra_c by 0.01 %.
description: Onset of Rayleigh-Benard convection
parameters:
  Ra: 1725
  Pr: 0.71
  N: 48            # cells across the layer
  dT: 10
  response: (Pr + 0.5117) / (19.65 * Pr)   # Cross and Hohenberg 1993
  settled: 0.5     # The start's other modes have died by then.
  margin: 1%

domain: {size: [2, 1], spacing: 1 / N}
fluid: {viscosity: Pr, density: 1, conductivity: 1, specific_heat: 1, expansion: 0.01}
heat:
  initial: 300 + dT * (0.5 - y + 0.002 * cos(pi * x) * sin(pi * y))
  reference: 300
forcing: {gravity: [0, -Ra * Pr / (0.01 * dT)]}

boundaries:
  x_min: periodic
  x_max: periodic
  y_min: {type: wall, temperature: 300 + dT / 2}
  y_max: {type: wall, temperature: 300 - dT / 2}

run: {until: 1.5}
statistics: {from: settled}

# The last energy is the greatest or the least, so its square over their product is the factor by which it has changed.
expect:
  - quantity: >-
      Ra / (1 + response / (2 * (time - settled))
      * ln(flow.kinetic_energy^2 / (flow.statistics.kinetic_energy.min * flow.statistics.kinetic_energy.max)))
    value: 1707.76
    tolerance: margin
    source: Chandrasekhar 1961
