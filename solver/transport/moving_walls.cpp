#include "solver/transport/moving_walls.hpp"

#include "setup/transport/cadence.hpp"
#include "solver/motion/moving_bodies.hpp"
#include "solver/transport/scalar_field.hpp"

namespace ostro {
namespace {

std::vector<NearTile> tiles_with_plain_cells(const TransportMesh& mesh) {
  std::vector<NearTile> tiles;
  constexpr int side = NearTile::side;
  for (int level = 0; level < std::ssize(mesh.boxes); ++level) {
    const PaddedBox& box = mesh.boxes[level];
    const Int3 cells = box.owned.extents();
    for_each_cell(
        {{}, {divide_up(cells.x, side), divide_up(cells.y, side), divide_up(cells.z, side)}}, [&](Int3 tile) {
          const Int3 corner = box.owned.begin + side * tile;
          bool is_needed = false;
          for_each_cell(common_cells({corner, corner + Int3{side, side, side}}, box.owned), [&](Int3 cell) {
            is_needed |= mesh.roles[box.place_of(cell)] == PlaceRole::plain_fluid;
          });
          if (is_needed) tiles.push_back({corner, level});
        });
  }
  return tiles;
}

}  // namespace

MovingWalls::MovingWalls(const DeviceMesh& mesh, const MovingBodies& bodies)
    : mesh_(mesh),
      tiles_(mesh.device(), tiles_with_plain_cells(mesh.host())),
      were_near_(mesh.device(), tiles_.size()),
      list_(mesh.device(), 1 + tiles_.size()),
      clearances_(mesh.device(), std::vector<Clearance>(mesh.host().places)),
      wet_volumes_(mesh.device(), mesh.host().places),
      areas_(mesh.device(), mesh.levels().flow().bodies.size()) {
  const TransportMesh& host = mesh.host();
  std::vector<BodyFrame> frames(host.boxes.size());
  for (int level = 0; level < std::ssize(frames); ++level) frames[level] = bodies.frame(level);
  frames_ = {mesh.device(), frames};
  std::vector<Vec3> points;
  for (const MeshNode& node : std::span(host.nodes).first(host.fluid_nodes)) {
    points.push_back(to_real(node.cell) + node.offset / double(host.boxes[node.level].size));
    if (host.dimensions == 2) points.back().z = 0;
  }
  node_points_ = {mesh.device(), points};
  if (const std::optional<Heat>& heat = mesh.levels().flow().heat; heat && heat->is_buoyant())
    buoyant_ = {mesh.device(), host.places};
}

Carrier MovingWalls::completed(Carrier carrier) const {
  carrier.clearances = clearances_.data();
  carrier.wet_volumes = wet_volumes_.data();
  return carrier;
}

NearJob MovingWalls::near_job(const TransportJob& job, Start start) const {
  return {job,           frames_.data(), start.row,          float(start.lead),
          tiles_.data(), list_.data(),   node_points_.data()};
}

void MovingWalls::measure(const NearJob& job) const {
  mesh_.device().zero(list_.data(), sizeof(std::uint32_t));
  mesh_.kernels().for_each(tiles_.size(), ListNearTiles{job, were_near_.data()});
  mesh_.kernels().for_each_near(MeasureClearance{job});
  mesh_.fill_halos({{entries_of(clearances_.data())}});
}

void MovingWalls::displace_fluid(const TransportJob& job) const {
  measure(near_job(job, {}));
  mesh_.kernels().for_each_near(FillWithFluid{near_job(job, {})});
}

void MovingWalls::find_volumes(const TransportJob& job, Start start) const {
  const Case& flow = mesh_.levels().flow();
  TransportKernels& kernels = mesh_.kernels();
  const NearJob near = near_job(job, start);
  measure(near);
  kernels.for_each_near(ShareOutVolume{near, float(greatest_diffusivity(flow) / mesh_.units().viscosity()),
                                       float(1 / turbulent_schmidt)});
  mesh_.fill_halos({{entries_of(wet_volumes_.data())}});
  kernels.for_each(mesh_.host().fluid_faces, NarrowFlow{job});

  if (std::ranges::none_of(flow.bodies, [](const Body& body) { return body.moves() && body.power; }))
    return kernels.for_each_near(BalanceVolume{near, nullptr});
  mesh_.device().zero(areas_.data(), areas_.bytes());
  kernels.for_each_near(BalanceVolume{near, areas_.data()});
  if (mesh_.ranks().count() == 1) return;
  std::vector<FixedSum> areas = areas_.to_host();
  mesh_.add_over_ranks(areas);
  areas_.upload(areas);
}

void MovingWalls::step(const TransportJob& job, StepNearVolume task) const {
  task.job = near_job(job, {});
  task.areas = areas_.data();
  mesh_.kernels().for_each_near(task);
  if (job.scalar.is_first) mesh_.kernels().for_each_near(KeepVolume{task.job});
}

const double* MovingWalls::buoyant(const Carrier& carrier, const double* temperatures,
                                   const double* zero) const {
  mesh_.kernels().for_each(buoyant_.size(),
                           FindWetBuoyancy{carrier.excess, temperatures, zero, buoyant_.data()});
  return buoyant_.data();
}

void MovingWalls::read_surfaces(const ScalarField& scalar, const TransportJob& job,
                                std::vector<SurfaceReading>& readings) const {
  const DeviceArray<std::uint32_t> counts(mesh_.device(), 2);
  mesh_.kernels().for_each_near(ReadMovingWall{near_job(job, {}), areas_.data(), counts.data(), nullptr});
  const DeviceArray<ReadMovingWall::Reading> staged(mesh_.device(), counts.to_host().front());
  if (staged.size() == 0) return;
  mesh_.kernels().for_each_near(
      ReadMovingWall{near_job(job, {}), areas_.data(), counts.data() + 1, staged.data()});

  const Units& units = mesh_.units();
  for (const ReadMovingWall::Reading& read : staged.to_host()) {
    const Domain& domain = mesh_.levels()[read.level].domain();
    const Int3 cell{int(std::lround(read.point.x)), int(std::lround(read.point.y)),
                    int(std::lround(read.point.z))};
    readings.push_back(
        {read.body, read.level, cell, true,
         domain.center_of({}) + domain.spacing * read.point - units.spacing * read.height * read.normal,
         read.normal, read.area * units.area(), scalar.scale() * read.value + scalar.model().offset,
         scalar.amount_unit() / units.time_step * read.inflow});
  }
}

}  // namespace ostro
