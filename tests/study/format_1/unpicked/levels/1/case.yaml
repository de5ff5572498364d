format: 1
name: unpicked
domain:
  size: [0.008, 0.004]
  cells: [8, 4]
fluid:
  viscosity: 1e-6
boundaries:
  x_min: {type: velocity, velocity: [0.003, 0]}
  x_max: {type: pressure}
  y_min: {type: wall}
  y_max: {type: wall}
run:
  until: 0.5
output:
  fields: []
  report: false
  history: {every: 0.25}
reference:
  length: 0.004
  velocity: 0.003
numerics:
  time_step: 0.016666666666666666
