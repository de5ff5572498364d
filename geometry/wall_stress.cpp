// The velocity relative to the body's rigid motion has the same strain as the flow, and vanishes on the
// surface. So the tangential traction is the viscosity times its derivative along the normal.
#include "geometry/wall_stress.hpp"

#include <utility>

#include "geometry/grid_shape.hpp"
#include "geometry/least_squares.hpp"
#include "geometry/parallel_for.hpp"
#include "geometry/surface_patches.hpp"
#include "geometry/wall_fit.hpp"

namespace ostro {
namespace {

struct WallStencil {
  std::vector<Neighbour> cells;
  std::vector<double> value, slope;
};

WallStencil make_wall_stencil(const PlacedBody& placed, const FluidFinder& finder, Vec3 position,
                              Vec3 normal) {
  const Domain& domain = placed.domain;
  Vec3 point = to_grid(domain, position);
  const Box faces = grown(faces_of(domain), on_surface);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (domain.periodic[axis]) {
      point[axis] = std::fmod(point[axis], domain.cells[axis]);
    } else if (point[axis] < faces.min[axis] || point[axis] > faces.max[axis]) {
      return {};
    }
  }
  const std::optional<Int3> start = finder.nearest_fluid(point, normal);
  if (!start) return {};

  WallStencil stencil{finder.reach(*start, point, fit_radius)};
  // The links along the axes meet the body at these points, which give the fit its curvature.
  std::vector<Vec3> wall;
  bool faces_fluid = false;
  for (const Neighbour& neighbour : stencil.cells) {
    for (const CutLink& link : neighbour.links) {
      const Int3 step = placed.geometry.velocities[link.direction];
      if (link.body != placed.number || std::abs(step.x) + std::abs(step.y) + std::abs(step.z) != 1) continue;
      const Vec3 velocity = to_real(step);
      const Vec3 offset = neighbour.offset + double(link.fraction) * velocity;
      if (norm(offset) > fit_radius) continue;
      const double height = std::abs(dot(offset, normal));
      faces_fluid = faces_fluid || (dot(velocity, normal) < -0.5 && height < 1);
      // What lies well off the tangent plane is another face, and may be an opening.
      if (height < 0.25 * norm(offset)) wall.push_back(offset);
    }
  }
  if (!faces_fluid) return {};  // The grid has no such wall: it is buried, or lies in a face of the domain.
  stencil.value = value_weights(stencil.cells);
  stencil.slope = slope_weights(stencil.cells, wall, normal);
  return stencil;
}

/// The flow in the cells of some stencils, each sampled once.
class SampledCells {
 public:
  SampledCells(const Domain& domain, std::span<const WallStencil> stencils, const CellSampler& sample)
      : domain_(domain) {
    table_.assign(1 << 10, -1);
    for (const WallStencil& stencil : stencils) {
      for (const Neighbour& neighbour : stencil.cells) {
        int& entry = table_[slot_of(neighbour.cell)];
        if (entry >= 0) continue;
        entry = int(cells_.size());
        cells_.push_back(neighbour.cell);
        if (2 * cells_.size() > table_.size()) widen_table();
      }
    }
    flows_ = sample(cells_);
  }

  [[nodiscard]] const CellFlow& operator[](Int3 cell) const { return flows_[table_[slot_of(cell)]]; }

 private:
  void widen_table() {
    table_.assign(4 * table_.size(), -1);
    for (std::size_t entry = 0; entry < cells_.size(); ++entry) table_[slot_of(cells_[entry])] = int(entry);
  }

  [[nodiscard]] std::size_t slot_of(Int3 cell) const {
    std::size_t slot =
        (std::uint64_t(domain_.number_of(cell)) * 0x9E3779B97F4A7C15U >> 32U) & (table_.size() - 1);
    while (table_[slot] >= 0 && cells_[table_[slot]] != cell) slot = (slot + 1) & (table_.size() - 1);
    return slot;
  }

