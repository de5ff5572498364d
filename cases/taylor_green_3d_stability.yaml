# The Taylor-Green vortex on a grid some hundred times too coarse for its Reynolds number. It is a test of stability:
# BGK and TRT diverge, and the robust collisions run to the end with no eddy viscosity.
description: Taylor-Green vortex at Re 100,000 on 48^3 cells
parameters:
  N: 48            # cells to a period
  Re: 100000

domain: {size: [2 * pi, 2 * pi, 2 * pi], cells: [N, N, N]}
fluid: {viscosity: 1 / Re}
reference: {velocity: 1, length: 1}
numerics: {collision: cumulant, lattice_velocity: 0.1}

boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}
initial:
  velocity: [sin(x) * cos(y) * cos(z), -cos(x) * sin(y) * cos(z), 0]
  pressure: (cos(2 * x) + cos(2 * y)) * (cos(2 * z) + 2) / 16

run: {until: 20}
output:
  history: {every: 0.25}

# Energy is kept while the vortices are smooth. Once they break down it decays at a rate that hardly depends on Re.
expect:
  - {quantity: flow.kinetic_energy, at: 2, value: 1 / 8, tolerance: 2%, source: "stability: conservation of energy"}
  - {quantity: flow.kinetic_energy, value: 0.0215, tolerance: 50%, source: "stability: Wang et al. 2013, at Re 1600"}
