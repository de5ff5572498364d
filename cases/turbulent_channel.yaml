# Turbulence between two walls, driven by a constant force, with no model. The half-height and the friction velocity
# are both 1, so velocities come out in wall units and a second is one turnover of the largest eddies.
description: Turbulent channel at Re_tau 180
parameters:
  Re_tau: 178.12
  N: 48            # cells to the half-height
  length: 6
  span: 3
  bulk_margin: 4%
  rms_margin: 8%
  stress_margin: 5%

domain:
  origin: [0, -1, 0]
  size: [length, 2, span]
  spacing: 1 / N
fluid: {viscosity: 1 / Re_tau}
reference: {velocity: 15.7, length: 1}
numerics: {collision: cumulant, les: none, lattice_velocity: 0.1}

boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: periodic, z_max: periodic}
forcing: {acceleration: [1, 0, 0]}

initial:  # A law of the wall, and eddies strong enough to turn turbulent within two turnovers.
  velocity:
    - 2.5 * ln(1 + 0.4 * Re_tau * (1 - abs(y))) + 7.8 * (1 - exp(-(Re_tau * (1 - abs(y)) / 15)^1.5))
    - 0
    - 0
  perturbation: {amplitude: 3, length: 0.6}

run: {until: 24}
statistics:
  from: 10
  every: 0.05
  profiles: [{name: wall_normal, along: y}]

output:
  history: {every: 0.25}
  fields: [velocity, mean_velocity, q_criterion]
checkpoint: false

# The flow starts near its bulk velocity and leaves it only slowly, so the wall stress is the sharper check. It is what the
# force puts in, 1, less what the flow gains; and the last bulk velocity less the mean one is the gain in half the time.
expect:
  - {quantity: "1 - 2 * (flow.mean_velocity[0] - profiles.wall_normal.bulk_velocity[0]) / (time - averages.from)",
     value: 1, tolerance: stress_margin, source: "the wall stress of Moser, Kim and Mansour 1999"}
  - {quantity: "profiles.wall_normal.bulk_velocity[0]", value: 15.68, tolerance: bulk_margin,
     source: "Moser, Kim and Mansour 1999"}
  - {quantity: "profiles.wall_normal.peak_rms_velocity[0]", value: 2.658, tolerance: rms_margin,
     source: "Moser, Kim and Mansour 1999"}