  const Domain& domain_;
  std::vector<int> table_;  ///< This hash table uses open addressing.
  std::vector<Int3> cells_;
  std::vector<CellFlow> flows_;
};

/// Groups the points into patches, but only if that saves most of the fits.
std::optional<SurfacePatches> patches_of(const BodySurface& surface, const Domain& domain) {
  SurfacePatches patches(0.5, 0.05);
  for (std::size_t point = 0; point < surface.points.size(); ++point) {
    patches.add(to_grid(domain, surface.points[point]), surface.normals[point]);
    if (4 * patches.anchors().size() > surface.points.size()) return std::nullopt;
  }
  return patches;
}

/// The stresses around an anchor, as linear functions of the place in its tangent plane.
class StressSlopes {
 public:
  StressSlopes(const SurfacePatches& patches, std::size_t patch, std::span<const WallStress> stresses)
      : anchor_(patches.anchors()[patch]), own_(stresses[anchor_.sample]) {
    const Vec3 normal = anchor_.normal;
    axes_[0] = cross(normal, std::abs(normal.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0});
    axes_[0] = axes_[0] / norm(axes_[0]);
    axes_[1] = cross(normal, axes_[0]);
    const std::vector<std::size_t> others = patches.neighbours(patch);
    LeastSquares plane(2, others.size() + 2);
    for (const std::size_t other : others) {
      const SurfacePatches::Anchor& next = patches.anchors()[other];
      const Vec3 offset = next.position - anchor_.position;
      plane.add_sample({dot(offset, axes_[0]), dot(offset, axes_[1])}, 1);
      is_usable_ = is_usable_ && stresses[next.sample].wetted == own_.wetted;
    }
    // A weak penalty on the slope keeps it bounded across a narrow strip, where the samples do not determine
    // it.
    plane.add_sample({0.02, 0}, 1);
    plane.add_sample({0, 0.02}, 1);
    is_usable_ = is_usable_ && others.size() >= 2;
    for (int axis = 0; axis < 2; ++axis) {
      const std::vector<double> weights = plane.weights_for_coefficient(axis);
      for (std::size_t k = 0; k < others.size(); ++k) {
        const WallStress& next = stresses[patches.anchors()[others[k]].sample];
        slopes_[axis].pressure += weights[k] * (next.pressure - own_.pressure);
        slopes_[axis].shear += weights[k] * (next.shear - own_.shear);
      }
    }
  }

  /// Returns false for a lone patch, and at the edge of the wetted surface.
  [[nodiscard]] bool is_usable() const { return is_usable_; }

  [[nodiscard]] WallStress at(Vec3 position, Vec3 normal) const {
    WallStress stress = own_;
    for (int axis = 0; axis < 2; ++axis) {
      const double distance = dot(position - anchor_.position, axes_[axis]);
      stress.pressure += distance * slopes_[axis].pressure;
      stress.shear += distance * slopes_[axis].shear;
    }
    stress.shear = stress.shear - dot(stress.shear, normal) * normal;
    return stress;
  }

 private:
  SurfacePatches::Anchor anchor_;
  WallStress own_;
  std::array<Vec3, 2> axes_;
  std::array<WallStress, 2> slopes_;
  bool is_usable_ = true;
};

/// Fills in the points between the anchors, and returns those that need a fit of their own.
std::vector<std::uint32_t> interpolate_stresses(const SurfacePatches& patches, const BodySurface& surface,
                                                const Domain& domain, std::span<WallStress> stresses) {
  std::vector<StressSlopes> slopes;
  slopes.reserve(patches.anchors().size());
  for (std::size_t patch = 0; patch < patches.anchors().size(); ++patch)
    slopes.emplace_back(patches, patch, stresses);
  std::vector<std::uint32_t> left;
  for (std::uint32_t point = 0; point < stresses.size(); ++point) {
    const std::size_t patch = patches.patch_of(point);
    if (patches.anchors()[patch].sample == point) continue;
    if (slopes[patch].is_usable()) {
      stresses[point] = slopes[patch].at(to_grid(domain, surface.points[point]), surface.normals[point]);
    } else {
      left.push_back(point);
    }
  }
  return left;
}

}  // namespace

