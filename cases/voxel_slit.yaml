# Permeability of a scan, on the one image whose answer is exact: a slit of width h has k = porosity h^2 / 12.
# slit.raw holds 16 x 32 x 4 bytes, x fastest: 0 in the rows y = 6 to 25, and 1 in the rest.
description: Permeability of a slit, from a voxel image
parameters:
  voxel: 5.0e-6    # m
  h: 20 * voxel
  nu: 1.0e-6

domain: {size: [16 * voxel, 32 * voxel, 4 * voxel], spacing: voxel}
fluid: {viscosity: nu, density: 1000}
numerics:
  precision: fp64
  tau: 1
  # 1/8 makes the sum over cells exact. The default 3/16 makes each cell's velocity exact instead, and their
  # sum then lies above the integral by the share (voxel / h)^2 / 2.
  magic: 1 / 8

boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}
bodies:
  - {name: rock, voxels: slit.raw, cells: [16, 32, 4], solid: 1}
forcing: {acceleration: [1, 0, 0]}

run: {until: 3 * h^2 / nu}

expect:
  - {quantity: flow.porosity, value: 20 / 32, tolerance: 1.0e-12, source: the image}
  - {quantity: flow.permeability, value: 20 / 32 * h^2 / 12, tolerance: 1.0e-7%, source: the cubic law}
