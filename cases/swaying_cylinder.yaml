# A rod on a spring is free to move across a stream, without a damper. The vortices that it sheds set it swaying.
# Shiels, Leonard and Roshko (2001), J. Fluids Struct. 15, 3, count its mass in rho D^2 / 2 and its stiffness in
# rho U^2 / 2, both for a metre of span. Their values come from one public transcription.
description: Cylinder swaying in its own wake at Re 100
parameters:
  D: 10 mm
  U: 10 mm/s
  rho: 1000
  N: 32            # of the finest cells to a diameter
  dx: D / N
  width: 48 * D
  margin: 5%

domain: {origin: [-width / 2, -width / 2], size: [width, width], spacing: 16 * dx}
fluid: {viscosity: U * D / 100, density: rho}

boundaries:
  x_min: &stream {type: far_field, velocity: [U, 0]}
  x_max: *stream
  y_min: *stream
  y_max: *stream
bodies:
  - {name: rod, shape: circle, center: [0, 0], radius: D / 2,
     motion: {free: [y], mass: 5 * rho * D^2 / 2, stiffness: 4.74 * rho * U^2 / 2}}
refine:
  - {min: [-D, -1.5 * D], max: [1.5 * D, 1.5 * D], spacing: dx}
  - {min: [-D, -2 * D], max: [4 * D, 2 * D], spacing: 2 * dx}
  - {min: [-D, -3 * D], max: [10 * D, 3 * D], spacing: 4 * dx}

run: {until: 150 * D / U}
statistics: {from: 110 * D / U}

expect:
  - {quantity: "bodies.rod.statistics.position.amplitude[1] / D", value: 0.46, tolerance: margin,
     source: &paper "Shiels et al. 2001, at second hand"}
  - {quantity: "bodies.rod.statistics.position.frequency[1] * D / U", value: 0.156, tolerance: margin, source: *paper}
  - {quantity: bodies.rod.statistics.cd.mean, value: 1.7, tolerance: margin, source: *paper}
