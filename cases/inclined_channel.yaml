# Turbulence between two modelled walls that cross the grid at an angle, at a fixed flow rate. The half-height and the
# bulk velocity are both 1. The walls are the two sides of one slab, which repeats across the periodic faces.
# Set `rise` and `run` to 0 and 4, 1 and 4, 2 and 4, or 3 and 3 for 0, 14, 27 or 45 degrees.
description: Channel at Re_tau 5,200, inclined to the grid
parameters:
  Re_tau: 5186     # or 1000 or 2000
  N: 32            # cells across
  rise: 1
  run: 4
  U_plus: "Re_tau < 1500 ? 19.990 : Re_tau < 3500 ? 21.796 : 24.104"   # the DNS's bulk velocity, which sets the viscosity
  dx: 2 / N
  slope: rise / run
  stretch: sqrt(1 + slope^2)
  period: 4 * dx * ceil((N + 3) * stretch / 4)
  length: run * period
  low: 0.3 * dx
  high: low + period - 2 * stretch
  margin: 12%

domain: {size: [length, period, 3], spacing: dx}
fluid: {viscosity: 1 / (U_plus * Re_tau)}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}
bodies:
  - name: walls
    shape: polygon
    points: [[0, low], [length, low + rise * period], [length, high + rise * period], [0, high]]
forcing: {bulk_velocity: [1 / stretch, slope / stretch, 0]}

run: {until: 170}
statistics: {from: 80}
checkpoint: false

# The force on a half-height of fluid is the wall's stress.
expect:
  - {quantity: flow.statistics.driving_acceleration.mean, value: 1 / U_plus^2, tolerance: margin, source: Lee and Moser 2015}
