# A closed box with a sliding lid and a body, for timing. `--set bodies=null` leaves the empty cavity.
parameters: {NX: 512, NY: NX}
domain: {size: [NX, NY, NY], spacing: 1}
fluid: {viscosity: 0.03}
reference: {velocity: 0.05, length: 10}
numerics: {collision: bgk, time_step: 1}
boundaries:
  x_min: wall
  x_max: wall
  y_min: wall
  y_max: {type: wall, velocity: [0.05, 0, 0]}
  z_min: wall
  z_max: wall
bodies: [{name: ball, shape: sphere, center: [NX / 3, NY / 2, NY / 2], radius: NY / 8}]
initial: {velocity: [0.004, 0.003, 0.002]}  # Zeros would flatter the memory.
run: {steps: 480}
output: {fields: [], surfaces: false}
checkpoint: false
