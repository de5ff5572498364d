# One flow, seen from two frames, in two endless channels. In the lower one a rod is towed through still water. In the
# upper one the rod rests, with a sharp wall, while the water and the walls stream past it. The drags must be equal.
# The channels do not connect, so the warning of a sealed pocket is expected.
description: A towed cylinder against the same at rest in a stream
parameters:
  D: 10 mm
  U: 10 mm/s
  Re: 20
  N: 20            # cells to a diameter; an even number
  length: 6 * D
  width: 3 * D     # of a channel
  wall: D / 2
  margin: 1%

domain: {origin: [0, -width - wall], size: [length, 2 * (width + wall)], spacing: D / N}
fluid: {viscosity: U * D / Re, density: 1000}

boundaries:
  x_min: periodic
  x_max: periodic
  y_min: wall
  y_max: {type: wall, velocity: [U, 0]}
bodies:
  - {name: towed, shape: circle, center: [length / 2, -wall - width / 2], radius: D / 2,
     motion: {velocity: [-U, 0], ramp: 0}}
  - {name: resting, shape: circle, center: [length / 2, wall + width / 2], radius: D / 2}
  - {name: bank, shape: box, min: [0, -wall], max: [length, 0]}
  - {name: belt, shape: box, min: [0, 0], max: [length, wall], velocity: [U, 0]}

initial: {velocity: ["y > 0 ? U : 0", 0]}
run: {until: 80 * D / U}
statistics: {from: 72 * D / U}

expect:
  - {quantity: "bodies.towed.statistics.force.mean[0] / bodies.resting.statistics.force.mean[0]", value: 1,
     tolerance: margin, source: Galilean invariance}
