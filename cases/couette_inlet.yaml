# Couette flow that enters through an inlet and leaves through an outlet. It must stay linear into the four
# corners, where the rules of two faces meet.
description: Couette flow through an inlet and an outlet
parameters:
  H: 0.01          # the gap, m
  U: 0.02          # the upper plate's speed, m/s
  nu: 1.0e-4
  N: 16            # cells across the gap
  dx: H / N
  margin: 1.0e-3 * U   # what is left is in proportion to the Mach number

domain: {size: [2 * H, H], spacing: dx}
fluid: {viscosity: nu, density: 1000}
numerics: {precision: fp64, tau: 0.8}

boundaries:
  x_min: {type: velocity, velocity: [U * y / H, 0], ramp: 0.2}
  x_max: {type: pressure, pressure: 0}
  y_min: wall
  y_max: {type: wall, velocity: [U, 0], ramp: 0.2}

run: {until: 8 * H^2 / nu}

probes:  # The centres of the corner cells.
  - name: corners
    points: [[dx / 2, dx / 2], [dx / 2, H - dx / 2], [2 * H - dx / 2, dx / 2], [2 * H - dx / 2, H - dx / 2]]

expect:
  - {quantity: "probes.corners.velocity[0][0]", value: U / (2 * N), tolerance: margin, source: &line the linear profile}
  - {quantity: "probes.corners.velocity[0][1]", value: 0, tolerance: margin, source: *line}
  - {quantity: "probes.corners.velocity[1][0]", value: U - U / (2 * N), tolerance: margin, source: *line}
  - {quantity: "probes.corners.velocity[1][1]", value: 0, tolerance: margin, source: *line}
  - {quantity: "probes.corners.velocity[2][0]", value: U / (2 * N), tolerance: margin, source: *line}
  - {quantity: "probes.corners.velocity[2][1]", value: 0, tolerance: margin, source: *line}
  - {quantity: "probes.corners.velocity[3][0]", value: U - U / (2 * N), tolerance: margin, source: *line}
  - {quantity: "probes.corners.velocity[3][1]", value: 0, tolerance: margin, source: *line}
