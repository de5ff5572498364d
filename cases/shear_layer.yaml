# Two thin shear layers roll up into vortices (Minion and Brown 1997). The grid is far too coarse for this Reynolds
# number, so it is a test of stability: BGK diverges, and the robust collisions run to the end.
description: Doubly periodic shear layer at Re 30,000, under-resolved
parameters:
  N: 128           # cells along a side
  Re: 30000
  k: 80            # the layers are about 4 / k thick

domain: {size: [1, 1], cells: [N, N]}
fluid: {viscosity: 1 / Re}
reference: {velocity: 1, length: 1}
numerics: {collision: regularized, les: none}

boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic}
initial:
  velocity: [tanh(k * (0.25 - abs(y - 0.5))), 0.05 * sin(2 * pi * (x + 0.25))]

run: {until: 2}
output: {every: 0.1, fields: [velocity, vorticity]}

# The energy starts at 1/2 - 2 / k + 0.05^2 / 4 and cannot rise. Layers that only diffused would lose 1.4 % of it.
expect:
  - {quantity: flow.kinetic_energy, value: 0.985 * (0.500625 - 2 / k), tolerance: 1.5%, source: "stability: energy cannot rise"}
