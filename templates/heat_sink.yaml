# yaml-language-server: $schema=ostro.schema.json
# Air cools a chip through a finned block of aluminium, in a duct with insulated walls.
# The answer is bodies.chip.temperature.max in summary.json. flow.pressure_drop is what the fan must give.
description: Temperature of a chip under a heat sink

parameters:
  P: 0.5 W         # the chip's power
  U: 0.3 m/s       # the air's speed ahead of the sink
  air: 25 degC
  fin: 1 mm        # the thickness of a fin, and of the chip
  L: 16 mm         # the sink's length along the stream
  H: 10 mm         # the top of the fins
  dx: 0.5 mm       # the cell. Six between two fins give a first look; a result takes twelve or more

domain: {origin: [-6 * fin, 0, -8 * fin], size: [L + 20 * fin, H + 2 * fin, 16 * fin], spacing: dx}
fluid: air                               # a preset brings its conductivity and specific heat
heat: {initial: air}                     # this switches heat on
# forcing: {gravity: [0, -9.81, 0]}      # adds buoyancy, which matters in slower air
reference: {length: L}                   # for the Reynolds number

boundaries:
  x_min: {type: velocity, velocity: [U, 0, 0], temperature: air}
  x_max: pressure
  y_min: wall      # a wall is insulated, unless it has a temperature or a heat_flux
  y_max: wall
  z_min: wall
  z_max: wall

bodies:            # A body with a material conducts. Where two overlap, the later has the place
  - {name: base, shape: box, min: [0, 0, -6.5 * fin], max: [L, 2 * fin, 6.5 * fin], material: aluminium}
  - {name: fin1, shape: box, min: [0, 2 * fin, -6.5 * fin], max: [L, H, -5.5 * fin], material: aluminium}
  - {name: fin2, shape: box, min: [0, 2 * fin, -2.5 * fin], max: [L, H, -1.5 * fin], material: aluminium}
  - {name: fin3, shape: box, min: [0, 2 * fin, 1.5 * fin], max: [L, H, 2.5 * fin], material: aluminium}
  - {name: fin4, shape: box, min: [0, 2 * fin, 5.5 * fin], max: [L, H, 6.5 * fin], material: aluminium}
  - {name: chip, shape: box, min: [L / 2 - 3 * fin, 0, -3 * fin], max: [L / 2 + 3 * fin, fin, 3 * fin], power: P,
     material: silicon}
  # Or an STL, OBJ, PLY or VTP file of the whole sink:
  # - {name: sink, mesh: sink.stl, unit: mm, material: {conductivity: 200, density: 2700, specific_heat: 900}}

run:
  until: 80 * L / U
  # Or sooner, once this is known so well. The run then skips the metal's slow warming
  confidence: {bodies.chip.thermal_resistance: 0.5%}

output:
  fields: [velocity, pressure, temperature]   # open fields.pvd and bodies/*.vtp in ParaView
  images:
    - {name: speed, field: velocity, slice: {y: H / 2}}
    - {name: temperature, field: temperature, slice: {y: H / 2}}
