# The lid-driven cavity: a square box whose top slides to the right and drives one large vortex.
# Botella and Peyret (1998), Computers & Fluids 27, 421, mirrored so that the lid moves along +x.
description: Lid-driven cavity at Re 1000
parameters:
  Re: 1000
  N: 256           # cells along a side
  margin: 0.002    # m/s, with the lid at 1 m/s

domain: {size: [1, 1], cells: [N, N]}
fluid: {viscosity: 1 / Re}
reference: {velocity: 1, length: 1}
numerics:
  lattice_velocity: 0.1
  magic: 1 / 12    # cancels TRT's leading advection error

boundaries:
  x_min: wall
  x_max: wall
  y_min: wall
  y_max: {type: wall, velocity: [1, 0]}

run: {until: 150, steady: 1.0e-4}

probes:  # The two centre lines, at the paper's points.
  - name: vertical
    points: [
      [0.5, 0], [0.5, 0.0547], [0.5, 0.0625], [0.5, 0.0703], [0.5, 0.1016], [0.5, 0.1719],
      [0.5, 0.2813], [0.5, 0.4531], [0.5, 0.5], [0.5, 0.6172], [0.5, 0.7344], [0.5, 0.8516],
      [0.5, 0.9531], [0.5, 0.9609], [0.5, 0.9688], [0.5, 0.9766], [0.5, 1]]
  - name: horizontal
    points: [
      [0, 0.5], [0.0625, 0.5], [0.0703, 0.5], [0.0781, 0.5], [0.0938, 0.5], [0.1563, 0.5],
      [0.2266, 0.5], [0.2344, 0.5], [0.5, 0.5], [0.8047, 0.5], [0.8594, 0.5], [0.9063, 0.5],
      [0.9453, 0.5], [0.9531, 0.5], [0.9609, 0.5], [0.9688, 0.5], [1, 0.5]]

expect:
  - {quantity: "probes.vertical.velocity[0][0]", value: 0.0, tolerance: margin, source: &paper Botella and Peyret 1998}
  - {quantity: "probes.vertical.velocity[1][0]", value: -0.1812881, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[2][0]", value: -0.20233, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[3][0]", value: -0.2228955, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[4][0]", value: -0.3004561, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[5][0]", value: -0.3885691, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[6][0]", value: -0.2803696, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[7][0]", value: -0.1081999, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[8][0]", value: -0.0620561, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[9][0]", value: 0.0570178, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[10][0]", value: 0.1886747, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[11][0]", value: 0.3372212, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[12][0]", value: 0.4723329, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[13][0]", value: 0.5169277, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[14][0]", value: 0.5808359, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[15][0]", value: 0.6644227, tolerance: margin, source: *paper}
  - {quantity: "probes.vertical.velocity[16][0]", value: 1.0, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[0][1]", value: 0.0, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[1][1]", value: 0.2807056, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[2][1]", value: 0.2962703, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[3][1]", value: 0.3099097, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[4][1]", value: 0.3330442, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[5][1]", value: 0.3769189, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[6][1]", value: 0.3339924, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[7][1]", value: 0.3253592, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[8][1]", value: 0.0257995, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[9][1]", value: -0.3202137, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[10][1]", value: -0.4264545, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[11][1]", value: -0.5264392, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[12][1]", value: -0.4103754, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[13][1]", value: -0.3553213, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[14][1]", value: -0.2936869, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[15][1]", value: -0.2279225, tolerance: margin, source: *paper}
  - {quantity: "probes.horizontal.velocity[16][1]", value: 0.0, tolerance: margin, source: *paper}
