# Ahmed's car with a slant of 25 degrees, in a tunnel of which it covers 4 %. Experiments give a drag coefficient of
# 0.285 to 0.299. A uniform grid of 8 mm is too coarse for that, so the check is only that it lies under 0.40.
description: Ahmed's body on a uniform grid
parameters:
  U: 40 m/s
  dx: 8 mm

domain: {origin: [-1.44, -0.96, 0], size: [4.8, 1.92, 1.44], spacing: dx}
fluid: {viscosity: 1.5e-5, density: 1.2}
boundaries:
  x_min: {type: velocity, velocity: [U, 0, 0]}
  x_max: {type: outflow, sponge: 0.6}
  y_min: slip
  y_max: slip
  z_min: wall
  z_max: slip
bodies:
  - {name: car, mesh: ahmed25.stl, unit: mm}

run: {until: 0.2}
statistics: {from: 0.12}
output: {slice: {y: 0}}
checkpoint: false

expect:
  - {quantity: bodies.car.statistics.cd.mean, value: 0.34, tolerance: 0.06, source: "between Ahmed et al. 1984 and 0.40"}
