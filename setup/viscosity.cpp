#include "setup/viscosity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ostro {

double viscosity_at(const Case& flow, Vec3 position) {
  if (!flow.viscosity_field) return flow.viscosity;
  const double viscosity = flow.viscosity_field->value(position);
  if (viscosity > 0) return viscosity;
  throw Error(ExitCode::bad_input,
              fmt::format("is {:g} at x = {:g}, y = {:g}, z = {:g}, but must be above 0 in the whole box",
                          viscosity, position.x, position.y, position.z),
              flow.viscosity_field->where);
}

std::array<double, 2> viscosity_range(const Case& flow) {
  if (!flow.viscosity_field) return {flow.viscosity, flow.viscosity};
  std::array range{HUGE_VAL, 0.0};
  for_each_sampled_cell(flow.domain, flow.domain.dimensions == 2 ? 256 : 48, [&](Vec3 position) {
    const double viscosity = viscosity_at(flow, position);
    range = {std::min(range[0], viscosity), std::max(range[1], viscosity)};
  });
  return range;
}

void for_each_sampled_cell(const Domain& domain, int most, const std::function<void(Vec3)>& visit) {
  const Int3 counts{std::min(domain.cells.x, most), std::min(domain.cells.y, most),
                    std::min(domain.cells.z, most)};
  for_each_cell({{}, counts}, [&](Int3 sample) {
    Int3 cell;
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = int(std::int64_t{sample[axis]} * (domain.cells[axis] - 1) / std::max(counts[axis] - 1, 1));
    visit(domain.center_of(cell));
  });
}

}  // namespace ostro
