# A warm slab touches still fluid at x = 0, in the midst of a cell. Their interface takes a constant temperature, which parts the
# difference in the ratio of their effusivities, sqrt(conductivity density specific_heat). On each side the profile is an error function.
description: Two half-spaces that are brought into contact
parameters:
  ratio: 10        # the slab's conductivity over the fluid's, from 0.01 to 10,000
  capacity: 0.6    # and its heat capacity over the fluid's
  N: 12            # cells to the lesser of the two depths
  dT: 10
  k: 0.6
  duration: 1 s
  fluid_depth: 2 * sqrt(k / 4.0e+6 * duration)
  slab_depth: fluid_depth * sqrt(ratio / capacity)
  dx: min(fluid_depth, slab_depth) / N
  slab_cells: ceil(2.5 * slab_depth / dx)
  fluid_cells: ceil(2.5 * fluid_depth / dx)
  fluid_share: sqrt(ratio * capacity) / (1 + sqrt(ratio * capacity))
  margin: 1%

domain: {origin: [-(slab_cells + 0.3) * dx, 0], size: [(slab_cells + fluid_cells) * dx, 4 * dx], spacing: dx}
fluid: {viscosity: 1.0e-6, density: 1000, conductivity: k, specific_heat: 4000}
heat: {initial: 300, solids: transient}

boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies:
  - {name: slab, shape: box, min: [-3 * slab_depth, -dx], max: [0, 5 * dx], initial_temperature: 300 + dT,
     material: {conductivity: ratio * k, density: 1000 * capacity, specific_heat: 4000}}

run: {until: duration}

probes: [{name: sides, points: [[fluid_depth / 4, 2 * dx], [-slab_depth / 4, 2 * dx]]}]

expect:
  - {quantity: "(probes.sides.temperature[0] - 300) / (dT * (1 - erf(1 / 4)))", value: fluid_share, tolerance: margin,
     source: the exact solution}
  - {quantity: "(300 + dT - probes.sides.temperature[1]) / (dT * (1 - erf(1 / 4)))", value: 1 - fluid_share, tolerance: margin,
     source: the exact solution}
  - {quantity: bodies.slab.heat_flow / (4 * dx), value: 2 * k * dT * fluid_share / (sqrt(pi) * fluid_depth), tolerance: margin,
     source: the exact solution}
