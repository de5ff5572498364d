# Developed turbulent flow in an endless pipe, at a fixed flow rate. With `oblique: 1` the pipe runs along the box's
# diagonal, and so along no axis or plane of the grid.
description: Turbulent pipe at Re 100,000, oblique to the grid
parameters:
  D: 0.1 m
  Re: 1.0e+5
  roughness: 0     # of sand grains, over the diameter
  N: 32            # cells to a diameter
  oblique: 1
  nu: 1.0e-6
  U: Re * nu / D
  length: 5 * D
  side: 1.25 * D
  along: sqrt(length^2 + 2 * (oblique * side)^2)
  # Colebrook's equation for 1 / sqrt(f), by three rounds of iteration.
  first: -2 * log10(roughness / 3.7 + 2.51 * 7 / Re)
  second: -2 * log10(roughness / 3.7 + 2.51 * first / Re)
  third: -2 * log10(roughness / 3.7 + 2.51 * second / Re)
  margin: 12%

domain: {origin: [0, -side / 2, -side / 2], size: [length, side, side], spacing: D / N}
fluid: {viscosity: nu, density: 1000}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}
bodies:
  - name: pipe
    shape: cylinder
    from: [0, 0, 0]
    to: [length, oblique * side, oblique * side]
    radius: D / 2
    inside: fluid
    roughness: roughness * D
forcing: {bulk_velocity: [U * length / along, U * oblique * side / along, U * oblique * side / along]}

run: {until: 90 * D / U}
statistics: {from: 40 * D / U}
checkpoint: false

expect:
  - {quantity: 2 * D * flow.statistics.driving_acceleration.mean / U^2, value: 1 / third^2, tolerance: margin,
     source: Colebrook 1939}
