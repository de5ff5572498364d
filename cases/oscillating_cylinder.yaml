# A rod swings to and fro in still water, at Re = U D / nu = 100 and KC = U / (f D) = 5. Morison's equation splits the
# force on it into a drag and an inertia: -rho D cd x' |x'| / 2 - pi rho D^2 ci x'' / 4.
# Duetsch, Durst, Becker and Lienhart (1998), J. Fluid Mech. 360, 249. Their values come from one public transcription,
# whose author's own computation gave 2.091 and 1.460.
description: Cylinder oscillating in still fluid
parameters:
  D: 10 mm
  U: 10 mm/s       # the peak speed
  period: 5 * D / U
  stroke: U * period / (2 * pi)
  N: 40            # of the finest cells to a diameter
  dx: D / N
  width: 32 * D
  margin: 3%

domain: {origin: [-width / 2, -width / 2], size: [width, width], spacing: 8 * dx}
fluid: {viscosity: U * D / 100, density: 1000}

boundaries:
  x_min: &still {type: far_field, velocity: [0, 0]}
  x_max: *still
  y_min: *still
  y_max: *still
bodies:
  - {name: rod, shape: circle, center: [0, 0], radius: D / 2,
     motion: {displacement: [-stroke * sin(2 * pi * t / period), 0], ramp: period}}
refine:
  - {min: [-2 * D, -D], max: [2 * D, D], spacing: dx}
  - {min: [-4 * D, -1.5 * D], max: [4 * D, 1.5 * D], spacing: 2 * dx}

run: {until: 9 * period}
statistics: {from: 6 * period}

expect:
  - {quantity: bodies.rod.morison.cd, value: 2.09, tolerance: margin, source: &paper "Duetsch et al. 1998, at second hand"}
  - {quantity: bodies.rod.morison.ci, value: 1.45, tolerance: margin, source: *paper}
