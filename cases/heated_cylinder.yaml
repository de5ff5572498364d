# A warm rod in an unbounded stream of air, with no buoyancy. At Re 40 the wake is steady, and at Re 100 it sheds vortices.
# The reference is the fit of Lange, Durst and Breuer (1998), Int. J. Heat Mass Transfer 41, which holds up to Re 200.
description: Heated cylinder at Re 40 in a tunnel
parameters:
  Re: 40           # or 100
  Pr: 0.71
  D: 10 mm
  nu: 1.5e-5
  k: 1.2 * 1005 * nu / Pr
  dT: 10
  margin: 2%

fluid: {viscosity: nu, density: 1.2, conductivity: k, specific_heat: 1005}
heat: {initial: 300}
tunnel: {velocity: [Re * nu / D, 0]}
bodies: [{name: cylinder, shape: circle, center: [0, 0], radius: D / 2, temperature: 300 + dT}]

expect:
  - {quantity: bodies.cylinder.statistics.nusselt.mean, value: 0.082 * Re^0.5 + 0.734 * Re^(0.05 + 0.226 * Re^0.085),
     tolerance: margin, source: Lange et al. 1998}
