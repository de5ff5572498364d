# The lid-driven cavity in a cube, with no slip on all six walls.
# Albensoeder and Kuhlmann (2005), J. Comput. Phys. 206, 536, turned so that the lid is y_max and moves along +x.
description: Cubic lid-driven cavity at Re 1000
parameters:
  Re: 1000
  N: 128           # cells along a side
  margin: 0.01     # m/s, with the lid at 1 m/s

domain: {size: [1, 1, 1], cells: [N, N, N]}
fluid: {viscosity: 1 / Re}
reference: {velocity: 1, length: 1}
numerics:
  lattice_velocity: 0.1
  magic: 1 / 12    # cancels TRT's leading advection error

boundaries:
  x_min: wall
  x_max: wall
  y_min: wall
  y_max: {type: wall, velocity: [1, 0, 0]}
  z_min: wall
  z_max: wall

run: {until: 60, steady: 1.0e-3}

probes:  # The two centre lines, at the paper's points.
  - name: vertical
    points: [
      [0.5, 0, 0.5], [0.5, 0.0547, 0.5], [0.5, 0.0625, 0.5], [0.5, 0.0703, 0.5],
      [0.5, 0.1016, 0.5], [0.5, 0.1719, 0.5], [0.5, 0.2813, 0.5], [0.5, 0.4531, 0.5],
      [0.5, 0.5, 0.5], [0.5, 0.6172, 0.5], [0.5, 0.7344, 0.5], [0.5, 0.8516, 0.5],
      [0.5, 0.9531, 0.5], [0.5, 0.9609, 0.5], [0.5, 0.9688, 0.5], [0.5, 0.9766, 0.5],
      [0.5, 1, 0.5]]
  - name: horizontal
    points: [
      [0, 0.5, 0.5], [0.0625, 0.5, 0.5], [0.0703, 0.5, 0.5], [0.0781, 0.5, 0.5],
      [0.0938, 0.5, 0.5], [0.1563, 0.5, 0.5], [0.2266, 0.5, 0.5], [0.2344, 0.5, 0.5],
      [0.5, 0.5, 0.5], [0.8047, 0.5, 0.5], [0.8594, 0.5, 0.5], [0.9063, 0.5, 0.5],
      [0.9453, 0.5, 0.5], [0.9531, 0.5, 0.5], [0.9609, 0.5, 0.5], [0.9688, 0.5, 0.5],
      [1, 0.5, 0.5]]

expect:
  - {quantity: "probes.vertical.velocity[0][0]", value: 0.0, tolerance: margin, source: &paper Albensoeder and Kuhlmann 2005}
  - {quantity: "probes.vertical.velocity[1][0]", value: -0.20623, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[2][0]", value: -0.22283, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[3][0]", value: -0.23696, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[4][0]", value: -0.27293, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[5][0]", value: -0.2516, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[6][0]", value: -0.10999, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[7][0]", value: -0.00612, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[8][0]", value: 0.00802, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[9][0]", value: 0.03905, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[10][0]", value: 0.07334, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[11][0]", value: 0.12183, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[12][0]", value: 0.33171, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[13][0]", value: 0.39821, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[14][0]", value: 0.48443, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[15][0]", value: 0.58964, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[16][0]", value: 1.0, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[0][1]", value: 0.0, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[1][1]", value: 0.21738, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[2][1]", value: 0.22746, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[3][1]", value: 0.23503, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[4][1]", value: 0.24407, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[5][1]", value: 0.22924, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[6][1]", value: 0.1758, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[7][1]", value: 0.16987, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[8][1]", value: 0.03674, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[9][1]", value: -0.15223, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[10][1]", value: -0.31117, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[11][1]", value: -0.43423, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[12][1]", value: -0.33511, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[13][1]", value: -0.29032, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[14][1]", value: -0.24095, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[15][1]", value: -0.18864, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[16][1]", value: 0.0, tolerance: margin, source: *paper}
