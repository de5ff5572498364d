# A car in a tunnel on 104 million cells, with the wall model, LES and its forces at every step, for timing.
parameters: {dx: 5 mm}
domain: {origin: [-1.44, -0.96, 0], size: [4.8, 1.92, 1.4], spacing: dx}
fluid: {viscosity: 1.5e-5, density: 1.2}
boundaries:
  x_min: {type: velocity, velocity: [40, 0, 0]}
  x_max: {type: outflow, sponge: 0.6}
  y_min: slip
  y_max: slip
  z_min: wall
  z_max: slip
bodies: [{name: car, mesh: ../cases/ahmed25.stl, unit: mm}]
initial: {velocity: [40, 0, 0]}
run: {steps: 960}
output: {fields: [], surfaces: false, report: false}
checkpoint: false
