#include "solver/physics/driver.hpp"

#include <algorithm>

#include "boundary/interpolated_wall.hpp"
#include "setup/estimate/hydrostatics.hpp"

namespace ostro {

void Driver::read(const BoundaryView& boundary, Signals& signals, const Hydrostatics& still) {
  value.release_signals();
  VectorExpression components;
  std::ranges::copy(boundary.value, components.begin());
  double offset = 0;
  if (kind->holds_pressure()) {
    components[0] = without_hydrostatic(components[0], boundary.center, still);
    offset = still.pressure_level;
  }
  value = BoundaryValue(signals, std::move(components), *boundary.waveform, offset);
  if (inlet) inlet->fit(value);
  if (inlet && eddies) eddies->fit(*inlet, value);
}

SignalTerm Driver::term(const Crossing& link, Vec3 position, const LatticeTable& lattice,
                        const Units& units) {
  if (eddies) return eddies->term(link);
  if (stream) return stream->term(position, value);
  if (inlet) return inlet->term(value, link);
  if (kind->holds_pressure()) return value.term(position, {3 / units.stress(), 0, 0}, 0);
  if (kind->prescribed != Prescribed::velocity) return {};
  const Vec3 factor =
      wall_momentum_factor(lattice.weights[link.direction], lattice.velocities[link.direction]);
  return value.term(position, factor / units.velocity(), link.direction);
}

}  // namespace ostro
