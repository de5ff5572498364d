# A cube of air with a hot and a cold side, for timing flow with temperature and buoyancy. The Rayleigh number is 1e8.
parameters: {N: 384, Ra: 1.0e8, Pr: 0.71}
domain: {size: [1, 1, 1], spacing: 1 / N}
fluid: {viscosity: sqrt(Pr / Ra), density: 1, conductivity: 1 / sqrt(Pr * Ra), specific_heat: 1, expansion: 0.01}
heat: {initial: 300.5 - x}
forcing: {gravity: [0, 0, -100]}
numerics: {collision: trt, precision: fp32, les: none}
boundaries:
  x_min: {type: wall, temperature: 300.5}
  x_max: {type: wall, temperature: 299.5}
  y_min: wall
  y_max: wall
  z_min: wall
  z_max: wall
initial: {velocity: [0.004, 0.003, 0.002]}  # Zeros would flatter the memory.
run: {steps: 960}
output: {fields: [], surfaces: false}
checkpoint: false
