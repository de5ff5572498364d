# Permeability: creeping flow through a simple cubic array of spheres, of which this is one cell.
# Zick and Homsy (1982), J. Fluid Mech. 115, 13, give the drag K for each solid fraction c:
#   c   0.027   0.064   0.125   0.216   0.343   0.45
#   K   2.008   2.810   4.292   7.442   15.4    28.1
# With TRT the result does not depend on tau.
description: Stokes flow through a periodic array of spheres
parameters:
  c: 0.216
  K: 7.442
  N: 64            # cells along the period
  L: 1.0e-3        # the period, m
  nu: 1.0e-6
  radius: L * (3 * c / (4 * pi))^(1 / 3)
  permeability: 2 * radius^2 / (9 * c * K)

domain: {size: [L, L, L], cells: [N, N, N]}
fluid: {viscosity: nu, density: 1000}
numerics: {tau: 1}

boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}
bodies:
  - {name: grain, shape: sphere, center: [L / 2, L / 2, L / 2], radius: radius}
forcing: {acceleration: [1.0e-3, 0, 0]}

run: {until: 16 * permeability / (nu * (1 - c))}   # in units of the time that the flow takes to settle

expect:
  - {quantity: flow.permeability, value: permeability, tolerance: 1%, source: Zick and Homsy 1982}
