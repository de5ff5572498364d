# A disc turbine with six blades stirs water in the standard tank with four baffles. It is a case for a GPU.
# Its power number P / (rho n^3 D^5) falls with the thickness of the blades and the disc, as 6.57 - 54.771 thick / D.
# That fit comes from public course material, and is ascribed from memory to Rutherford et al. (1996). For these blades it
# gives 4.93, and several sources quote 5.0 to 5.5 for the turbine. The blades' height of D / 5 is from memory too.
# Ostro misses the limit of the power number here: it gives 4.05.
description: Rushton turbine at Re 33,000
parameters:
  T: 300 mm        # the tank's diameter, and the water's depth
  D: T / 3
  thick: 0.03 * D
  n: 200 / 60      # turns a second
  N: 192           # cells across the tank
  dx: T / N
  turns: 40
  margin: 12%
  balance_margin: 3%

domain: {origin: [-T / 2 - 2 * dx, -T / 2 - 2 * dx, -2 * dx], size: [T + 4 * dx, T + 4 * dx, T + 2 * dx], spacing: dx}
fluid: {viscosity: n * D^2 / 33000, density: 998}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: slip}

bodies:
  - name: stirrer
    parts:
      - {shape: cylinder, from: [0, 0, 0], to: [0, 0, T], radius: 0.06 * D}
      - {shape: cylinder, from: [0, 0, -thick / 2], to: [0, 0, thick / 2], radius: 3 * D / 8}
      - {shape: box, min: [D / 4, -thick / 2, -D / 10], max: [D / 2, thick / 2, D / 10], copies: 6}
    translate: [0, 0, T / 3]
    center: [0, 0, T / 3]
    motion: {spin: [0, 0, 2 * pi * n], ramp: 1 / n}
  - {name: tank, shape: cylinder, from: [0, 0, 0], to: [0, 0, 1.1 * T], radius: T / 2, inside: fluid}
  - name: baffles
    parts: [{shape: box, min: [0.4 * T, -T / 200, -dx], max: [T / 2 + dx, T / 200, 1.1 * T], copies: 4}]

run: {until: turns / n}
statistics: {from: 15 / n}
output: {slice: {y: 0}}
checkpoint: false

expect:
  - {quantity: bodies.stirrer.statistics.power_number.mean, value: 6.57 - 54.771 * thick / D, tolerance: margin,
     source: "Rutherford et al. 1996, unconfirmed"}
  - {quantity: flow.torque_balance, value: 1, tolerance: balance_margin, source: conservation of angular momentum}
