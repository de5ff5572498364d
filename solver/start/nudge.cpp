#include "solver/start/nudge.hpp"

#include "core/precision.hpp"
#include "setup/picks/nudge.hpp"

namespace ostro {
namespace {

/// This happens once and on few cells, so the host does the arithmetic.
template <class Precision>
void add_eddy(const Level& level, const Eddy& eddy, const CellBox& box) {
  using Stored = typename Precision::Stored;
  const LatticeTable& lattice = level.boundaries().lattice();
  FieldKernels& kernels = *level.machine().fields;
  const CellGrid cells{box.begin, box.extents()};
  const DeviceArray<Stored> staged(level.device(), volume(box.extents()) * lattice.velocities.size());
  for (const FieldView& block : level.views()) kernels.save(block, cells, staged.data());
  std::vector<Stored> values = staged.to_host();
  auto value = values.begin();
  for_each_cell(box, [&](Int3 cell) {
    const Vec3 velocity = eddy.velocity_at(cell);
    for (std::size_t i = 0; i < lattice.velocities.size(); ++i, ++value) {
      const double gain = 3 * lattice.weights[i] * dot(to_real(lattice.velocities[i]), velocity);
      *value = Precision::encode(Precision::decode(*value) + typename Precision::Real(gain));
    }
  });
  staged.upload(values);
  for (const FieldView& block : level.views()) kernels.load(block, cells, staged.data());
  level.device().wait();
}

}  // namespace

Nudge::Nudge(const Level& level) : step_(nudge_step(level.flow(), level.scaling())) {}

void Nudge::apply_if_due(const Level& level) const {
  if (level.step() != step_) return;
  for (const Eddy& eddy : nudge_eddies(level.flow(), level.scaling(), level.geometry())) {
    const CellBox box = common_cells(eddy.cells(level.domain()), level.share());
    if (holds_no_cell(box)) continue;
    Precisions::for_each([&]<class Precision>() {
      if (level.flow().numerics.precision == Precision::name) add_eddy<Precision>(level, eddy, box);
    });
  }
  level.refresh_halos();
}

}  // namespace ostro
