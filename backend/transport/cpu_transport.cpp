// The transport's kernels on a CPU. The compiler vectorises a row of plain cells, for each instruction set.
#include "backend/transport/cpu_loops.hpp"
#include "backend/transport/kernels.hpp"

namespace ostro {

std::unique_ptr<TransportKernels> make_gpu_transport_kernels(Device& device);

namespace {

template <class Cell>
OSTRO_INLINE void for_each_cell_of(std::span<const PlainTile> rows, const Cell& cell) {
  for (const PlainTile row : rows) {
    const std::int64_t first = row.first, end = first + row.cells;
#pragma omp simd
    for (std::int64_t place = first; place < end; ++place) cell(place);
  }
}

template <class Cell>
void portable_rows(std::span<const PlainTile> rows, const Cell& given) {
  for_each_cell_of(rows, Cell(given));
}

#if defined(__x86_64__)
template <class Cell>
__attribute__((target("avx2"))) void avx2_rows(std::span<const PlainTile> rows, const Cell& given) {
  for_each_cell_of(rows, Cell(given));
}
#endif

class CpuTransport final : public TransportKernels {
 public:
  explicit CpuTransport(Device& device) : device_(device), has_avx2_(device.target() != "portable") {}

  void for_each(std::size_t count, const TransportTask& task) override {
    std::visit([&](const auto& own) { cpu::for_each(device_, std::int64_t(count), own); }, task);
  }

  void add_up(std::size_t count, const TransportSum& task, FixedSum* totals) override {
    std::visit([&](const auto& own) { cpu::add_up(device_, std::int64_t(count), own, totals); }, task);
  }

  void step(const PlainCells& cells, const TransportJob& job) override {
    const PlainGrid grid(cells.box, job.carrier.duration);
    for_kind_of_step(job, [&]<int dimensions, bool has_eddies, bool is_first>() {
      share_rows(cells, [job, grid](std::int64_t place) OSTRO_LAMBDA {
        step_plain_cell<dimensions, has_eddies, is_first>(job, grid, place);
      });
    });
  }

  void find_eddies(const PlainCells& cells, const TransportJob& job, const EddyModel& model) override {
    const FindPlainEddies task{job.carrier, model};
    const PaddedBox box = cells.box;
    if (job.mesh.dimensions == 2)
      return share_rows(cells, [task, box](std::int64_t place) OSTRO_LAMBDA { task.run<2>(box, place); });
    share_rows(cells, [task, box](std::int64_t place) OSTRO_LAMBDA { task.run<3>(box, place); });
  }

 private:
  template <class Cell>
  void share_rows(const PlainCells& cells, const Cell& cell) const {
    const std::int64_t least_rows = 1 + 8192 * cells.tile_count / (cells.cell_count + 1);
    cpu::share_out(device_, cells.tile_count, least_rows, [&](std::int64_t begin, std::int64_t end) {
      const std::span<const PlainTile> rows(cells.tiles + begin, cells.tiles + end);
#if defined(__x86_64__)
      if (has_avx2_) return avx2_rows(rows, cell);
#endif
      portable_rows(rows, cell);
    });
  }

  Device& device_;
  bool has_avx2_;
};

}  // namespace

std::unique_ptr<TransportKernels> make_transport_kernels(Device& device) {
#ifdef OSTRO_TRANSPORT_ON_CUDA
  if (device.backend() == "cuda") return make_gpu_transport_kernels(device);
#endif
  return std::make_unique<CpuTransport>(device);
}

}  // namespace ostro
