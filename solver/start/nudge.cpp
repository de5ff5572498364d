#include "solver/start/nudge.hpp"

#include "backend/moments/codecs.hpp"
#include "core/precision.hpp"
#include "setup/picks/nudge.hpp"

namespace ostro {
namespace {

/// This happens once and on few cells, so the host does the arithmetic.
/// `add(values, velocity)` adds a velocity to the stored values of one cell.
template <class Stored, class Add>
void add_eddy(const Level& level, const Eddy& eddy, const CellBox& box, const Add& add) {
  FieldKernels& kernels = *level.machine().fields;
  const CellGrid cells{box.begin, box.extents()};
  const int count = level.machine().values;
  const DeviceArray<Stored> staged(level.device(), volume(box.extents()) * count);
  for (const FieldView& block : level.views()) kernels.save(block, cells, staged.data());
  std::vector<Stored> values = staged.to_host();
  Stored* own = values.data();
  for_each_cell(box, [&](Int3 cell) {
    add(own, eddy.velocity_at(cell));
    own += count;
  });
  staged.upload(values);
  for (const FieldView& block : level.views()) kernels.load(block, cells, staged.data());
  level.device().wait();
}

template <class Precision>
void add_to_populations(const Level& level, const Eddy& eddy, const CellBox& box) {
  using Stored = typename Precision::Stored;
  const LatticeTable& lattice = level.boundaries().lattice();
  add_eddy<Stored>(level, eddy, box, [&](Stored* values, Vec3 velocity) {
    for (std::size_t i = 0; i < lattice.velocities.size(); ++i) {
      const double gain = 3 * lattice.weights[i] * dot(to_real(lattice.velocities[i]), velocity);
      values[i] = Precision::encode(Precision::decode(values[i]) + typename Precision::Real(gain));
    }
  });
}

template <class Codec>
void add_to_moments(const Level& level, const Eddy& eddy, const CellBox& box) {
  using Stored = typename Codec::Stored;
  add_eddy<Stored>(level, eddy, box, [&](Stored* values, Vec3 velocity) {
    for (int axis = 0; axis < level.domain().dimensions; ++axis) {
      const double gain =
          Codec::is_fixed_point ? std::round(velocity[axis] / Moments16::unit<D3Q27>(1)) : velocity[axis];
      values[1 + axis] = Stored(values[1 + axis] + gain);
    }
  });
}

}  // namespace

Nudge::Nudge(const Level& level) : step_(nudge_step(level.flow(), level.scaling())) {}

void Nudge::apply_if_due(const Level& level) const {
  if (level.step() != step_) return;
  for (const Eddy& eddy : nudge_eddies(level.flow(), level.scaling(), level.geometry())) {
    const CellBox box = common_cells(eddy.cells(level.domain()), level.share());
    if (holds_no_cell(box)) continue;
    const std::string& precision = level.flow().numerics.precision;
    if (level.machine().stores_moments) {
      (precision == Moments16::name ? add_to_moments<Moments16> : add_to_moments<Moments32>)(level, eddy,
                                                                                             box);
      continue;
    }
    Precisions::for_each([&]<class Precision>() {
      if (precision == Precision::name) add_to_populations<Precision>(level, eddy, box);
    });
  }
  level.refresh_halos();
}

}  // namespace ostro
