# A sphere in a wind tunnel, with its forces at every step, for timing.
domain: {size: [512, 256, 256], spacing: 1}
fluid: {viscosity: 0.03}
numerics: {collision: bgk, time_step: 1}
boundaries:
  x_min: {type: velocity, velocity: [0.05, 0, 0]}
  x_max: {type: pressure, pressure: 0}
  y_min: wall
  y_max: wall
  z_min: wall
  z_max: wall
bodies: [{name: ball, shape: sphere, center: [170, 128, 128], radius: 24}]
initial: {velocity: [0.05, 0, 0]}
run: {steps: 960}
output: {fields: [], surfaces: false}
checkpoint: false
