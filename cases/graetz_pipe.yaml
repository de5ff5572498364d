# Laminar flow enters a pipe with a warmer wall. The pipe lies along no axis of the grid. Far from the inlet the
# difference from the wall's temperature falls as exp(-4 Nu s / (Pe D)) along it, with Graetz's Nu = 3.657.
# His theory has no conduction along the pipe, which slows that fall a little at this Peclet number.
description: Graetz's problem in a pipe oblique to the grid
parameters:
  D: 5 mm
  L: 8.4 * D
  N: 30            # cells to a diameter; a multiple of 5
  Pe: 60
  Pr: 3
  nu: 1.0e-6
  U: Pe * nu / (Pr * D)
  Q: pi / 4 * D^2 * U
  inlet: 300
  wall: 310
  margin: 2%

domain: {origin: [-0.4 * D, -0.6 * D, -0.6 * D], size: [8 * D, 3.6 * D, 4.8 * D], spacing: D / N}
fluid: {viscosity: nu, density: 1000, conductivity: 4.0e+6 * nu / Pr, specific_heat: 4000}
heat: {initial: wall}

boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies:
  - {name: pipe, shape: cylinder, from: [0, 0, 0], to: &end [6 / 7 * L, 2 / 7 * L, 3 / 7 * L], radius: D / 2,
     inside: fluid, temperature: wall}
openings:
  - {name: in, center: [0, 0, 0], normal: [6, 2, 3], radius: D / 2, type: flow_rate, flow_rate: Q, profile: parabolic,
     temperature: inlet}
  - {name: out, center: *end, normal: [-6, -2, -3], radius: D / 2, type: pressure, pressure: 0}

run: {until: 2 * L / U, steady: 1.0e-3}

probes:  # On the axis, at a half and five sixths of the length.
  - {name: axis, points: [[3 / 7 * L, 1 / 7 * L, 1.5 / 7 * L], [5 / 7 * L, 5 / 21 * L, 2.5 / 7 * L]]}

expect:
  - {quantity: "Pe * D / (4 * L / 3) * ln((wall - probes.axis.temperature[0]) / (wall - probes.axis.temperature[1]))",
     value: 3.65679, tolerance: margin, source: Graetz}
