# At Re 3,900 a cylinder's boundary layer is laminar, and its wake turbulent. The span is periodic, and the rod
# covers 5 % of the section, as in the published simulations.
description: Cylinder at Re 3,900
parameters:
  D: 1
  U: 1
  N: 40            # cells to a diameter
  upstream: 6 * D
  downstream: 9 * D
  width: 20 * D
  span: 1.5 * D
  margin: 7%

domain:
  origin: [-upstream, -width / 2, 0]
  size: [upstream + downstream, width, span]
  spacing: D / N
fluid: {viscosity: U * D / 3900}
reference: {velocity: U, length: D}
numerics: {lattice_velocity: 0.08}

boundaries:
  x_min: {type: velocity, velocity: [U, 0, 0]}
  x_max: {type: outflow, sponge: 2 * D}
  y_min: slip
  y_max: slip
  z_min: periodic
  z_max: periodic
bodies:
  - {name: rod, shape: cylinder, from: [0, 0, 0], to: [0, 0, span], radius: D / 2}

run: {until: 80 * D / U}
statistics: {from: 35 * D / U}
output: {slice: {z: span / 2}}
checkpoint: false

expect:
  - {quantity: bodies.rod.statistics.cd.mean, value: 0.99, tolerance: margin,
     source: "experiments in Kravchenko and Moin 2000, at second hand"}
  - {quantity: bodies.rod.statistics.strouhal, value: 0.208, tolerance: margin, source: "Parnaudeau et al. 2008, at second hand"}
