# Steady flow past a cylinder that spans a square channel. 27 million cells, 4 GB: a case for a GPU.
# Schafer and Turek (1996), Notes Numer. Fluid Mech. 52, 547, case 3D-1Z.
description: Cylinder in a square channel at Re 20
parameters:
  Um: 0.45         # the inflow's peak, m/s
  H: 0.41
  D: 0.1
  N: 40            # cells to a diameter; a multiple of 10
  margin: 0.5%

domain: {size: [2.5, H, H], spacing: D / N}
fluid: {viscosity: 1.0e-3, density: 1}
reference: {velocity: 4 / 9 * Um, length: D, area: D * H}
numerics: {lattice_velocity: 0.04}

boundaries:
  x_min: {type: velocity, velocity: &inflow [16 * Um * y * z * (H - y) * (H - z) / H^4, 0, 0]}
  x_max: {type: outflow, sponge: 0}
  y_min: wall
  y_max: wall
  z_min: wall
  z_max: wall

bodies:
  - {name: cylinder, shape: cylinder, from: [0.5, 0.2, -D], to: [0.5, 0.2, H + D], radius: D / 2}

initial: {velocity: *inflow}
run: {until: 10}

output:
  slice: {z: H / 2}

expect:
  - {quantity: bodies.cylinder.cd, value: 6.18533, tolerance: margin, source: Braack and Richter 2006}
