#include "solver/measure/bulk_meter.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/wall_volume.hpp"

namespace ostro {
namespace {

std::vector<ExtraVolume> volumes_over_modelled_walls(const Level& level) {
  std::vector<ExtraVolume> extras;
  if (!has_wall_model(level.flow())) return extras;
  for (const WallSliver& sliver : wall_slivers(level.geometry())) {
    if (sliver.volume == 0 || !has_wall_model(level.flow(), level.flow().bodies[sliver.link.body])) continue;
    if (extras.empty() || extras.back().cell != sliver.link.cell) extras.push_back({sliver.link.cell});
    extras.back().volume += sliver.volume;
  }
  return extras;
}

}  // namespace

BulkMeter::BulkMeter(const Level& level, FlowReader& reader)
    : level_(level),
      reader_(reader),
      beyond_cells_(volumes_beyond_cells(level.domain(), level.flow().bodies, level.geometry())),
      volume_(double(level.fluid_cells()) - std::accumulate(beyond_cells_.begin(), beyond_cells_.end(), 0.0)),
      host_extras_(volumes_over_modelled_walls(level)),
      extras_(level.device(), host_extras_) {}

double BulkMeter::mean_speed(Vec3 direction) {
  const auto first_from = [&](int y, int z) {
    const auto row = [](const ExtraVolume& extra) { return std::pair(extra.cell.z, extra.cell.y); };
    return std::ranges::lower_bound(host_extras_, std::pair(z, y), {}, row) - host_extras_.begin();
  };
  ExactSum own;
  reader_.pieces().for_each_piece(
      reader_.flow(), {level_.share()}, 0, [&](const Patch& piece, const CellBox&) {
        const CellBox& box = piece.box;
        const std::int64_t first = first_from(box.begin.y, box.begin.z),
                           end = first_from(box.end.y, box.end.z - 1);
        own.add(reader_.grid().kernels->sum(
            box, SumStream{piece, direction, extras_.data() + first, end - first}));
      });
  double sum = reader_.split().total(own);
  const Case& flow = level_.flow();
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    if (const Body& body = flow.bodies[number]; !has_wall_model(flow, body))
      sum -= beyond_cells_[number] * dot(body.velocity, direction) / level_.units().velocity();
  }
  return sum / volume_;
}

}  // namespace ostro
