// The transport's kernels on a GPU. A block takes a tile of plain cells, a layer at a time, and the cache
// serves their neighbours.
#include "backend/transport/gpu_loops.cuh"
#include "backend/transport/kernels.hpp"

namespace ostro {
namespace cuda {
namespace {

constexpr unsigned tile_threads = PlainTile::width * PlainTile::height;

struct TileJob {
  PlainCells cells;
  TransportJob job;
  PlainGrid grid;
  EddyModel model;
};

template <class Cell>
OSTRO_DEVICE void for_each_plain_cell(const TileJob& at, const Cell& cell) {
  const PlainTile tile = at.cells.tiles[blockIdx.x];
  const unsigned x = threadIdx.x % PlainTile::width, y = threadIdx.x / PlainTile::width;
  if (x >= tile.cells || y >= tile.rows) return;
  Place place = tile.first + y * at.cells.box.row_step + x;
#pragma unroll 1
  for (int layer = 0; layer < tile.layers; ++layer, place += at.cells.box.layer_step) {
    if (at.job.mesh.roles[place] == PlaceRole::plain_fluid) cell(place);
  }
}

template <int dimensions, bool has_eddies, bool is_first>
__global__ void __launch_bounds__(tile_threads, 4) plain_step_kernel(const __grid_constant__ TileJob at) {
  for_each_plain_cell(
      at, [&](Place place) { step_plain_cell<dimensions, has_eddies, is_first>(at.job, at.grid, place); });
}

template <int dimensions>
__global__ void __launch_bounds__(tile_threads) plain_eddy_kernel(const __grid_constant__ TileJob at) {
  for_each_plain_cell(at, [&](Place place) {
    FindPlainEddies{at.job.carrier, at.model}.run<dimensions>(at.cells.box, place);
  });
}

constexpr unsigned near_blocks = 2048;

template <class Task>
__global__ void __launch_bounds__(loop_threads) near_volume_kernel(const __grid_constant__ Task task) {
  const std::int64_t items = task.job.items();
  for (std::int64_t item = blockIdx.x * loop_threads + threadIdx.x; item < items;
       item += near_blocks * loop_threads)
    task.job.visit(std::uint32_t(item), task);
}

class GpuTransport final : public TransportKernels {
 public:
  explicit GpuTransport(Device& device) : gpu_(static_cast<Gpu&>(device)) {}

  void for_each(std::size_t count, const TransportTask& task) override {
    std::visit([&](const auto& own) { cuda::for_each(gpu_, std::int64_t(count), own); }, task);
  }

  void for_each_near(const NearTask& task) override {
    const auto launch_near = [&]<class Task>(const Task& own) {
      gpu_.launch(reinterpret_cast<const void*>(near_volume_kernel<Task>), {near_blocks, loop_threads}, &own);
    };
    std::visit(launch_near, task);
  }

  void add_up(std::size_t count, const TransportSum& task, FixedSum* totals) override {
    std::visit([&](const auto& own) { cuda::add_up(gpu_, std::int64_t(count), own, totals); }, task);
  }

  void step(const PlainCells& cells, const TransportJob& job) override {
    for_kind_of_step(job, [&]<int dimensions, bool has_eddies, bool is_first>() {
      launch(plain_step_kernel<dimensions, has_eddies, is_first>, cells, job, {});
    });
  }

  void find_eddies(const PlainCells& cells, const TransportJob& job, const EddyModel& model) override {
    launch(job.mesh.dimensions == 2 ? plain_eddy_kernel<2> : plain_eddy_kernel<3>, cells, job, model);
  }

 private:
  void launch(void (*kernel)(TileJob), const PlainCells& cells, const TransportJob& job,
              const EddyModel& model) {
    if (cells.tile_count == 0) return;
    const TileJob at{cells, job, PlainGrid(cells.box, job.carrier.duration), model};
    gpu_.launch(reinterpret_cast<const void*>(kernel), {unsigned(cells.tile_count), tile_threads}, &at);
  }

  Gpu& gpu_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<TransportKernels> make_gpu_transport_kernels(Device& device) {
  return std::make_unique<cuda::GpuTransport>(device);
}

}  // namespace ostro
