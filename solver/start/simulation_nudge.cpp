// Adding the eddies of nudge.hpp to the populations. It happens once, on a few cells, and so on the host.
#include "core/precision.hpp"
#include "setup/nudge.hpp"
#include "solver/level/engine.hpp"

namespace ostro {

void Simulation::nudge() {
  Engine& engine = *engine_;
  const LatticeTable& lattice = engine.boundaries->lattice();
  const auto add = [&]<class Precision>(const Eddy& eddy, const CellBox& box) {
    using Stored = typename Precision::Stored;
    const DeviceArray<Stored> staged(*engine.machine.device,
                                     volume(box.extents()) * lattice.velocities.size());
    for (std::size_t block = 0; block < engine.blocks.size(); ++block)
      engine.machine.fields->save(engine.view(block), {box.begin, box.extents()}, staged.data());
    std::vector<Stored> values = staged.to_host();
    auto value = values.begin();
    for_each_cell(box, [&](Int3 cell) {
      const Vec3 velocity = eddy.velocity_at(cell);
      for (std::size_t i = 0; i < lattice.velocities.size(); ++i, ++value) {
        const double gain = 3 * lattice.weights[i] * dot(to_real(lattice.velocities[i]), velocity);
        *value = Precision::encode(Precision::decode(*value) + typename Precision::Real(gain));
      }
    });
    staged.upload(values);
    for (std::size_t block = 0; block < engine.blocks.size(); ++block)
      engine.machine.fields->load(engine.view(block), {box.begin, box.extents()}, staged.data());
    engine.machine.device->wait();
  };
  for (const Eddy& eddy : nudge_eddies(flow(), scaling(), geometry())) {
    const CellBox box = common_cells(eddy.cells(flow().domain), engine.share());
    if (const Int3 size = box.extents(); std::min({size.x, size.y, size.z}) <= 0) continue;
    Precisions::for_each([&]<class Precision>() {
      if (flow().numerics.precision == Precision::name) add.template operator()<Precision>(eddy, box);
    });
  }
  engine.refresh_halos();
}

}  // namespace ostro
