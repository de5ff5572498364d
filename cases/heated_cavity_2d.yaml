# Air turns in a square box between a hot and a cold side. The floor and the ceiling are insulated.
# A second is the time of free fall, sqrt(L / (g expansion dT)).
description: Differentially heated square cavity
parameters:
  Ra: 1.0e+6       # or 1e4, 1e5 or 1e8
  Pr: 0.71
  N: "Ra < 3e4 ? 64 : Ra < 3e5 ? 128 : Ra < 3e6 ? 256 : 512"   # cells along a side
  dT: 10
  nu: sqrt(Pr / Ra)
  k: nu / Pr
  Nu: "Ra < 3e4 ? 2.243 : Ra < 3e5 ? 4.519 : Ra < 3e6 ? 8.825 : 30.225"
  margin: 0.5%

domain: {size: [1, 1], cells: [N, N]}
fluid: {viscosity: nu, density: 1, conductivity: k, specific_heat: 1, expansion: 0.01}
heat: {initial: 300}
forcing: {gravity: [0, -10]}

boundaries:
  x_min: {type: wall, temperature: 300 + dT / 2}
  x_max: {type: wall, temperature: 300 - dT / 2}
  y_min: wall
  y_max: wall

run: {until: 500, steady: 1.0e-4}

expect:
  - {quantity: boundaries.x_min.nusselt, value: Nu, tolerance: margin,
     source: "de Vahl Davis 1983; from Ra 1e6 on, Le Quere 1991"}
  - {quantity: -boundaries.x_max.heat_flow / boundaries.x_min.heat_flow, value: 1, tolerance: 0.1%,
     source: conservation of energy}
