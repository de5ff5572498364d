// The CPU's loops for the moving bodies' kernels.
#include <stdexcept>

#include "backend/motion/face_tasks.hpp"
#include "backend/transport/cpu_loops.hpp"
#include "built_types.hpp"

namespace ostro {

std::unique_ptr<MotionKernels> make_gpu_motion_kernels(Device& device, const GhostKind& kind);

namespace cpu {
namespace {

/// A thread must have so many markers, or tiles, to pay for its barrier.
constexpr int markers_for_a_thread = 128, tiles_for_a_thread = 32;

template <int dimensions>
void weigh_points(const Device& device, const MotionJob& job) {
  const WeighPoint<dimensions> task{job};
  // Markers cost far more than the other items, so each kind is shared out.
  for (const auto& [first, count] :
       {std::pair<std::int64_t, std::int64_t>{0, job.markers}, {job.markers, task.count() - job.markers}}) {
    share_out(device, count, markers_for_a_thread, [&, offset = first](std::int64_t begin, std::int64_t end) {
      for (std::int64_t item = begin; item < end; ++item) task(std::uint32_t(offset + item));
    });
  }
}

template <Lattice L, class Precision>
class CpuMotion final : public MotionKernels {
 public:
  explicit CpuMotion(const Device& device) : device_(device) {}

  void weigh(const MotionJob& job) override {
    weigh_points<L::dimensions>(device_, job);
    if (const MoveCoveredFace<L, Precision> task{job}; task.is_needed()) go_through_tiles(task);
  }
  void predict(const MotionJob& job) override { pull_markers({job, true}); }
  void pull(const MotionJob& job) override { pull_markers({job, false}); }

  void apply(const MotionJob& job) override { go_through_tiles(ApplyToCell<L, Precision>{job}); }

 private:
  template <class Task>
  void go_through_tiles(const Task& task) const {
    const MotionJob& job = task.job;
    share_out(device_, *job.tiles.listed, tiles_for_a_thread, [&](std::int64_t begin, std::int64_t end) {
      LoadTally tally{job.loads};
      for (std::int64_t item = begin; item < end; ++item) {
        const std::uint32_t tile = job.tiles.list[item];
        const int owner = job.tiles.owners[tile];
        if (Task::frees_tiles) job.tiles.owners[tile] = BodyTiles::no_owner;
        const Int3 first = job.tiles.first_cell(tile, L::dimensions);
        if (!task.wants_tile(first)) continue;
        for_each_cell({first, first + BodyTiles::extents(L::dimensions)},
                      [&](Int3 cell) { task(cell, owner, tally); });
      }
      tally.hand_in();
    });
  }

  void pull_markers(const PullMarker<L, Precision>& task) const {
    share_out(device_, task.job.markers, markers_for_a_thread, [&](std::int64_t begin, std::int64_t end) {
      LoadTally tally{task.job.loads};
      for (std::int64_t item = begin; item < end; ++item) task(std::uint32_t(item), tally);
      tally.hand_in();
    });
  }

  const Device& device_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<MotionKernels> make_motion_kernels(Device& device, const GhostKind& kind) {
#ifdef OSTRO_MOTION_ON_CUDA
  if (device.backend() == "cuda") return make_gpu_motion_kernels(device, kind);
#endif
  std::unique_ptr<MotionKernels> made;
  BuiltStorages::for_each([&]<class Storage>() {
    using L = typename Storage::L;
    using Precision = typename Storage::Precision;
    if (is_of_kind<L, Precision>(kind)) made = std::make_unique<cpu::CpuMotion<L, Precision>>(device);
  });
  if (!made) throw std::logic_error("a build can move bodies in all that it can step");
  return made;
}

}  // namespace ostro
