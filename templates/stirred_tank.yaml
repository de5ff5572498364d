# yaml-language-server: $schema=ostro.schema.json
# A Rushton turbine stirs a tank with four baffles. Once the flow has built up, a dose of dye is added near the top.
# The answers in summary.json are bodies.stirrer.statistics.power.mean and species.dye.mixing_time.
description: Power and mixing time of a stirred tank

parameters:
  T: 300 mm        # the tank's diameter
  H: T             # the liquid's depth
  D: T / 3         # the stirrer's diameter
  C: T / 3         # its height over the bottom
  thick: 0.03 * D  # of its blades and its disc
  speed: 200 rpm
  turn: 2 * pi / speed
  N: 60            # cells across the tank
  dx: T / N

domain:            # a box round the tank, whose top is the liquid's surface
  origin: [-T / 2 - 2 * dx, -T / 2 - 2 * dx, H - (ceil(H / dx) + 1) * dx]
  size: [T + 4 * dx, T + 4 * dx, (ceil(H / dx) + 1) * dx]
  spacing: dx
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: slip}
fluid: water       # or {viscosity: 50 cP, density: 1200}

bodies:
  - name: stirrer
    parts:         # or, in their place: mesh: stirrer.stl, and unit: mm
      - {shape: cylinder, from: [0, 0, 0], to: [0, 0, H], radius: 0.06 * D}                           # the shaft
      - {shape: cylinder, from: [0, 0, -thick / 2], to: [0, 0, thick / 2], radius: 3 * D / 8}         # the disc
      - {shape: box, min: [D / 4, -thick / 2, -D / 10], max: [D / 2, thick / 2, D / 10], copies: 6}   # the blades
    translate: [0, 0, C]
    center: [0, 0, C]                    # a point on the axis
    motion: {spin: [0, 0, speed], ramp: turn}
  - {name: tank, shape: cylinder, from: [0, 0, 0], to: [0, 0, 1.1 * H], radius: T / 2, inside: fluid}
  - name: baffles
    parts: [{shape: box, min: [0.4 * T, -T / 200, -dx], max: [T / 2 + dx, T / 200, 1.1 * H], copies: 4}]

species:
  - name: dye      # the dose is a ball, and its mean over the tank is about 1
    diffusivity: 1.0e-9
    initial: "(x - T / 4)^2 + y^2 + (z - 0.85 * H)^2 < (T / 10)^2 ? 187.5 * H / T : 0"
    release: 15 * turn

run:
  until: 200 * turn
  mixed: true      # or sooner, once the dye's standard deviation is 5 % of its mean

output:
  fields: [velocity, pressure, mean_velocity, dye]   # open fields.pvd and the bodies in ParaView
  images:
    - {name: speed, field: velocity, slice: {z: C + D / 20}}
    - {name: mean_speed, field: mean_velocity, slice: {y: 0}}
    - {name: dye, field: dye, slice: {y: 0}, range: [0, 2], every: 5 * turn}
