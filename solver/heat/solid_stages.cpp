#include "solver/heat/solid_stages.hpp"

namespace ostro {

std::vector<SolidStage> solid_stages(const DeviceMesh& mesh, const ScalarModel& heat, double duration) {
  if (heat.has_steady_solids) return {SolidStage{}};
  const double per_diffusivity = 2 * mesh.host().dimensions * heat.diffusivity / mesh.units().viscosity();
  double rate = mesh.stiffest_solid();
  for (const auto& solid : heat.solids) {
    if (solid) rate = std::max(rate, per_diffusivity * solid->conductivity / solid->capacity);
  }
  // The margin is for what the nodes' gradients add.
  const double explicit_steps = rate * duration;
  int count = 1;
  while (explicit_steps > 1 && count * (count + 1.0) / 2 < 1.25 * explicit_steps) count += 2;

  std::vector<SolidStage> stages;
  for (int j = 1; j <= count; ++j)
    stages.push_back({(1.0 - j) / j, (2.0 * j - 1) / j * 2 / (count * (count + 1.0))});
  // Each stage's result enters the next two, so its part in the last follows backward from there.
  double next = 0, after_next = 0;
  for (int k = count - 1; k >= 0; --k) {
    const double part = k == count - 1 ? 1
                                       : (1 - stages[k + 1].back) * next +
                                             (k + 2 < count ? stages[k + 2].back * after_next : 0);
    stages[k].weight = part * stages[k].share;
    after_next = std::exchange(next, part);
  }
  return stages;
}

}  // namespace ostro
