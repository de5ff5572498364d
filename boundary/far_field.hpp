// A face beyond which lies an undisturbed stream U. Anti-bounce-back prescribes the flux of momentum through
// it, and that flux is what the fluid outside would give. With n the inward normal, w = (u - U).n, and m a
// running mean of w that each link remembers:
//
//   pressure     p = -c (w - m)                                  lets sound out, as in absorbing_outlet.hpp
//                    + (max(U.n, 0)^2 - max(U.n + m, 0)^2) / 2   gives what enters the stream's total head
//                    - s m                                       is the viscous drag of the fluid outside
//   shear flux   (max(u.n, 0) + s) (U - u) along the face        gives what enters the stream's momentum
//
// So a steady flow that leaves or passes along the face meets the stream's pressure, and is free to spread.
// The shear flux also takes a share of the cell's own stress. That share acts as a viscosity within the face,
// without which ripples grow where a nearly inviscid flow leaves.
#pragma once

#include "boundary/pressure.hpp"

namespace ostro {

inline constexpr double far_field_stress_share = 0.25;

/// The stream is the link's amplitude times three signals in a row.
template <Lattice L, class Reader, class Real = typename Reader::Real>
OSTRO_INLINE Real meet_far_field(const LinkContext<L, Reader>& at, const Surface& surface,
                                 const LinkTerms& terms, const double* signals, BoundaryMemory memory) {
  using Vector = Triple<Real>;
  const Vector c{Real(at.c.x), Real(at.c.y), Real(at.c.z)};
  const Vector n{Real(surface.normal.x), Real(surface.normal.y), Real(surface.normal.z)};
  const PortCell<Real> own = read_port_cell<L>(at.f, at.cell, n, c - n);
  const Vector u = own.velocity;
  const auto component = [&](int axis)
                             OSTRO_LAMBDA { return Real(terms.amplitude * signals[terms.signal + axis]); };
  const Vector stream{component(0), component(1), component(2)};

  const Real inward = dot(u, n), stream_inward = dot(stream, n), friction = Real(surface.friction);
  const double mean = memory.recall(1, 0), wave = (inward - stream_inward) - mean;
  memory.after[1] = mean + surface.relaxation * signals[surface.absorption_signal] * wave;
  const Real free = larger(stream_inward, Real(0)), entering = larger(stream_inward + Real(mean), Real(0));
  const Real density = Real(1.5) * (free - entering) * (free + entering) - Real(3) * friction * Real(mean) -
                       Real(wave) / (Real(sound_speed) - stream_inward);
  const Real shear = (larger(inward, Real(0)) + friction) * dot(c - n, stream - u) +
                     Real(far_field_stress_share) * own.shear;
  const Real even = density + Real(4.5) * dot(c, u) * dot(c, u) - Real(1.5) * dot(u, u) + Real(9) * shear;

  // The link's flux is damped as in pressure.hpp.
  Real flux = Real(2) * (Real(weight_of<L>(at.c)) * even - at.outgoing);
  flux -= Real(port_damping) * (flux - Real(memory.recall(0, flux)));
  memory.after[0] = flux;
  return at.outgoing + flux;
}

}  // namespace ostro
