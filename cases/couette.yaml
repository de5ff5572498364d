# A sliding plate shears the fluid over a resting one: u = U y / H, to rounding.
description: Plane Couette flow
parameters:
  H: 0.01          # the gap, m
  U: 0.02          # the upper plate's speed, m/s
  nu: 1.0e-4
  N: 16            # cells across the gap
  dx: H / N

domain: {size: [H, H], spacing: dx}
fluid: {viscosity: nu, density: 1000}
numerics: {precision: fp64, tau: 0.8}

boundaries:
  x_min: periodic
  x_max: periodic
  y_min: wall
  y_max: {type: wall, velocity: [U, 0]}

run: {until: 4 * H^2 / nu}

probes:  # The centres of one column of cells.
  - {name: across, from: [dx / 2, dx / 2], to: [dx / 2, H - dx / 2], count: N}

expect:
  - {quantity: "probes.across.velocity[0][0]", value: U / (2 * N), tolerance: 1.0e-8%, source: the linear profile}
  - {quantity: flow.max_speed, value: U - U / (2 * N), tolerance: 1.0e-8%, source: the linear profile}
  - {quantity: "flow.mean_velocity[0]", value: U / 2, tolerance: 1.0e-8%, source: the linear profile}
