# yaml-language-server: $schema=ostro.schema.json
# The quickest first run: a square box whose lid slides, and drives a vortex.
# Any value may be a formula of the parameters, and --set changes any key: --set parameters.Re=1000
description: A lid-driven cavity in 2D

parameters:
  Re: 400          # the Reynolds number, U L / viscosity
  L: 1 m           # the box's side
  U: 1 m/s         # the lid's speed
  N: 128           # cells along a side; keep Re / N under about 10

domain: {size: [L, L], cells: [N, N]}     # a third component, and z faces below, make it 3D
fluid: {viscosity: U * L / Re}            # kinematic, m^2/s
reference: {velocity: U, length: L}

boundaries:
  x_min: wall
  x_max: wall
  y_min: wall
  y_max: {type: wall, velocity: [U, 0]}

run:
  until: 100 * L / U   # seconds
  steady: 1.0e-3       # or sooner, once the flow is within this share of its steady state

probes:                # probes/<name>.csv: velocity and pressure along the two centre lines
  - {name: vertical, from: [L / 2, 0], to: [L / 2, L], count: 33}
  - {name: horizontal, from: [0, L / 2], to: [L, L / 2], count: 33}

output:
  # every: 1           # seconds between snapshots and pictures; by default the final state only
  fields: [velocity, pressure, vorticity, stream_function]   # open fields.pvd in ParaView
  images:
    - {name: speed, field: velocity}
    - {name: stream_function, field: stream_function}
