# yaml-language-server: $schema=ostro.schema.json
# A weak force pushes creeping flow along x through a sample that repeats in every direction.
# The answer is flow.permeability in summary.json, in m^2; a darcy is 9.87e-13 m^2.
description: Permeability of a porous sample

parameters:
  voxel: 5 um      # a voxel's side
  nx: 40           # the sample's voxels along each axis
  ny: 40
  nz: 40
  L: nx * voxel

domain: {size: [nx * voxel, ny * voxel, nz * voxel], spacing: voxel}   # spacing: voxel / 2 resolves narrow pores better
fluid: {viscosity: 1.0e-6, density: 998}   # the permeability does not depend on them
numerics: {tau: 1}                         # nor, with the default collision, on this

# The opposite sides of a scan do not match, which narrows the pores there. Mirror it along x first,
# or drive it by pressure: x_min: {type: pressure, pressure: 0.1}, x_max: pressure, walls elsewhere, no forcing.
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: periodic, z_max: periodic}

bodies:
  # A segmented image fills the domain. `solid` is the value of its solid voxels:
  # - {name: rock, voxels: scan.raw, cells: [nx, ny, nz], solid: 1}
  # - {name: rock, voxels: scan.tif, solid: 255}
  # - {name: rock, voxels: grey_scan.tif, threshold: auto}
  # Until you have one, two grains stand in for it:
  - {name: corner, shape: sphere, center: [0, 0, 0], radius: 0.38 * L}
  - {name: middle, shape: sphere, center: [L / 2, L / 2, L / 2], radius: 0.38 * L}

forcing: {acceleration: [1, 0, 0]}         # m/s^2. Lower it if `ostro check` shows Re above 1

run:
  steps: 50000
  steady: 1.0e-4   # or sooner, once the flow is within this share of its steady state

output:
  fields: [velocity, pressure]             # open fields.pvd in ParaView
  images:
    - {name: speed, field: velocity}
