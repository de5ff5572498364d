# A periodic cube, for timing.
parameters: {N: 512}
domain: {size: [N, N, N], spacing: 1}
fluid: {viscosity: 0.03}
reference: {velocity: 0.05, length: 10}
numerics: {collision: bgk, time_step: 1}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}
initial: {velocity: [0.03 * sin(2 * pi * y / N), 0.02 * sin(2 * pi * z / N), 0.01 * sin(2 * pi * x / N)]}
run: {steps: 480}
output: {fields: []}
checkpoint: false
