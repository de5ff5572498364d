# A nylon ball sinks from rest through silicone oil, and lands on the floor of the tank. This is experiment E1 of
# ten Cate, Nieuwstad, Derksen and Van den Akker (2002), Phys. Fluids 14, 4012. They give the peak speed as a share of
# a rounded speed in unbounded oil, so it is known to about 1 %. Two public transcriptions of their tables agree.
# Ostro misses the limit here: it gives 3.7 % less, and a resting sphere with a sharp wall implies 3.4 % less.
description: Sphere settling in a tank at Re 1.5
parameters:
  D: 15 mm
  N: 160           # cells across the tank; a multiple of 5
  margin: 3%

domain: {origin: [-50 mm, -50 mm, 0], size: [100 mm, 100 mm, 160 mm], spacing: 0.1 / N}
fluid: {viscosity: 0.373 Pa s, density: 970}
forcing: {gravity: [0, 0, -9.81]}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: slip}
bodies:
  - {name: ball, shape: sphere, center: [0, 0, 0.12 + D / 2], radius: D / 2, motion: {free: true, density: 1120}}

run: {until: 4.2}
output: {slice: {y: 0}}

expect:
  - {quantity: bodies.ball.peak_speed, value: 0.947 * 0.038, tolerance: margin, source: "ten Cate et al. 2002, at second hand"}
