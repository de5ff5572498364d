# Turbulence between two modelled wall faces, at a fixed flow rate. The half-height and the bulk velocity are both 1.
description: Channel at Re_tau 5,200, with a wall model
parameters:
  Re_tau: 5186     # or 1000 or 2000
  N: 32            # cells across
  U_plus: "Re_tau < 1500 ? 19.990 : Re_tau < 3500 ? 21.796 : 24.104"   # the DNS's bulk velocity, which sets the viscosity
  margin: 12%

domain: {origin: [0, -1, 0], size: [8, 2, 3], spacing: 2 / N}
fluid: {viscosity: 1 / (U_plus * Re_tau)}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: periodic, z_max: periodic}
forcing: {bulk_velocity: [1, 0, 0]}

run: {until: 170}
statistics:
  from: 80
  profiles: [{name: wall_normal, along: y}]
checkpoint: false

# The force on a half-height of fluid is the wall's stress.
expect:
  - {quantity: flow.statistics.driving_acceleration.mean, value: 1 / U_plus^2, tolerance: margin, source: Lee and Moser 2015}
