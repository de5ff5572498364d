# Flow through a vessel: a straight pipe that lies along no axis of the grid, with an opening at each end.
# Hagen and Poiseuille: the pressure drop is 8 mu Q L / (pi R^4), and the wall shear stress 4 mu Q / (pi R^3),
# here 0.032 Pa; bodies/pipe.vtp shows it. Most of the box is solid, so only the fluid's cells are stored.
description: Hagen-Poiseuille flow in a pipe oblique to the grid
parameters:
  R: 2.0e-3
  L: 21.0e-3
  N: 40            # cells to a diameter; a multiple of 4
  nu: 4.0e-6
  rho: 1000
  U: 4.0e-3        # the mean velocity, m/s
  Q: pi * R^2 * U
  drop: 8 * rho * nu * Q * L / (pi * R^4)

domain: {origin: [-2 mm, -3 mm, -2 mm], size: [22 mm, 12 mm, 13 mm], spacing: 2 * R / N}
fluid: {viscosity: nu, density: rho}

boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}

bodies:
  - {name: pipe, shape: cylinder, from: [0, 0, 0], to: &end [6 / 7 * L, 2 / 7 * L, 3 / 7 * L], radius: R, inside: fluid}

openings:
  - {name: in, center: [0, 0, 0], normal: [6, 2, 3], radius: R, type: flow_rate, flow_rate: Q, profile: parabolic}
  - {name: out, center: *end, normal: [-6, -2, -3], radius: R, type: pressure, pressure: 0}

run: {until: 2.5 * R^2 / nu}

probes:  # On the axis, at a quarter, a half and three quarters of the length.
  - {name: axis, from: [6 / 28 * L, 2 / 28 * L, 3 / 28 * L], to: [18 / 28 * L, 6 / 28 * L, 9 / 28 * L], count: 3}

expect:
  - {quantity: boundaries.in.pressure - boundaries.out.pressure, value: drop, tolerance: 1%, source: Hagen-Poiseuille}
  - {quantity: "probes.axis.pressure[0] - probes.axis.pressure[2]", value: drop / 2, tolerance: 1%,
     source: Hagen-Poiseuille}
  - {quantity: boundaries.in.flow_rate, value: Q, tolerance: 0.1%, source: the flow rate that is set}
  - {quantity: boundaries.out.flow_rate, value: -Q, tolerance: 0.1%, source: conservation of mass}
