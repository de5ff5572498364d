# A body force drives fluid between two plates: u = g y (H - y) / (2 nu).
# TRT with its default magic number of 3/16 gives this parabola to rounding, at any resolution and any tau.
description: Force-driven flow between two plates
parameters:
  H: 0.01          # the gap, m
  nu: 1.0e-4
  g: 0.1           # m/s^2
  N: 16            # cells across the gap
  dx: H / N

domain: {size: [H, H], spacing: dx}
fluid: {viscosity: nu, density: 1000}
numerics: {precision: fp64, tau: 0.8}

boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall}
forcing: {acceleration: [g, 0]}

run: {until: 4 * H^2 / nu}

probes:  # The centres of one column of cells.
  - {name: across, from: [dx / 2, dx / 2], to: [dx / 2, H - dx / 2], count: N}

expect:
  - {quantity: "probes.across.velocity[0][0]", value: g * dx * (2 * H - dx) / (8 * nu), tolerance: 1.0e-8%,
     source: the parabola half a cell from the wall}
  - {quantity: flow.max_speed, value: g * (H^2 - dx^2) / (8 * nu), tolerance: 1.0e-8%,
     source: the parabola half a cell from the middle}
  - {quantity: flow.mass_drift, value: 0, tolerance: 1.0e-13, source: conservation of mass}
