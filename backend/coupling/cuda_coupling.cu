// The GPU's loops for the coupling's kernels.
#include "backend/coupling/coupling_tasks.hpp"
#include "backend/cuda/field_loops.cuh"
#include "built_types.hpp"

namespace ostro {
namespace cuda {

template <class Real>
struct CopyExcess {
  CoupledCells cells;
  Temperatures temperatures;
  Real* excess;

  OSTRO_INLINE void operator()(Int3 cell) const {
    if (cells.is_fluid(cell))
      excess[cells.layout.place_of(cell)] =
          Real(temperatures.values[cells.scalar_place(cell)] - temperatures.subtracted());
  }
};

template <Lattice L, class Precision>
class GpuCoupling final : public CouplingKernels {
  using Real = typename Precision::Real;

 public:
  explicit GpuCoupling(Gpu& gpu) : loops_(gpu) {}

  void read_velocity(const VelocityJob& job) override {
    loops_.for_each(job.cells.owned, ReadVelocity<L, Precision>{job});
  }

  void copy_excess(const CoupledCells& cells, Temperatures temperatures, const Buoyancy& to) override {
    loops_.for_each(cells.owned, CopyExcess<Real>{cells, temperatures, to.excess_at<Real>(0)});
  }

  void borrow_excess(Items<Borrower> borrowers, Temperatures lent, const Buoyancy& to) override {
    loops_.for_each(CellBox{{}, {borrowers.count, 1, 1}},
                    BorrowExcess<Real>{borrowers.first, lent, to.excess_at<Real>(0)});
  }

 private:
  FieldLoops loops_;
};

}  // namespace cuda

std::unique_ptr<CouplingKernels> make_gpu_coupling_kernels(Device& device, const GhostKind& kind) {
  std::unique_ptr<CouplingKernels> made;
  BuiltStorages::for_each([&]<class Storage>() {
    using L = typename Storage::L;
    using Precision = typename Storage::Precision;
    if (is_of_kind<L, Precision>(kind))
      made = std::make_unique<cuda::GpuCoupling<L, Precision>>(static_cast<cuda::Gpu&>(device));
  });
  return made;
}

}  // namespace ostro
