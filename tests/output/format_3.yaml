# format_3/ holds what this case wrote in the third format of the checkpoint. Every later version must read it.
domain: {size: [0.12, 0.08], spacing: 0.01}
fluid: {viscosity: 1e-5}
reference: {velocity: 0.03, length: 0.04}
boundaries:
  x_min: {type: velocity, velocity: [0.03, 0]}
  x_max: {type: pressure, pressure: 0}
  y_min: slip
  y_max: slip
bodies: [{name: rod, shape: circle, center: [0.05, 0.038], radius: 0.02}]
statistics: {from: 0.05, every_steps: 5, profiles: [{name: across, along: y}]}
run: {steps: 31}
output: {fields: [], surfaces: false, report: false}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
expect: [{quantity: bodies.rod.cd, at: 0.1, value: 0, tolerance: 1000}]
