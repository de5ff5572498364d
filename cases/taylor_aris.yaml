# Laminar flow in a pipe spreads a tracer along it as if the diffusivity were 1 + Pe^2 / 48 times as great, with Pe on the radius
# and the mean speed. A long wave of it therefore fades at that diffusivity times the square of its wave number.
description: Taylor-Aris dispersion in a pipe
parameters:
  R: 1 mm
  Pe: 20
  Sc: 2
  N: 16            # cells to a diameter
  L: 128 * R       # the wavelength
  diffusivity: 1.0e-5
  U: Pe * diffusivity / R
  side: 2 * R * (1 + 2 / N)
  wave: 2 * pi / L
  margin: 3%

domain: {origin: [0, -side / 2, -side / 2], size: [L, side, side], spacing: 2 * R / N}
fluid: {viscosity: Sc * diffusivity}
species: [{name: tracer, diffusivity: diffusivity, initial: 1 + cos(wave * x)}]
forcing: {bulk_velocity: [U, 0, 0]}

boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies: [{name: pipe, shape: cylinder, from: [0, 0, 0], to: [L, 0, 0], radius: R, inside: fluid}]

run: {until: 1 / (diffusivity * (1 + Pe^2 / 48) * wave^2)}

expect:
  - {quantity: -ln((species.tracer.max - species.tracer.min) / 2) / (diffusivity * wave^2 * time), value: 1 + Pe^2 / 48,
     tolerance: margin, source: "Taylor 1953, Aris 1956"}
  - {quantity: species.tracer.mean, value: 1, tolerance: 0.1%, source: conservation of mass}
