// A port that holds the pressure, at any angle: anti-bounce-back (Ginzburg, Verhaeghe and d'Humieres 2008,
// Commun. Comput. Phys. 3, 427), with the terms that let a developed flow through undisturbed. With n the
// normal, u the cell's velocity and s the gain of u_n toward the link's far end, across the port,
//
//   f_i + f*_back = 2 w (rho_b + 9/2 (c.u)(c.v) - 3/2 u.v) + 6 w (tau - 1/2) (c.n) s,     v = u + s n
//
// The first s is taken at the cell, and the second half-way along the link. That is exact for a magic
// number of 0, and any other adds its own multiple of the second derivative of u_n^2. Fluid that enters
// brings no momentum along the port, which is what keeps an inflow stable.
//
// A cell's own shear stress gives s, but for tau near 1, where the collision erases it. There s comes from
// the neighbours' velocities, which would be unstable at a larger tau.
#pragma once

#include "boundary/absorbing_outlet.hpp"
#include "boundary/velocity.hpp"
#include "core/moments.hpp"

namespace ostro {

template <class Real>
struct PortCell {
  Triple<Real> velocity;
  Real shear = 0;  ///< The viscous stress after the collision, between the normal and a direction across it.
};

template <Lattice L, class Reader, class Real>
OSTRO_INLINE PortCell<Real> read_port_cell(const Reader& reader, Int3 cell, Triple<Real> normal,
                                           Triple<Real> across) {
  Populations<L, Real> f;
  reader.read(cell, f);
  const Moments<Real> m = moments_of<L>(f);
  const Real n[3] = {normal.x, normal.y, normal.z}, t[3] = {across.x, across.y, across.z};
  Real flux = -inner<L>(m.velocity, n) * inner<L>(m.velocity, t);
  for_each_pair<L>([&]<int i, int back>() OSTRO_LAMBDA {
    flux = fused(project<L, i>(n) * project<L, i>(t), f[i] + f[back], flux);
  });
  return {{m.velocity[0], m.velocity[1], m.velocity[2]}, flux};
}

/// `tau` is that of the cell's shear stress.
template <Lattice L, class Reader, class Real>
OSTRO_INLINE Real hold_density(const LinkContext<L, Reader>& at, const Surface& surface, Donors donors,
                               Real density, Real tau, const double* signals, BoundaryMemory memory) {
  using Vector = Triple<Real>;
  const Vector c{Real(at.c.x), Real(at.c.y), Real(at.c.z)};
  const Vector n{Real(surface.normal.x), Real(surface.normal.y), Real(surface.normal.z)};
  const Vector across = c - dot(c, n) * n;

  // One loop for the cell and its donors keeps the kernels small.
  PortCell<Real> own;
  Real speed_gain = 0, shear_gain = 0;
  for (int k = 0; k < 3; ++k) {
    const Real weight = Real(k == 1 ? donors.first_weight : donors.second_weight) / Donors::weight_unit;
    if (k > 0 && weight == 0) break;
    const Int3 step = velocity_of<L>(k == 0 ? 0 : k == 1 ? donors.first : donors.second);
    const PortCell<Real> read = read_port_cell<L>(at.f, at.f.layout.neighbour(at.cell, step), n, across);
    if (k == 0) own = read;
    speed_gain += weight * dot(read.velocity - own.velocity, n);
    shear_gain += weight * (read.shear - own.shear);
  }
  const bool has_stress = tau < Real(0.85) || tau > Real(1.1);
  const Real per_stress = has_stress ? Real(3) / (tau - Real(1)) : Real(0);
  const Real gain = has_stress ? per_stress * own.shear : speed_gain;
  const Real half_way_gain = fused(Real(0.5) * per_stress, shear_gain, gain);

  const Real inward = dot(own.velocity, n);
  const Vector u = inward > 0 ? inward * n : own.velocity, v = u + gain * n;
  if (surface.relaxation > 0) density += outgoing_wave_density(-inward, surface, signals, memory);
  const Real curvature = Real(2) * (gain * gain + inward * per_stress * shear_gain);
  const Real even = density + Real(4.5) * dot(c, u) * dot(c, v) - Real(1.5) * dot(u, v) +
                    Real(3) * (tau - Real(0.5)) * dot(c, n) * half_way_gain +
                    Real(surface.magic) * (Real(4.5) * dot(c, n) * dot(c, n) - Real(1.5)) * curvature;

  // The link's flux is damped as in velocity.hpp, since anti-bounce-back itself damps nothing.
  Real flux = Real(2) * (Real(weight_of<L>(at.c)) * even - at.outgoing);
  flux -= Real(port_damping) * (flux - Real(memory.recall(0, flux)));
  memory.after[0] = flux;
  return at.outgoing + flux;
}

}  // namespace ostro
