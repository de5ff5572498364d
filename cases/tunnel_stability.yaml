# A CAD part in a wind tunnel at Re 1,000,000. It is a test of stability, and shows the wake's large eddies. The
# boundary layer is thirty times thinner than a cell, so the forces are not to be trusted, and the run says so.
description: A body from an STL file in a tunnel at Re 1,000,000
parameters:
  D: 1 m           # the ball's diameter
  U: 15 m/s
  N: 32            # cells to a diameter
  width: 5 * D
  upstream: 3 * D
  downstream: 7 * D

domain:
  origin: [-upstream, -width / 2, -width / 2]
  size: [upstream + downstream, width, width]
  spacing: D / N
fluid: {viscosity: 1.5e-5, density: 1.2}
reference: {velocity: U, length: D}
numerics: {collision: cumulant, les: smagorinsky}

boundaries:
  x_min: {type: velocity, velocity: [U, 0, 0]}
  x_max: {type: outflow, sponge: D}
  y_min: slip
  y_max: slip
  z_min: slip
  z_max: slip

bodies:
  - {name: ball, mesh: sphere.stl, scale: D / 10}

initial:
  velocity: [U, 0, 0]
  perturbation: {amplitude: 0.01 * U, length: D / 2}
run: {until: 30 * D / U}

output:
  every: 5 * D / U
  fields: [velocity, q_criterion]

expect:
  - {quantity: flow.max_speed, value: 1.5 * U, tolerance: 30%, source: "stability: potential flow round a sphere"}
