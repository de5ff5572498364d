# A case of format 1 that uses nearly every key. It must load in every later version.
format: 1
name: every key
description: "Text stays text: <b>&, \"quoted\"\nand on two lines"
parameters: {U: 2*half, half: 0.5, L: 200 cm, angle: 90 deg}
domain: {size: [L, 1, 1], origin: [0, -0.5, -0.5], cells: [40, 20, 20]}
fluid: {viscosity: 0.01, density: 1000}
reference: {velocity: U, length: 0.2, area: 0.03, drag_direction: [0, 2, 0], lift_direction: [0, 0, 1]}
numerics: {lattice: D3Q19, collision: bgk, precision: fp64, les: none, magic: 1/4, time_step: 2 ms}
boundaries:
  x_min: {type: velocity, velocity: ["U*(1-4*y^2)", 0, 0], ramp: 1, scale: "1+0.1*sin(t)"}
  x_max: {type: outflow, pressure: 100 mmHg, sponge: 0.3}
  y_min: slip
  y_max: {type: wall, velocity: [U, 0, 0]}
  z_min: periodic
  z_max: periodic
bodies:
  - {name: ball, shape: sphere, center: [0.5, 0, 0], radius: 0.1, spin: [0, 0, 60 rpm]}
  - {name: step, shape: box, min: [1, -0.5, -0.5], max: [1.2, -0.3, 0.5], velocity: [0, 0, 1]}
  - {name: rod, shape: cylinder, from: [0, 0, 0], to: [2, 0, 0], radius: 0.45, inside: fluid}
  - name: wedge
    shape: polygon
    points: [[0, 0], [100, 0], [0, 50]]
    unit: mm
    scale: 2
    rotate: {axis: [0, 0, 1], degrees: -angle}
    translate: [1.5, 0, 0]
openings:
  - {name: in, center: [1, 0.45, 0], normal: [0, -3, 0], radius: 0.1, type: flow_rate, flow_rate: 60 L/min, profile: parabolic}
initial: {velocity: [U, 0, "0.1*sin(pi*x)"], pressure: 100 mmHg, from: earlier}
forcing: {acceleration: [0, 0, "cos(t)"]}
run: {until: 1 min, steady: 1.0e-6}
statistics: {from: 30}
probes:
  - {name: pair, points: [[0.1, 0, 0], [2, 0.5, 0.5]], every_steps: 1}
  - {name: line, from: [0, 0, 0], to: [2, 0, 0], count: 5, every: 1}
  - {name: fast, points: [[1, 0, 0]], every: 0.01}
output:
  every: 10
  fields: [velocity]
  stride: 2
  surfaces: false
  history: {every_steps: 100}
  views:
    - {name: middle, slice: {z: 0}, every_steps: 50}
    - {name: near, box: {min: [0.3, -0.2, -9], max: [0.8, 0.2, 9]}, stride: [1, 1, 4]}
checkpoint: {every_minutes: 2 h}
execution: {backend: cpu, threads: 2, blocks: [2, 1, 1], steps_per_pass: auto, storage: sparse}
expect:
  - {quantity: bodies.ball.cd, value: 1.1, tolerance: 3%, source: A paper}
  - {quantity: "flow.max_speed/U", value: 0, tolerance: 0.5}
