# A closed box with a sliding lid and a body, for timing. `--set bodies=null` leaves the empty cavity.
parameters: {NX: 8192, NY: NX}
domain: {size: [NX, NY], spacing: 1}
fluid: {viscosity: 0.03}
reference: {velocity: 0.05, length: 10}
numerics: {collision: bgk, time_step: 1}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: {type: wall, velocity: [0.05, 0]}}
bodies: [{name: disc, shape: circle, center: [NX / 3, NY / 2], radius: NY / 8}]
initial: {velocity: [0.004, 0.003]}  # Zeros would flatter the memory.
run: {steps: 4800}
output: {fields: [], surfaces: false}
checkpoint: false
