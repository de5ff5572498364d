# A Rushton turbine in a baffled tank on 384^3 cells, with LES and its torque at every step, for timing.
# `--set bodies.stirrer.motion=null` leaves the stirrer at rest, with the same numerics.
parameters: {N: 384, T: 0.3, D: T / 3, thick: 0.03 * D, dx: T / (N - 4), omega: 200 rpm}
domain: {origin: [-N * dx / 2, -N * dx / 2, -4 * dx], size: [N * dx, N * dx, N * dx], spacing: dx}
fluid: {viscosity: 1.0e-6, density: 998}
reference: {velocity: omega * D / 2, length: D}
numerics: {collision: moments, les: vreman, wall_model: log_law, lattice_velocity: 0.05}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: slip}
bodies:
  - name: stirrer
    parts:
      - {shape: cylinder, from: [0, 0, 0], to: [0, 0, T], radius: 0.06 * D}
      - {shape: cylinder, from: [0, 0, -thick / 2], to: [0, 0, thick / 2], radius: 3 * D / 8}
      - {shape: box, min: [D / 4, -thick / 2, -D / 10], max: [D / 2, thick / 2, D / 10], copies: 6}
    translate: [0, 0, T / 3]
    center: [0, 0, T / 3]
    motion: {spin: [0, 0, omega]}
  - {name: tank, shape: cylinder, from: [0, 0, 0], to: [0, 0, 1.1 * T], radius: T / 2, inside: fluid}
  - name: baffles
    parts: [{shape: box, min: [0.4 * T, -T / 200, -dx], max: [T / 2 + dx, T / 200, 1.1 * T], copies: 4}]
initial: {velocity: [-0.2 * y, 0.2 * x, 0.001]}  # Zeros would flatter the memory.
run: {steps: 960}
output: {fields: [], surfaces: false, report: false}
checkpoint: false
