# A cylinder in a channel sheds vortices, about three pairs a second.
# Schafer and Turek (1996), Notes Numer. Fluid Mech. 52, 547, case 2D-2.
description: Cylinder in a channel at Re 100
parameters:
  Um: 1.5          # the inflow's peak, m/s
  H: 0.41
  D: 0.1
  N: 80            # cells to a diameter; a multiple of 10
  cd_margin: 0.4%
  cl_margin: 1%
  strouhal_margin: 0.4%

domain: {size: [2.2, H], spacing: D / N}
fluid: {viscosity: 1.0e-3, density: 1}
reference: {velocity: 2 / 3 * Um, length: D}
numerics: {lattice_velocity: 0.02}   # the peak forces feel the Mach number

boundaries:
  x_min: {type: velocity, velocity: [4 * Um * y * (H - y) / H^2, 0], ramp: 1}
  x_max: {type: outflow, sponge: 0.2}
  y_min: wall
  y_max: wall

bodies:
  - {name: cylinder, shape: circle, center: [0.2, 0.2], radius: D / 2}

run: {until: 12}
statistics: {from: 9}

expect:
  - {quantity: bodies.cylinder.statistics.cd.max, value: 3.22739, tolerance: cd_margin, source: FeatFlow 2014}
  - {quantity: bodies.cylinder.statistics.cl.max, value: 0.98657, tolerance: cl_margin, source: FeatFlow 2014}
  - {quantity: bodies.cylinder.statistics.strouhal, value: 0.30184, tolerance: strouhal_margin, source: FeatFlow 2014}
