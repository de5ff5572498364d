# Drag on a CAD part: a 10 mm ball, read from an STL file, in a stream of water. The wake is steady.
# 46 million cells, 7 GB: a case for a GPU. The ball covers 0.8 % of the tunnel's section.
# The file comes from: tools/make_stl.py sphere cases/sphere.stl --radius 5 --fineness 20
description: Sphere at Re 100, from an STL file
parameters:
  D: 10 mm
  U: 10 mm/s
  N: 32            # cells to a diameter
  width: 10 * D
  upstream: 5 * D
  downstream: 9 * D
  margin: 3%

domain:
  origin: [-upstream, -width / 2, -width / 2]
  size: [upstream + downstream, width, width]
  spacing: D / N
fluid: {viscosity: 1 cSt, density: 1000}
reference: {velocity: U, length: D, area: pi * D^2 / 4}
numerics: {lattice_velocity: 0.08}

boundaries:
  x_min: {type: velocity, velocity: [U, 0, 0]}
  x_max: {type: outflow, sponge: D}
  y_min: slip
  y_max: slip
  z_min: slip
  z_max: slip

bodies:
  - {name: ball, mesh: sphere.stl, unit: mm}

initial: {velocity: [U, 0, 0]}
run: {until: 45 * D / U}
statistics: {from: 35 * D / U}   # the mean takes out what is left of the start's sound

output:
  slice: {z: 0}

expect:
  - {quantity: bodies.ball.statistics.cd.mean, value: 1.087, tolerance: margin, source: "Clift, Grace and Weber 1978"}
