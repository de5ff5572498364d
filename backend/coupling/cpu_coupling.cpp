// The CPU's loops for the coupling's kernels.
#include <algorithm>
#include <stdexcept>

#include "backend/coupling/coupling_tasks.hpp"
#include "backend/cpu/field_loops.hpp"
#include "built_targets.hpp"
#include "built_types.hpp"

namespace ostro {

std::unique_ptr<CouplingKernels> make_gpu_coupling_kernels(Device& device, const GhostKind& kind);

namespace cpu {
namespace {

template <class Real>
class CpuCoupling final : public CouplingKernels {
 public:
  CpuCoupling(int threads, VelocityRow read_row) : threads_(threads), read_row_(read_row) {}

  void read_velocity(const VelocityJob& job) override {
    share_out_rows(job.cells.owned, [&](int y, int z) { read_row_(job, y, z); });
  }

  void copy_excess(const CoupledCells& cells, Temperatures temperatures, const Buoyancy& to) override {
    const double zero = temperatures.subtracted();
    share_out_rows(cells.owned, [&](int y, int z) {
      for_each_fluid_run(cells, y, z, [&](Int3 first, int count) {
        const double* from = temperatures.values + cells.scalar_place(first);
        Real* excess = to.excess_at<Real>(cells.layout.place_of(first));
        for (int x = 0; x < count; ++x) excess[x] = Real(from[x] - zero);
      });
    });
  }

  void borrow_excess(Items<Borrower> borrowers, Temperatures lent, const Buoyancy& to) override {
    FieldLoops(threads_).for_each({{}, {borrowers.count, 1, 1}},
                                  BorrowExcess<Real>{borrowers.first, lent, to.excess_at<Real>(0)});
  }

 private:
  /// A thread must have enough to do to pay for its barrier.
  template <class Work>
  void share_out_rows(const CellBox& box, const Work& work) const {
    const Int3 size = box.extents();
    const auto threads = int(std::clamp<std::int64_t>(volume(size) / 8192, 1, threads_));
#pragma omp parallel for num_threads(threads) schedule(static) if (threads > 1)
    for (int row = 0; row < size.y * size.z; ++row)
      work(box.begin.y + row % size.y, box.begin.z + row / size.y);
  }

  int threads_;
  VelocityRow read_row_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<CouplingKernels> make_coupling_kernels(Device& device, const GhostKind& kind) {
#ifdef OSTRO_COUPLING_ON_CUDA
  if (device.backend() == "cuda") return make_gpu_coupling_kernels(device, kind);
#endif
  std::unique_ptr<CouplingKernels> made;
  for (const cpu::BuiltTarget& target : cpu::built_targets) {
    int storage = 0;
    BuiltStorages::for_each([&]<class Storage>() {
      using Precision = typename Storage::Precision;
      if (target.name == device.target() && is_of_kind<typename Storage::L, Precision>(kind))
        made = std::make_unique<cpu::CpuCoupling<typename Precision::Real>>(device.threads(),
                                                                            target.velocity_row(storage));
      ++storage;
    });
  }
  if (!made) throw std::logic_error("a build has coupling kernels for all that it can step");
  return made;
}

}  // namespace ostro
