# Water flows past a rod and sheds a Karman vortex street. Open out/vortex_street/fields.pvd in ParaView and press play.
description: Vortex street behind a cylinder at Re 100
parameters:
  D: 10 mm         # the rod's diameter
  U: 10 mm/s       # the stream's speed
  N: 20            # cells to a diameter
  cd_margin: 6%

domain:
  origin: [-10 * D, -10 * D]
  size: [32 * D, 20 * D]
  spacing: D / N

fluid: {viscosity: 1 cSt, density: 1000}
reference: {velocity: U, length: D}

boundaries:
  x_min: {type: velocity, velocity: [U, 0]}
  x_max: {type: outflow, sponge: 3 * D}   # lets vortices and sound leave
  y_min: slip
  y_max: slip

bodies:
  - {name: cylinder, shape: circle, center: [0, 0], radius: D / 2}

initial:  # A sideways puff behind the rod, so that shedding starts at once.
  velocity: [U, 0.5 * U * exp(-((x - 1.5 * D)^2 + y^2) / D^2)]

run: {until: 120 * D / U}
statistics: {from: 70 * D / U}

probes:
  - {name: wake, points: [[5 * D, 0]]}

output:
  every: 2.5 * D / U
  fields: [velocity, pressure]

# The published values are for a stream without bounds. Sides 10 diameters away, and this coarse grid, raise both.
expect:
  - {quantity: bodies.cylinder.statistics.strouhal, value: 0.1643, tolerance: 4%, source: Williamson 1989}
  - {quantity: bodies.cylinder.statistics.cd.mean, value: 1.33, tolerance: cd_margin, source: Park et al. 1998}
