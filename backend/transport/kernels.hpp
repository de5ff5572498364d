// Queues the transport's tasks on a device. loops.hpp says what is done with each.
#pragma once

#include <variant>

#include "backend/device.hpp"
#include "backend/transport/eddy_tasks.hpp"
#include "backend/transport/moving/clearance_tasks.hpp"
#include "backend/transport/moving/wall_tasks.hpp"
#include "backend/transport/reading_tasks.hpp"

namespace ostro {

using TransportTask = std::variant<FindFlow, FindInflow, FindNodeEddies, FindState, PassFace, StepFluidNode,
                                   AddSource, StepSolid, RaiseSolids, ReadFace, FindFastest, ShowValue,
                                   ShowCenter, CopyEntries, ListNearTiles, NarrowFlow, FindWetBuoyancy>;
/// The items of these are the volumes near moving bodies, which the device has counted.
using NearTask = std::variant<MeasureClearance, FillWithFluid, ShareOutVolume, BalanceVolume, KeepVolume,
                              StepNearVolume, ReadMovingWall>;
using TransportSum = std::variant<TallyFaces, SumContent, SumSolidGains>;

/// The plain cells of one level.
struct PlainCells {
  PaddedBox box;
  const PlainTile* tiles = nullptr;
  std::int64_t tile_count = 0, cell_count = 0;
};

class TransportKernels {
 public:
  virtual ~TransportKernels() = default;

  virtual void for_each(std::size_t count, const TransportTask& task) = 0;
  virtual void for_each_near(const NearTask& task) = 0;
  virtual void add_up(std::size_t count, const TransportSum& task, FixedSum* totals) = 0;
  virtual void step(const PlainCells& cells, const TransportJob& job) = 0;
  virtual void find_eddies(const PlainCells& cells, const TransportJob& job, const EddyModel& model) = 0;
};

std::unique_ptr<TransportKernels> make_transport_kernels(Device& device);

}  // namespace ostro
