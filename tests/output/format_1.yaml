# format_1/ holds what this case wrote in the first format of each file. Every later version must read it.
domain: {size: [0.16, 0.1], spacing: 0.01}
fluid: {viscosity: 1e-3}
reference: {velocity: 0.03, length: 0.04}
numerics: {time_step: 0.01}
boundaries:
  x_min: {type: velocity, velocity: [0.03, 0]}
  x_max: {type: outflow, sponge: 0.03}
  y_min: slip
  y_max: slip
bodies: [{name: rod, shape: circle, center: [0.06, 0.048], radius: 0.02}]
probes: [{name: wake, points: [[0.12, 0.05]]}]
run: {steps: 61, steady: 1e-4}
output: {fields: [], surfaces: false}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
