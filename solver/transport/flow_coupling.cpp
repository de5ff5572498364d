#include "solver/transport/flow_coupling.hpp"

#include "solver/transport/borrowed_excess.hpp"

namespace ostro {

struct FlowCoupling::Parts {
  Hierarchy& levels;
  const TransportMesh& mesh;
  std::unique_ptr<CouplingKernels> kernels;
  std::vector<BorrowedExcess> borrowed;  ///< It has one for each level, or none without buoyancy.

  [[nodiscard]] CoupledCells cells_of(int level, std::size_t block) const {
    const FieldView view = levels[level].blocks()[block].view();
    return {view.layout, view.origin, view.owned, view.solid, mesh.boxes[level]};
  }
};

FlowCoupling::FlowCoupling(Hierarchy& levels, const TransportMesh& mesh) {
  const Numerics& numerics = levels.flow().numerics;
  const Machine& machine = levels.coarsest().machine();
  parts_ = std::make_unique<Parts>(
      Parts{levels, mesh,
            make_coupling_kernels(*machine.device,
                                  {numerics.lattice, numerics.precision, machine.stores_moments})});
  for (int number = 0; number < levels.size() && levels[number].fluid().is_buoyant(); ++number)
    parts_->borrowed.emplace_back(levels[number], mesh.boxes[number]);
}

FlowCoupling::~FlowCoupling() = default;

// The row of the last step may belong to an earlier batch, so a given force is taken from the next step's
// row.
void FlowCoupling::read_velocity(const PassInBatch& next, float* velocity, std::size_t stride) const {
  for (int number = 0; number < parts_->levels.size(); ++number) {
    const Level& level = parts_->levels[number];
    const int source = number == 0 ? next.source : level.current_buffer();
    for (std::size_t block = 0; block < level.blocks().size(); ++block) {
      parts_->kernels->read_velocity({level.pass_over(block, {}, source, next.row * level.plan().substeps()),
                                      parts_->cells_of(number, block), velocity, stride});
    }
  }
}

void FlowCoupling::set_buoyancy(const double* temperature, const double* rise) const {
  for (int number = 0; number < int(parts_->borrowed.size()); ++number) {
    const Level& level = parts_->levels[number];
    for (std::size_t block = 0; block < level.blocks().size(); ++block)
      parts_->kernels->copy_excess(parts_->cells_of(number, block), {temperature, rise},
                                   level.fluid().buoyancy(int(block)));
    parts_->borrowed[number].set(*parts_->kernels, {temperature, rise});
  }
}

}  // namespace ostro
