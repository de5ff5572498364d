#include "solver/transport/carrying_flow.hpp"

#include <map>
#include <stdexcept>

#include "setup/transport/cadence.hpp"

namespace ostro {
namespace {

/// A level's case has only its own openings.
int number_in_whole_case(const Case& whole, const Case& own, std::uint32_t driver) {
  const std::size_t first_opening = own.bodies.size() + own.faces.size();
  if (driver < first_opening) return int(driver);
  const auto found =
      std::ranges::find(whole.openings, own.openings[driver - first_opening].name, &Opening::name);
  return int(first_opening + (found - whole.openings.begin()));
}

}  // namespace

CarryingFlow::CarryingFlow(Hierarchy& levels, const DeviceMesh& mesh)
    : levels_(levels),
      mesh_(mesh),
      coupling_(levels, mesh.host()),
      velocity_(mesh.device(), mesh.host().dimensions * mesh.host().places),
      potential_{{mesh.device(), mesh.host().places}, {mesh.device(), mesh.host().places}},
      excess_(mesh.device(), mesh.host().places),
      flows_(mesh.device(), mesh.host().faces.size()) {
  for (int level = 0; level < levels.size(); ++level) {
    for (std::size_t block = 0; block < levels[level].blocks().size(); ++block)
      inlets_.push_back({level, int(block)});
  }
  if (!levels.flow().numerics.smagorinsky && !has_wall_model(levels.flow())) return;
  eddy_viscosity_ = {mesh.device(), mesh.host().places};
  gather_mixing_lengths();
}

void CarryingFlow::gather_mixing_lengths() {
  std::vector<std::uint8_t> lengths(mesh_.host().places);
  for (int level = 0; level < levels_.size(); ++level) {
    for (const Block& block : levels_[level].blocks()) {
      const MixedLayers& mixed = block.links().mixed;
      if (mixed.lengths.empty()) continue;
      const BlockExtent& extent = block.extent();
      const Place first = extent.layout.place_of(mixed.first * axis_step(mesh_.host().dimensions - 1));
      for_each_cell(extent.owned, [&](Int3 cell) {
        const Place index = extent.layout.place_of(cell - extent.stored.begin) - first;
        if (index < mixed.lengths.size())
          lengths[mesh_.host().boxes[level].place_of(cell)] = mixed.lengths[index];
      });
    }
  }
  mixing_lengths_ = {mesh_.device(), lengths};
}

// The damping is about critical for the longest wave of the potential.
Carrier CarryingFlow::carrier(int buffer, double duration) const {
  const Int3 cells = levels_.coarsest().domain().cells;
  const double length = double(std::max({cells.x, cells.y, cells.z, 32})) * mesh_.host().boxes.front().size;
  return {velocity_.data(),
          std::int64_t(mesh_.host().places),
          potential_[buffer].data(),
          potential_[1 - buffer].data(),
          excess_.data(),
          flows_.data(),
          eddy_viscosity_.data(),
          float(duration),
          float(2 / length),
          float(levels_.flow().viscosity / mesh_.units().viscosity())};
}

void CarryingFlow::follow_links() {
  for (Inlets& inlets : inlets_) {
    const int version = levels_[inlets.level].blocks()[inlets.block].links_version();
    if (std::exchange(inlets.links_version, version) == version) continue;
    list_inlets(inlets);
    mesh_.device().forget_repeats();
  }
}

void CarryingFlow::list_inlets(Inlets& inlets) const {
  const TransportMesh& mesh = mesh_.host();
  const Level& level = levels_[inlets.level];
  const BlockLinks& lattice = level.blocks()[inlets.block].links();
  std::map<std::pair<Place, int>, std::uint32_t> face_at;
  for (std::uint32_t number = 0; number < mesh.fluid_faces; ++number) {
    const MeshFace& face = mesh.faces[number];
    if (face.boundary >= 0 && ScalarBoundary::of(levels_.flow(), face.boundary).kind.is_inlet())
      face_at[{mesh.nodes[face.first].place, face.boundary}] = number;
  }

  std::vector<FindInflow::Face> faces;
  std::vector<FindInflow::WeightedLink> links;
  for (const auto& [driver, driven] : lattice.driven) {
    if (!ScalarBoundary::of(level.flow(), driver).kind.is_inlet()) continue;
    const int boundary = number_in_whole_case(levels_.flow(), level.flow(), driver);
    for (const auto& [index, crossing] : driven) {
      if (!lattice.links[index].tallied) continue;
      const auto found = face_at.find({mesh.boxes[inlets.level].place_of(crossing.cell), boundary});
      if (found == face_at.end())
        throw std::logic_error("a cell with an inlet's link has a face of that inlet");
      if (faces.empty() || faces.back().number != found->second)
        faces.push_back({found->second, std::uint32_t(links.size()), 0});
      links.push_back({index, crossing.weight});
      faces.back().end_link = std::uint32_t(links.size());
    }
  }
  inlets.faces = {mesh_.device(), faces};
  inlets.links = {mesh_.device(), links};
}

void CarryingFlow::read(const PassInBatch& next, const TransportJob& job) const {
  const std::size_t stride = mesh_.host().places;
  coupling_.read_velocity(next, velocity_.data(), stride);
  CopyEntries components;
  for (int axis = 0; axis < mesh_.host().dimensions; ++axis)
    components.arrays[axis] = entries_of(velocity_.data() + axis * stride);
  mesh_.fill_halos(components);
  if (eddy_viscosity_.size() > 0) find_eddies(job);
}

void CarryingFlow::find_eddies(const TransportJob& job) const {
  const Case& flow = levels_.flow();
  const double constant = flow.numerics.smagorinsky.value_or(0);
  const EddyModel model{float(constant * constant), flow.numerics.is_vreman, mixing_lengths_.data(),
                        float(0.5 * turbulent_schmidt / (stiffest_volume(flow) * job.carrier.duration)),
                        eddy_viscosity_.data()};
  for (const PlainCells& cells : mesh_.plain_cells()) mesh_.kernels().find_eddies(cells, job, model);
  mesh_.kernels().for_each(mesh_.host().fluid_nodes, FindNodeEddies{job, model});
  mesh_.fill_halos({{entries_of(eddy_viscosity_.data())}});
}

void CarryingFlow::find_flows(const PassInBatch& next, const TransportJob& job) const {
  mesh_.kernels().for_each(mesh_.host().fluid_faces, FindFlow{job});
  for (const Inlets& inlets : inlets_) {
    if (inlets.faces.size() == 0) continue;
    const Level& level = levels_[inlets.level];
    const Pass pass = level.pass_over(inlets.block, {}, 0, next.row * level.plan().substeps());
    const double area = mesh_.cell_volume(inlets.level) / mesh_.host().boxes[inlets.level].size;
    mesh_.kernels().for_each(inlets.faces.size(),
                             FindInflow{inlets.faces.data(), inlets.links.data(), pass.links.terms,
                                        pass.rows.signals, area * job.carrier.duration, flows_.data()});
  }
}

double CarryingFlow::greatest_speed(const TransportJob& job) const {
  const DeviceArray<float> fastest(mesh_.device(), 1);
  mesh_.kernels().for_each(mesh_.host().places, FindFastest{job, fastest.data()});
  return std::ranges::max(mesh_.ranks().each(fastest.to_host().front()));
}

}  // namespace ostro
