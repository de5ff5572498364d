# A periodic array of vortices that keeps its shape and decays as exp(-2 nu k^2 t).
# Doubling N at a fixed tau quarters the error.
description: Decaying Taylor-Green vortices in 2D
parameters:
  N: 64            # cells along a side
  U: 1
  nu: 0.05
  k: 2 * pi
  T: 0.25          # the run's length, s

domain: {size: [1, 1], cells: [N, N]}
fluid: {viscosity: nu}
reference: {velocity: U, length: 1}
numerics: {precision: fp64, tau: 0.8}

boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic}
initial:
  velocity: [-U * cos(k * x) * sin(k * y), U * sin(k * x) * cos(k * y)]
  pressure: -U^2 / 4 * (cos(2 * k * x) + cos(2 * k * y))

run: {until: T}

expect:
  - {quantity: flow.kinetic_energy, value: U^2 / 4 * exp(-4 * nu * k^2 * T), tolerance: 0.5%,
     source: the exact solution}
  - {quantity: flow.mass_drift, value: 0, tolerance: 1.0e-13, source: conservation of mass}
