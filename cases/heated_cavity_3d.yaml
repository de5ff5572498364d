# Air turns in a cube between a hot and a cold side. The other four are insulated.
# Tric, Labrosse and Betrouni (2000), Int. J. Heat Mass Transfer 43, 4043. A second is the time of free fall.
description: Differentially heated cube
parameters:
  Ra: 1.0e+5       # or 1e4
  Pr: 0.71
  N: 96            # cells along a side
  dT: 10
  nu: sqrt(Pr / Ra)
  k: nu / Pr
  margin: 1%

domain: {size: [1, 1, 1], cells: [N, N, N]}
fluid: {viscosity: nu, density: 1, conductivity: k, specific_heat: 1, expansion: 0.01}
heat: {initial: 300}
forcing: {gravity: [0, -10, 0]}

boundaries:
  x_min: {type: wall, temperature: 300 + dT / 2}
  x_max: {type: wall, temperature: 300 - dT / 2}
  y_min: wall
  y_max: wall
  z_min: wall
  z_max: wall

run: {until: 150, steady: 1.0e-3}

expect:
  - {quantity: boundaries.x_min.nusselt, value: "Ra < 3e4 ? 2.0542 : 4.3371", tolerance: margin,
     source: Tric et al. 2000}
