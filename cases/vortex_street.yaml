# Water flows past a rod and sheds a Karman vortex street. Open out/vortex_street/fields.pvd in ParaView and press play.
description: Vortex street behind a cylinder at Re 100
parameters:
  D: 10 mm         # the rod's diameter
  U: 10 mm/s       # the stream's speed
  N: 16            # cells to a diameter
  upstream: 25 * D
  downstream: 20 * D
  width: 60 * D    # sides that are 20 diameters apart raise the drag by 4 %
  cd_margin: 2%
  strouhal_margin: 1%

domain:
  origin: [-upstream, -width / 2]
  size: [upstream + downstream, width]
  spacing: D / N

fluid: {viscosity: 1 cSt, density: 1000}
reference: {velocity: U, length: D}
numerics: {lattice_velocity: 0.07}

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
  box: {min: [-4 * D, -5 * D], max: [17 * D, 5 * D]}   # the wake, which keeps the files small
  fields: [velocity, pressure]

# The published values are for a stream without bounds. Those of the drag run from 1.314 to 1.35.
expect:
  - {quantity: bodies.cylinder.statistics.strouhal, value: 0.1643, tolerance: strouhal_margin, source: Williamson 1989}
  - {quantity: bodies.cylinder.statistics.cd.mean, value: 1.319, tolerance: cd_margin, source: Qu et al. 2013}
