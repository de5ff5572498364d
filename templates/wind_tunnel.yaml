# yaml-language-server: $schema=ostro.schema.json
# Forces on a body that lies about the origin, in a stream along +x.
# Put in your own body, size, speed and fluid; `ostro check` then draws the body as the grid sees it.
# The answer is bodies.model.statistics.cd.mean in summary.json, with its error bar.
description: Drag and lift of a body in a uniform stream

parameters:
  D: 30 mm         # the body's size; the tunnel and the cells follow it
  U: 0.05 m/s      # the stream's speed
  N: 10            # cells to that size. 10 gives a first look; a result takes 24 or more
  width: 6 * D     # this raises a ball's drag by about 2 % over 12 * D
  upstream: 4 * D
  downstream: 6 * D

domain:
  origin: [-upstream, -width / 2, -width / 2]
  size: [upstream + downstream, width, width]
  spacing: D / N

fluid: {viscosity: 1.5e-5, density: 1.2}   # air at 20 C. Water: 1.0e-6 m^2/s and 998 kg/m^3
reference: {velocity: U, length: D}        # cd and cl use the frontal area, unless `area` is given here

boundaries:
  x_min: {type: velocity, velocity: [U, 0, 0]}
  x_max: {type: outflow, sponge: D}        # lets sound and eddies out
  y_min: slip
  y_max: slip
  z_min: slip                              # a road: {type: wall, velocity: [U, 0, 0]}
  z_max: slip

bodies:
  - {name: model, shape: sphere, center: [0, 0, 0], radius: D / 2}
  # Or an STL, OBJ, PLY or VTP file, which is scaled, then turned, then moved:
  # - {name: model, mesh: model.stl, unit: mm, rotate: {axis: [0, 0, 1], degrees: 0}, translate: [0, 0, 0]}

run:
  until: 20 * D / U        # seconds. A wake that sheds needs 200 D / U or more
  # confidence: {bodies.model.cd: 1%}      # or stop once the mean is this sure

output:
  # every: D / U           # seconds between snapshots and pictures; by default the final state only
  fields: [velocity, pressure, q_criterion]   # open fields.pvd and bodies/model.vtp in ParaView
  images:
    - {name: speed, field: velocity, slice: {z: 0}}
    - {name: vorticity, field: vorticity, component: z, slice: {z: 0}}
