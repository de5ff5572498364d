# Pulsating flow in a pipe, as in an artery: an acceleration U omega cos(omega t) at the Womersley number
# alpha = R sqrt(omega / nu) = 5. Womersley (1955), J. Physiol. 127, 553:
#   u = U Re[-i (1 - J0(i^(3/2) alpha r / R) / J0(i^(3/2) alpha)) exp(i omega t)]
description: Womersley flow in a pipe
parameters:
  R: 4.0e-3
  N: 40            # cells to a diameter
  dx: 2 * R / N
  U: 0.01          # m/s
  period: 1
  omega: 2 * pi / period
  alpha: 5

domain:
  origin: [0, -R - 2 * dx, -R - 2 * dx]
  size: [4 * dx, 2 * R + 4 * dx, 2 * R + 4 * dx]
  spacing: dx
fluid: {viscosity: omega * R^2 / alpha^2, density: 1060}
reference: {velocity: U, length: 2 * R}
numerics: {time_step: period / N^2}

boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies:
  - {name: artery, shape: cylinder, from: [-2 * dx, 0, 0], to: [6 * dx, 0, 0], radius: R, inside: fluid}
forcing: {acceleration: [U * omega * cos(omega * t), 0, 0]}

run: {until: 6.125 * period}   # the start is forgotten, and both phases of the solution show

probes:
  - {name: radius, from: [2 * dx, 0, 0], to: [2 * dx, 0.8 * R, 0], count: 5}

expect:
  - {quantity: "probes.radius.velocity[0][0]", value: 0.82268 * U, tolerance: 0.005 * U, source: &paper Womersley 1955}
  - {quantity: "probes.radius.velocity[1][0]", value: 0.84866 * U, tolerance: 0.005 * U, source: *paper}
  - {quantity: "probes.radius.velocity[2][0]", value: 0.90225 * U, tolerance: 0.005 * U, source: *paper}
  - {quantity: "probes.radius.velocity[3][0]", value: 0.89726 * U, tolerance: 0.005 * U, source: *paper}
  - {quantity: "probes.radius.velocity[4][0]", value: 0.66613 * U, tolerance: 0.005 * U, source: *paper}
