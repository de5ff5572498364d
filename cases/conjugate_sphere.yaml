# A ball lies in still fluid with a far gradient G of temperature. The gradient within it is uniform: 3 G / (2 + ratio).
# The walls hold the exact temperature of the fluid, so the small box stands for an endless one.
description: A conducting sphere in a gradient of temperature
parameters:
  ratio: 10        # the ball's conductivity over the fluid's, from 0.01 to 10,000
  R: 1 mm
  N: 32            # cells to a diameter; an even number
  G: 1000          # K/m
  k: 0.6
  dipole: (1 - ratio) / (2 + ratio) * R^3
  margin: 1%

domain: {origin: [-1.47 * R, -1.52 * R, -1.51 * R], size: [3 * R, 3 * R, 3 * R], spacing: 2 * R / N}
fluid: {viscosity: 1.0e-6, density: 1000, conductivity: k, specific_heat: 4000}
heat: {initial: 300}

boundaries:
  x_min: &far {type: wall, temperature: 300 + G * (6 * x + 2 * y + 3 * z) / 7 * (1 + dipole / (x^2 + y^2 + z^2)^1.5)}
  x_max: *far
  y_min: *far
  y_max: *far
  z_min: *far
  z_max: *far
bodies:
  - {name: ball, shape: sphere, center: [0, 0, 0], radius: R,
     material: {conductivity: ratio * k, density: 2700, specific_heat: 900}}

run: {until: 10 * R^2 * 4.0e+6 / k, steady: 1.0e-4}

probes: [{name: inside, points: [[-3 / 7 * R, -1 / 7 * R, -1.5 / 7 * R], [3 / 7 * R, 1 / 7 * R, 1.5 / 7 * R]]}]

expect:
  - {quantity: "(probes.inside.temperature[1] - probes.inside.temperature[0]) / (G * R)", value: 3 / (2 + ratio),
     tolerance: margin, source: the exact solution}
