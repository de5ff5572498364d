# A rheometer: a rotor spins inside a resting cup. The torque on it, per metre of length, is
# -4 pi mu omega r^2 R^2 / (R^2 - r^2), and the cup feels the opposite. Doubling N quarters the error.
description: Taylor-Couette flow between two cylinders
parameters:
  r: 0.01
  R: 0.02
  N: 32            # cells across the gap
  dx: (R - r) / N
  omega: 1         # rad/s
  nu: 1.0e-4
  rho: 1000
  torque: 4 * pi * rho * nu * omega * r^2 * R^2 / (R^2 - r^2)

domain: {origin: [-R - 2 * dx, -R - 2 * dx], size: [2 * R + 4 * dx, 2 * R + 4 * dx], spacing: dx}
fluid: {viscosity: nu, density: rho}
reference: {velocity: omega * r, length: R - r}
numerics: {tau: 0.8}

boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies:
  - {name: rotor, shape: circle, center: [0, 0], radius: r, spin: omega}
  - {name: cup, shape: circle, center: [0, 0], radius: R, inside: fluid}

run: {until: 1.5 * (R - r)^2 / nu}

expect:
  - {quantity: bodies.rotor.torque, value: -torque, tolerance: 0.2%, source: the exact solution}
  - {quantity: bodies.cup.torque, value: torque, tolerance: 0.2%, source: the exact solution}
