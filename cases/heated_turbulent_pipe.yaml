# Developed turbulent flow in an endless pipe cools toward the temperature of its wall. With `oblique: 1` the pipe runs along the
# box's diagonal.
description: Heat transfer in a turbulent pipe at Re 100,000, oblique to the grid
parameters:
  D: 0.1 m
  Re: 1.0e+5
  Pr: 0.71
  N: 32            # cells to a diameter
  oblique: 1
  nu: 1.5e-5
  k: 1.2 * 1005 * nu / Pr
  U: Re * nu / D
  length: 5 * D
  side: 1.25 * D
  along: sqrt(length^2 + 2 * (oblique * side)^2)
  f: (0.79 * ln(Re) - 1.64)^(-2)   # Petukhov's friction factor
  margin: 15%

domain: {origin: [0, -side / 2, -side / 2], size: [length, side, side], spacing: D / N}
fluid: {viscosity: nu, density: 1.2, conductivity: k, specific_heat: 1005}
heat: {initial: 310}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}
bodies:
  - {name: pipe, shape: cylinder, from: [0, 0, 0], to: [length, oblique * side, oblique * side], radius: D / 2,
     inside: fluid, temperature: 300}
forcing: {bulk_velocity: [U * length / along, U * oblique * side / along, U * oblique * side / along]}

run: {until: 70 * D / U}
statistics: {from: 40 * D / U}
checkpoint: false

expect:
  - {quantity: bodies.pipe.statistics.nusselt.mean,
     value: f / 8 * (Re - 1000) * Pr / (1 + 12.7 * sqrt(f / 8) * (Pr^(2 / 3) - 1)), tolerance: margin, source: Gnielinski 1976}
