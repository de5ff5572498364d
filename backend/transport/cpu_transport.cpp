// The transport's kernels on a CPU.
#include "backend/transport/cpu_loops.hpp"
#include "backend/transport/kernels.hpp"
#include "backend/transport/plain_rows.hpp"

namespace ostro {

std::unique_ptr<TransportKernels> make_gpu_transport_kernels(Device& device);

namespace {

cpu::PlainRowKernels plain_rows_for([[maybe_unused]] const Device& device) {
#ifdef OSTRO_TRANSPORT_ON_AVX2
  if (device.target() != "portable") return cpu::avx2_plain_rows();
#endif
  return cpu::portable_plain_rows();
}

class CpuTransport final : public TransportKernels {
 public:
  explicit CpuTransport(Device& device) : device_(device), rows_(plain_rows_for(device)) {}

  void for_each(std::size_t count, const TransportTask& task) override {
    std::visit([&](const auto& own) { cpu::for_each(device_, std::int64_t(count), own); }, task);
  }

  // The nodes and the tiles are shared out apart, since few of the nodes have any work.
  void for_each_near(const NearTask& task) override {
    const auto visit_all = [&](const auto& own) {
      const std::uint32_t nodes = own.job.mesh.fluid_nodes;
      for (const auto& part : {std::pair<std::uint32_t, std::int64_t>{0, nodes}, {nodes, own.job.items()}})
        cpu::for_each(device_, part.second - part.first,
                      [&](std::uint32_t item) { own.job.visit(part.first + item, own); });
    };
    std::visit(visit_all, task);
  }

  void add_up(std::size_t count, const TransportSum& task, FixedSum* totals) override {
    std::visit([&](const auto& own) { cpu::add_up(device_, std::int64_t(count), own, totals); }, task);
  }

  void step(const PlainCells& cells, const TransportJob& job) override {
    share_rows(cells, [&](std::span<const PlainTile> rows) { rows_.step(job, cells.box, rows); });
  }

  void find_eddies(const PlainCells& cells, const TransportJob& job, const EddyModel& model) override {
    share_rows(cells, [&](std::span<const PlainTile> rows) {
      rows_.find_eddies({job.carrier, model}, cells.box, rows);
    });
  }

 private:
  template <class Work>
  void share_rows(const PlainCells& cells, const Work& work) const {
    const std::int64_t least_rows = 1 + 8192 * cells.tile_count / (cells.cell_count + 1);
    cpu::share_out(device_, cells.tile_count, least_rows, [&](std::int64_t begin, std::int64_t end) {
      work({cells.tiles + begin, cells.tiles + end});
    });
  }

  Device& device_;
  cpu::PlainRowKernels rows_;
};

}  // namespace

std::unique_ptr<TransportKernels> make_transport_kernels(Device& device) {
#ifdef OSTRO_TRANSPORT_ON_CUDA
  if (device.backend() == "cuda") return make_gpu_transport_kernels(device);
#endif
  return std::make_unique<CpuTransport>(device);
}

}  // namespace ostro
