# yaml-language-server: $schema=ostro.schema.json
# Flow inside a body: a flow rate goes in at one end, and the other end is held at 0 Pa.
# The answer is boundaries.in.pressure in summary.json; bodies/pipe.vtp has the wall shear stress.
description: Pressure drop in a pipe or vessel

parameters:
  D: 4 mm          # the bore
  L: 40 mm         # the length
  Q: 10 mL/min     # the flow rate
  nu: 1.0e-6       # water at 20 C, m^2/s
  rho: 998         # kg/m^3
  N: 12            # cells across the bore. 12 gives a first look; a result takes 32 or more
  gap: 2 * D / N   # between the pipe and the faces of the box
  settling: D^2 / (4 * nu)   # seconds that a laminar flow takes to develop

domain:            # a box around the pipe. Where most of it is solid, only the fluid is stored
  origin: [-gap, -D / 2 - gap, -D / 2 - gap]
  size: [L + 2 * gap, D + 2 * gap, D + 2 * gap]
  spacing: D / N

fluid: {viscosity: nu, density: rho}

boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}

bodies:            # `inside: fluid` makes all that lies outside the shape solid
  - {name: pipe, shape: cylinder, from: [0, 0, 0], to: [L, 0, 0], radius: D / 2, inside: fluid}
  # Or an STL, OBJ, PLY or VTP file of the bore, with flat ends:
  # - {name: pipe, mesh: pipe.stl, unit: mm, inside: fluid}

openings:          # discs on the pipe's ends. Each normal points into the fluid
  - name: in
    center: [0, 0, 0]
    normal: [1, 0, 0]
    radius: D / 2
    type: flow_rate
    flow_rate: Q
    profile: parabolic       # developed flow; or uniform
    # scale: pulse.csv       # a factor in time: a table of t and factor, or a formula of t
  - {name: out, center: [L, 0, 0], normal: [-1, 0, 0], radius: D / 2, type: pressure, pressure: 0}

run:
  until: 5 * settling
  steady: 1.0e-3   # or sooner, once the flow is within this share of its steady state

output:
  fields: [velocity, pressure]   # open fields.pvd in ParaView
  images:
    - {name: speed, field: velocity, slice: {z: 0}}
    - {name: pressure, field: pressure, slice: {z: 0}}

# A straight pipe can be held against theory. The run exits with 1 if it misses:
# expect:
#   - {quantity: boundaries.in.pressure, value: 128 * rho * nu * Q * L / (pi * D^4), tolerance: 5%, source: Hagen-Poiseuille}
