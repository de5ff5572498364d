#include "solver/heat/floating_reference.hpp"

#include "setup/estimate/scalar_inputs.hpp"
#include "setup/transport/cadence.hpp"

namespace ostro {

bool FloatingReference::suits(const Case& flow) {
  if (!flow.heat || !flow.heat->is_buoyant() || has_heat_sink(flow)) return false;
  // Along a periodic axis no pressure bears a uniform buoyancy.
  for (int axis = 0; axis < flow.domain.dimensions; ++axis)
    if (flow.domain.periodic[axis] && flow.heat->gravity[axis] != 0) return false;
  const auto gives_heat = [](const ScalarSurface& surface) {
    return surface.conditions->heat_flux ||
           (surface.body != nullptr && (surface.body->power || surface.body->initial_temperature));
  };
  return !flow.heat->source.is_zero() || std::ranges::any_of(scalar_surfaces(flow), gives_heat);
}

FloatingReference::FloatingReference(const DeviceMesh& mesh, const ScalarField& heat)
    : heat_(heat), rows_(mesh.device(), cadence_review) {
  const TransportMesh& host = mesh.host();
  FixedSum volume{};
  for (int level = 0; level < std::ssize(host.boxes); ++level) {
    const PaddedBox& box = host.boxes[level];
    for_each_cell(box.owned, [&](Int3 cell) {
      if (host.roles[box.place_of(cell)] == PlaceRole::plain_fluid) volume.add(mesh.cell_volume(level));
    });
  }
  for (std::uint32_t node = 0; node < host.fluid_nodes; ++node) volume.add(mesh.capacity_of(node));
  mesh.add_over_ranks({&volume, 1});
  volume_ = volume.value();
}

double FloatingReference::fluid_mean(const TransportJob& job) const {
  const ScalarContent content = heat_.content(job, ScalarField::Within::fluid);
  return content.amount / (heat_.amount_unit() * (volume_ - content.displaced));
}

void FloatingReference::start(const TransportJob& job) {
  const double mean = fluid_mean(job);
  course_ = {.value = mean, .mean = mean};
}

void FloatingReference::review(const TransportJob& job, std::int64_t step) {
  if (double(step) == course_.step) return;
  const double value = course_.at(step), mean = fluid_mean(job);
  course_ = {double(step), value, (2 * mean - course_.mean - value) / cadence_review, mean};
}

void FloatingReference::prepare(std::int64_t first, int steps) const {
  std::vector<double> values(steps);
  for (int row = 0; row < steps; ++row) values[row] = course_.at(first + row);
  rows_.upload(values);
}

}  // namespace ostro
