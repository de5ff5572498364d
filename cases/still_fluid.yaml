# Bodies that overlap each other, touch a wall or cross a periodic face are only partly wetted. In still fluid they
# must feel no force all the same, whatever the pressure.
description: Overlapping bodies in still fluid

domain: {size: [0.32, 0.24, 0.16], spacing: 0.01}
fluid: {viscosity: 1.0e-3, density: 1000}
reference: {velocity: 0.1, length: 0.1}

boundaries:
  x_min: periodic
  x_max: periodic
  y_min: wall
  y_max: {type: pressure, pressure: 1 bar}
  z_min: periodic
  z_max: periodic

bodies:
  - {name: block, shape: box, min: [0.06, -0.01, 0.03], max: [0.173, 0.084, 0.125]}
  - {name: ball, shape: sphere, center: [0.18, 0.1, 0.08], radius: 0.047}
  - {name: rod, shape: cylinder, from: [0.19, 0.11, 0.08], to: [0.36, 0.16, 0.1], radius: 0.026}

run: {steps: 200}

expect:
  - {quantity: "abs(bodies.block.force[0]) + abs(bodies.block.force[1]) + abs(bodies.block.force[2])", value: 0,
     tolerance: 1.0e-12, source: fluid at rest}
  - {quantity: "abs(bodies.ball.force[0]) + abs(bodies.ball.force[1]) + abs(bodies.ball.force[2])", value: 0,
     tolerance: 1.0e-12, source: fluid at rest}
  - {quantity: "abs(bodies.rod.force[0]) + abs(bodies.rod.force[1]) + abs(bodies.rod.force[2])", value: 0,
     tolerance: 1.0e-12, source: fluid at rest}
  - {quantity: flow.max_speed, value: 0, tolerance: 1.0e-12, source: fluid at rest}
