# A body force drives fluid along a duct of square section. The exact solution is a Fourier series; summed, it gives
# 0.0736714 g a^2 / nu on the axis and 0.0351443 g a^2 / nu in the mean.
description: Force-driven flow in a square duct
parameters:
  a: 0.01          # the side, m
  nu: 1.0e-4
  g: 0.1           # m/s^2
  N: 64            # cells along the side

domain: {size: [4 * a / N, a, a], spacing: a / N}
fluid: {viscosity: nu, density: 1000}
numerics: {tau: 1}

boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
forcing: {acceleration: [g, 0, 0]}

run: {until: 0.6 * a^2 / nu}

probes:
  - {name: axis, points: [[2 * a / N, a / 2, a / 2]]}

expect:
  - {quantity: "probes.axis.velocity[0][0]", value: 0.0736714 * g * a^2 / nu, tolerance: 0.1%, source: the series}
  - {quantity: "flow.mean_velocity[0]", value: 0.0351443 * g * a^2 / nu, tolerance: 0.1%, source: the series}
