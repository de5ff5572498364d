# Developed laminar flow in a thick pipe of radii a and b, which is heated evenly from outside with P watts a metre.
# The outside is warmer than the stream's bulk by P / (2 pi) (11 / (24 k) + ln(b / a) / k_wall). The temperature rises evenly
# along the pipe. Less that rise it is periodic, and the heat that the stream takes up becomes a sink in proportion to its speed.
description: Laminar flow in a thick pipe that is heated from outside
parameters:
  ratio: 10        # the wall's conductivity over the fluid's, from 0.01 to 10,000
  a: 2 mm
  b: 3 mm
  N: 32            # cells across the bore; a multiple of 8
  dx: 2 * a / N
  P: 10
  k: 0.6
  U: 1 mm/s
  margin: 1%

domain: {origin: [0, -1.75 * a, -1.75 * a], size: [4 * dx, 3.5 * a, 3.5 * a], spacing: dx}
fluid: {viscosity: 1.0e-6, density: 1000, conductivity: k, specific_heat: 4000}
heat:
  initial: 300
  source: -2 * P / (pi * a^2) * (1 - (y^2 + z^2) / a^2)
  solids: steady
forcing: {bulk_velocity: [U, 0, 0]}

boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies:  # The later of two bodies has the place where they overlap.
  - {name: pipe, shape: cylinder, from: [0, 0, 0], to: [4 * dx, 0, 0], radius: a, inside: fluid,
     material: {conductivity: ratio * k, density: 2000, specific_heat: 1000}}
  - {name: heater, shape: cylinder, from: [0, 0, 0], to: [4 * dx, 0, 0], radius: b, inside: fluid, heat_flux: P / (2 * pi * b)}

run: {until: 1.5 * a^2 * 4.0e+6 / k}

expect:
  - {quantity: bodies.heater.surface_temperature.mean - heat.bulk,
     value: P / (2 * pi * k) * (11 / 24 + ln(b / a) / ratio), tolerance: margin, source: the exact solution}
