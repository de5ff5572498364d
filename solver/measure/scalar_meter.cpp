#include "solver/measure/scalar_meter.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {

std::vector<SurfaceReading> gather_in_order(Ranks& ranks, std::span<const SurfaceReading> own) {
  std::vector<SurfaceReading> all = ranks.gather(own);
  std::ranges::stable_sort(all, {}, [](const SurfaceReading& one) {
    return std::tuple(one.boundary, one.level, one.cell.z, one.cell.y, one.cell.x, one.position.z,
                      one.position.y, one.position.x, one.is_wet);
  });
  return all;
}

}  // namespace

ScalarMeter::ScalarMeter(const Hierarchy& levels, FlowReaders& readers, const std::deque<PointMeter>& points,
                         Transport& transport)
    : levels_(levels),
      transport_(transport),
      cells_(levels, readers, transport.mesh()),
      sums_(levels, readers, transport.mesh(), transport.fluid_excess()),
      probes_(levels, transport.mesh(), points),
      averages_(levels, readers, transport.mesh(), cells_) {}

std::vector<ScalarFigures> ScalarMeter::figures() {
  sums_.read_speeds();
  std::vector<ScalarFigures> all(transport_.count());
  for (int scalar = 0; scalar < transport_.count(); ++scalar)
    all[scalar] = sums_.measure(transport_.volume_values(scalar), cells_.is_temperature(scalar));
  return all;
}

std::vector<SurfaceReading> ScalarMeter::surfaces(int scalar) {
  return gather_in_order(levels_.coarsest().ranks(), transport_.surfaces(scalar));
}

std::vector<SurfaceReading> ScalarMeter::conducting_rims() {
  const TransportMesh& mesh = transport_.mesh();
  std::vector<SurfaceReading> rims;
  std::vector<Place> places;
  for (const MeshNode& node : std::span(mesh.nodes).first(mesh.own_nodes).subspan(mesh.fluid_nodes)) {
    rims.push_back({node.filling, node.level, node.cell, false, centroid_of(levels_, mesh, node)});
    places.push_back(node.place);
  }
  std::vector<Place> slots(places.size());
  std::iota(slots.begin(), slots.end(), 0);
  const std::vector<double> values =
      PlacePicker(levels_.coarsest(), places, slots, slots.size()).read(transport_.volume_values(0));
  for (std::size_t k = 0; k < rims.size(); ++k) rims[k].value = values[k];
  return gather_in_order(levels_.coarsest().ranks(), rims);
}

double ScalarMeter::blank_temperature() {
  const Case& flow = levels_.flow();
  if (!flow.heat || (levels_.size() == 1 && std::ranges::all_of(flow.bodies, has_own_temperature))) return 0;
  if (std::exchange(step_of_blank_, levels_.coarsest().step()) != levels_.coarsest().step()) {
    const double mean = sums_.measure(transport_.volume_values(0), false).fluid.mean;
    blank_ = std::isfinite(mean) ? mean : flow.heat->reference;
  }
  return blank_;
}

FieldRecipe ScalarMeter::present_field(int level, int scalar) {
  const Readout readout{.in_solids = cells_.is_temperature(scalar) ? blank_temperature() : 0};
  return {.source = cells_.present(level, scalar, transport_.center_values(scalar)), .readouts = {readout}};
}

FieldRecipe ScalarMeter::mean_field(int level, int scalar) const {
  const Readout readout{.in_solids = cells_.is_temperature(scalar) ? averages_.blank_temperature() : 0};
  return {.source = averages_.source(level, scalar), .readouts = {readout}};
}

FieldRecipe ScalarMeter::temperature_mask(int level) const {
  return {.source = cells_.source(level, 0, nullptr, 1), .readouts = {Readout{}}};
}

void ScalarMeter::add_to_averages(const std::deque<TimeAverages>& of_flow) {
  averages_.add_sample([&](int scalar) { return transport_.center_values(scalar); }, blank_temperature(),
                       of_flow);
}

void ScalarMeter::note_change() {
  step_of_blank_ = -1;
  cells_.forget_held_values();
}

}  // namespace ostro
