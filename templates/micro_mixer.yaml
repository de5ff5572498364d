# yaml-language-server: $schema=ostro.schema.json
# Dyed and clear water enter a narrow channel side by side, and baffles squeeze them together.
# The answer is boundaries.x_max.species.dye.mixing in summary.json: it is 1 when the stream leaves uniform.
description: Mixing of two streams in a microchannel

parameters:
  W: 200 um        # the channel's width
  L: 8 * W
  U: 1 mm/s        # the mean speed
  gap: 0.3 * W     # what a baffle leaves open
  thick: 0.2 * W
  N: 40            # cells across the channel. The verdict says when they are too few for the dye

domain: {size: [L, W], spacing: W / N}   # a third component, and z faces below, make it 3D
fluid: water
species:           # any number of them. `decay` is a rate, 1/s
  - {name: dye, diffusivity: 1.0e-9, initial: 0}

boundaries:
  x_min:
    type: velocity
    velocity: [6 * U * y * (W - y) / W^2, 0]
    species: {dye: "y > W / 2 ? 1 : 0"}
  x_max: pressure
  y_min: wall
  y_max: wall

bodies:
  - {name: baffle1, shape: box, min: [1.5 * W, 0], max: [1.5 * W + thick, W - gap]}
  - {name: baffle2, shape: box, min: [2.5 * W, gap], max: [2.5 * W + thick, W]}
  - {name: baffle3, shape: box, min: [3.5 * W, 0], max: [3.5 * W + thick, W - gap]}
  - {name: baffle4, shape: box, min: [4.5 * W, gap], max: [4.5 * W + thick, W]}
  - {name: baffle5, shape: box, min: [5.5 * W, 0], max: [5.5 * W + thick, W - gap]}
  - {name: baffle6, shape: box, min: [6.5 * W, gap], max: [6.5 * W + thick, W]}

run:
  until: 20 * L / U
  steady: 1.0e-3   # or sooner, once all is within this share of its steady state

output:
  fields: [velocity, pressure, dye]      # open fields.pvd in ParaView
  images:
    - {name: speed, field: velocity}
    - {name: dye, field: dye, range: [0, 1]}
