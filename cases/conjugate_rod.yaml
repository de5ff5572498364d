# A rod lies in still fluid with a far gradient G of temperature. The gradient within it is uniform: 2 G / (1 + ratio).
# The walls hold the exact temperature of the fluid, so the small box stands for an endless one.
description: A conducting rod in a gradient of temperature
parameters:
  ratio: 10        # the rod's conductivity over the fluid's, from 0.01 to 10,000
  R: 1 mm
  N: 32            # cells to a diameter
  G: 1000          # K/m
  k: 0.6
  dipole: (1 - ratio) / (1 + ratio) * R^2
  margin: 1%

domain: {origin: [-1.97 * R, -2.02 * R], size: [4 * R, 4 * R], spacing: 2 * R / N}
fluid: {viscosity: 1.0e-6, density: 1000, conductivity: k, specific_heat: 4000}
heat: {initial: 300}

boundaries:
  x_min: &far {type: wall, temperature: 300 + G * (0.8 * x + 0.6 * y) * (1 + dipole / (x^2 + y^2))}
  x_max: *far
  y_min: *far
  y_max: *far
bodies:
  - {name: rod, shape: circle, center: [0, 0], radius: R, material: {conductivity: ratio * k, density: 2700, specific_heat: 900}}

run: {until: 20 * R^2 * 4.0e+6 / k, steady: 1.0e-4}

probes: [{name: inside, points: [[-0.4 * R, -0.3 * R], [0.4 * R, 0.3 * R]]}]

expect:
  - {quantity: "(probes.inside.temperature[1] - probes.inside.temperature[0]) / (G * R)", value: 2 / (1 + ratio),
     tolerance: margin, source: the exact solution}
