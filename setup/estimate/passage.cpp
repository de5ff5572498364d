#include "setup/estimate/passage.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/voxel_rows.hpp"
#include "geometry/voxelize.hpp"
#include "setup/estimate/cell_network.hpp"

namespace ostro {
namespace {

/// The fluid on a small grid. Its cells need not be cubes.
struct CoarseSample {
  CellMask solid;
  Vec3 spacing;
  Bool3 is_whole{true, true, true};  ///< Whether it reaches the domain's faces, or is cut from the middle.
};

int sample_side(const Domain& domain) { return domain.dimensions == 2 ? 128 : 40; }

/// Coarsened only so far that pores keep eight cells, and then cut to size.
CoarseSample sample_image(const Domain& domain, const Voxels& image) {
  const Int3 size = image.solid->extents();
  const double stride = std::max(1.0, mean_pore_chord(image, domain.dimensions) / 8);
  CoarseSample sample;
  Int3 counts;
  Vec3 step;
  for (int axis = 0; axis < 3; ++axis) {
    const int wanted = int(std::ceil(size[axis] / stride));
    counts[axis] = std::min(size[axis], sample_side(domain));
    sample.is_whole[axis] = wanted <= counts[axis];
    step[axis] = sample.is_whole[axis] ? double(size[axis]) / counts[axis] : stride;
    sample.spacing[axis] = step[axis] * domain.spacing * domain.cells[axis] / size[axis];
  }
  const auto source = [&](int axis, int index) {
    return std::clamp(int(size[axis] / 2.0 + (index + 0.5 - counts[axis] / 2.0) * step[axis]), 0,
                      size[axis] - 1);
  };
  sample.solid = CellMask(counts);
  VoxelCursor voxels(image);
  for (int z = 0; z < counts.z; ++z) {
    for (int y = 0; y < counts.y; ++y) {
      for (int x = 0; x < counts.x; ++x) {
        if (voxels[{source(0, x), source(1, y), source(2, z)}]) sample.solid.set({x, y, z});
      }
    }
  }
  return sample;
}

CoarseSample sample_empty_box(const Domain& domain) {
  CoarseSample sample;
  Int3 counts;
  for (int axis = 0; axis < 3; ++axis) {
    counts[axis] = axis < domain.dimensions ? 25 : 1;
    sample.spacing[axis] = domain.spacing * domain.cells[axis] / counts[axis];
  }
  sample.solid = CellMask(counts);
  return sample;
}

CoarseSample sample_shapes(const Case& flow) {
  const Domain& domain = flow.domain;
  const auto budget = std::int64_t(std::pow(sample_side(domain), domain.dimensions));
  Domain coarse = domain;
  for (int stride = 2; volume(coarse.cells) > budget; stride += 1 + stride / 8) {
    for (int axis = 0; axis < 3; ++axis) coarse.cells[axis] = (domain.cells[axis] - 1) / stride + 1;
    coarse.spacing = domain.spacing * stride;
  }
  const std::array<Int3, 1> no_links{};
  try {
    return {voxelize(coarse, flow.bodies, no_links).solid, {coarse.spacing, coarse.spacing, coarse.spacing}};
  } catch (const Error&) {
    return sample_empty_box(domain);  // The full grid's voxelization reports the fault, if it has it too.
  }
}

CoarseSample sample_fluid(const Case& flow) {
  for (const Body& body : flow.bodies) {
    if (const auto* image = std::get_if<Voxels>(&body.shape)) return sample_image(flow.domain, *image);
  }
  return flow.bodies.empty() ? sample_empty_box(flow.domain) : sample_shapes(flow);
}

/// Minus the Laplacian over the fluid cells, with walls half-way to solid neighbours.
struct PassageMatrix {
  CellNetwork network;
  std::vector<double> wall_weights;
  std::vector<double> source;  ///< 1 in the fluid.
  double frontal_faces = 0;
};

PassageMatrix assemble_passage(const Case& flow, const CoarseSample& sample, int flow_axis) {
  Domain grid{.dimensions = flow.domain.dimensions, .cells = sample.solid.extents()};
  for (int axis = 0; axis < 3; ++axis)
    grid.periodic[axis] = flow.domain.periodic[axis] && sample.is_whole[axis];
  const std::int64_t cells = volume(grid.cells);
  PassageMatrix matrix{.wall_weights = std::vector<double>(cells), .source = std::vector<double>(cells)};
  for (std::int64_t row = 0; row < cells; ++row) {
    const Int3 cell{int(row % grid.cells.x), int(row / grid.cells.x % grid.cells.y),
                    int(row / grid.cells.x / grid.cells.y)};
    if (sample.solid[cell]) continue;
    matrix.source[row] = 1;
    for (int face = 0; face < 2 * grid.dimensions; ++face) {
      const int axis = face / 2;
      const double weight = 1 / (sample.spacing[axis] * sample.spacing[axis]);
      Int3 next = cell;
      next[axis] += face % 2 == 0 ? -1 : 1;
      const std::optional<Int3> neighbour = grid.wrap(next);
      if (!neighbour) {
        if (sample.is_whole[axis] && flow.faces[face].kind().is_wall())
          matrix.wall_weights[row] += 2 * weight;
      } else if (sample.solid[*neighbour]) {
        matrix.wall_weights[row] += 2 * weight;
        if (face == 2 * flow_axis) ++matrix.frontal_faces;
      } else if (face % 2 == 1) {
        matrix.network.couplings.push_back(
            {std::int32_t(row), std::int32_t(grid.number_of(*neighbour)), weight});
      }
    }
  }
  return matrix;
}

}  // namespace

double narrowest_section(const Case& flow, int axis) {
  const CoarseSample sample = sample_fluid(flow);
  const Int3 extents = sample.solid.extents();
  std::vector<double> areas(extents[axis]);
  double cell_area = 1;
  for (int across = 0; across < flow.domain.dimensions; ++across)
    cell_area *= across == axis ? 1 : sample.spacing[across];
  for_each_cell({{}, extents}, [&](Int3 cell) { areas[cell[axis]] += sample.solid[cell] ? 0 : cell_area; });
  std::erase(areas, 0.0);
  return areas.empty() ? HUGE_VAL : std::ranges::min(areas);
}

Passage estimate_passage(const Case& flow, int axis) {
  const CoarseSample sample = sample_fluid(flow);
  const PassageMatrix matrix = assemble_passage(flow, sample, axis);
  if (std::ranges::max(matrix.wall_weights) == 0) return {};
  const std::vector<double> conductance = matrix.network.solve(matrix.wall_weights, matrix.source, 1e-2);
  const double fluid_cells = std::reduce(matrix.source.begin(), matrix.source.end());
  return {.mean_conductance = std::accumulate(conductance.begin(), conductance.end(), 0.0) / fluid_cells,
          .peak_conductance = std::ranges::max(conductance),
          .frontal_density = matrix.frontal_faces / (fluid_cells * sample.spacing[axis]),
          .porosity = fluid_cells / double(matrix.source.size())};
}

}  // namespace ostro
