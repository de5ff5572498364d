# Water through a smooth elbow with a bend radius of two diameters, between legs of five and eight diameters.
# The loss is that of the pipe's whole length, the bend's own, and that of a uniform inflow's developing.
description: Pressure drop of an elbow at Re 50,000
parameters:
  D: 50 mm
  Re: 50000
  N: 32            # cells to a diameter; a multiple of 4
  nu: 1.0e-6
  rho: 998
  U: Re * nu / D
  loss: 0.0209 * (13 + pi) + 0.15 + 0.07
  margin: 20%

domain: {origin: [-D / 4, -3 * D / 4, -3 * D / 4], size: [8 * D, 11 * D, 1.5 * D], spacing: D / N}
fluid: {viscosity: nu, density: rho}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies:
  - {name: pipe, mesh: elbow.stl, unit: mm, inside: fluid}
openings:
  - {name: in, center: [0, 0, 0], normal: [1, 0, 0], radius: D / 2, type: flow_rate, flow_rate: pi * D^2 / 4 * U}
  - {name: out, center: [7 * D, 10 * D, 0], normal: [0, -1, 0], radius: D / 2, type: pressure}

run: {until: 70 * D / U}
statistics: {from: 40 * D / U}
checkpoint: false

expect:
  - {quantity: flow.statistics.pressure_drop.mean, value: loss * rho * U^2 / 2, tolerance: margin,
     source: "Colebrook 1939; Idelchik's bend and the entrance's 0.07, both from memory"}