WallStressMeter::WallStressMeter(const Domain& domain, const Voxelization& geometry, double viscosity,
                                 CellSampler sample)
    : domain_(domain),
      geometry_(geometry),
      finder_(domain, geometry, geometry.velocities),
      viscosity_(viscosity),
      sample_(std::move(sample)) {
  finder_.index_rows();
}

void WallStressMeter::fit(std::span<const SurfaceOfBody> surfaces, std::vector<Site> sites,
                          std::vector<std::vector<WallStress>>& stresses) const {
  constexpr std::size_t batch = 8192;  // Stencils take several kilobytes each.
  const double spacing = domain_.spacing;
  const Share& share = geometry_.share;
  std::erase_if(sites, [&](const Site& site) {
    return !share.owned.contains(cell_at(domain_, surfaces[site.surface].surface.points[site.point]));
  });
  for (std::span<Site> left = sites; share.ranks->any(!left.empty());) {
    const std::span<Site> next = left.first(std::min(batch, left.size()));
    left = left.subspan(next.size());
    std::vector<WallStencil> stencils(next.size());
    parallel_for(int(stencils.size()), [&](int index) {
      const auto& [surface, body, number] = surfaces[next[index].surface];
      const std::size_t point = next[index].point;
      stencils[index] = make_wall_stencil({domain_, geometry_, body, number}, finder_, surface.points[point],
                                          surface.normals[point]);
    });
    const SampledCells flows(domain_, stencils, sample_);
    parallel_for(int(stencils.size()), [&](int index) {
      const WallStencil& stencil = stencils[index];
      if (stencil.cells.empty()) return;
      const auto& [surface, body, number] = surfaces[next[index].surface];
      const std::size_t point = next[index].point;
      double pressure = 0;
      Vec3 slope;
      for (std::size_t k = 0; k < stencil.cells.size(); ++k) {
        const CellFlow& flow = flows[stencil.cells[k].cell];
        const Vec3 center = surface.points[point] + spacing * stencil.cells[k].offset;
        pressure += stencil.value[k] * flow.pressure;
        slope += stencil.slope[k] / spacing * (flow.velocity - body.surface_velocity(center));
      }
      const Vec3 normal = surface.normals[point];
      next[index].stress = {true, pressure, viscosity_ * (slope - dot(slope, normal) * normal)};
    });
  }
  for (const Site& site : share.ranks->gather<Site>(sites)) stresses[site.surface][site.point] = site.stress;
}

std::vector<std::vector<WallStress>> WallStressMeter::measure(std::span<const SurfaceOfBody> surfaces) const {
  Ranks& ranks = *geometry_.share.ranks;
  std::vector<std::vector<WallStress>> stresses;
  std::vector<std::optional<SurfacePatches>> patches;
  std::vector<Site> sites;
  for (std::uint32_t k = 0; k < surfaces.size(); ++k) {
    const BodySurface& surface = surfaces[k].surface;
    stresses.emplace_back(ranks.is_first() ? surface.points.size() : 0);
    const std::optional<SurfacePatches>& own = patches.emplace_back(patches_of(surface, domain_));
    for (std::uint32_t point = 0; point < surface.points.size(); ++point)
      if (!own || own->anchors()[own->patch_of(point)].sample == point) sites.push_back({k, point});
  }
  fit(surfaces, std::exchange(sites, {}), stresses);

  for (std::uint32_t k = 0; ranks.is_first() && k < surfaces.size(); ++k)
    if (const std::optional<SurfacePatches>& own = patches[k]; own)
      for (const std::uint32_t point : interpolate_stresses(*own, surfaces[k].surface, domain_, stresses[k]))
        sites.push_back({k, point});
  ranks.broadcast(sites);
  fit(surfaces, std::move(sites), stresses);
  return stresses;
}

std::vector<WallStress> measure_wall_stress(const PlacedBody& placed, const BodySurface& surface,
                                            double viscosity, const CellSampler& sample) {
  const SurfaceOfBody only{surface, placed.body, placed.number};
  return std::move(
      WallStressMeter(placed.domain, placed.geometry, viscosity, sample).measure({&only, 1}).at(0));
}

}  // namespace ostro
