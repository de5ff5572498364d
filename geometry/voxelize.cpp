#include "geometry/voxelize.hpp"

#include <fmt/core.h>

#include "geometry/body_checks.hpp"
#include "geometry/frontal_area.hpp"
#include "geometry/image_links.hpp"
#include "geometry/parallel_for.hpp"
#include "geometry/part.hpp"
#include "geometry/periodic_ends.hpp"
#include "geometry/wall_volume.hpp"

namespace ostro {
namespace {

/// Slabs of whole rows, in the order of the links.
std::vector<CellBox> slabs_of(const Domain& domain) {
  const int axis = domain.cells.z > 1 ? 2 : 1;
  const int thickness = std::clamp(domain.cells[axis] / 64, 4, axis == 2 ? 8 : 64);
  std::vector<CellBox> slabs;
  for (int begin = 0; begin < domain.cells[axis]; begin += thickness) {
    CellBox& slab = slabs.emplace_back(CellBox{{}, domain.cells});
    slab.begin[axis] = begin;
    slab.end[axis] = std::min(begin + thickness, domain.cells[axis]);
  }
  return slabs;
}

void require_fluid(const Scene& scene, const CellMask& solid, std::span<const BodyTally> tallies) {
  const std::int64_t cells = volume(scene.domain().cells);
  std::int64_t at_most = 0;
  for (std::size_t index = 0; index < tallies.size(); ++index) {
    const Body& body = scene.bodies()[index];
    at_most += tallies[index].cells;
    if (tallies[index].cells < cells) continue;
    refuse_body(body, scene.domain(),
                body.fluid_inside ? "has `inside: fluid` but holds no cell, so the whole domain is solid"
                                  : "fills the whole domain and leaves no fluid");
  }
  if (at_most >= cells && solid.count() == cells) {
    throw Error(ExitCode::bad_input,
                "together the bodies fill the whole domain and leave no fluid. Note that all outside a body "
                "with `inside: fluid` is solid, so two such bodies leave only their overlap",
                scene.bodies().back().where);
  }
}

std::vector<CutLink> cut_slabs(const Scene& scene, const Voxelization& filled, std::span<const CellBox> slabs,
                               std::span<BodyTally> tallies, const std::function<void(double)>& report) {
  std::vector<std::vector<CutLink>> of_slabs(slabs.size());
  parallel_for(
      int(slabs.size()),
      [&](int slab) {
        of_slabs[slab] = cut_part(scene, slabs[slab], filled.solid, filled.velocities, tallies);
      },
      report);
  std::size_t count = 0;
  for (const auto& slab : of_slabs) count += slab.size();
  std::vector<CutLink> links;
  links.reserve(count);
  for (auto& slab : of_slabs) {
    links.insert(links.end(), slab.begin(), slab.end());
    slab = std::vector<CutLink>();
  }
  return links;
}

std::vector<std::string> review_bodies(const Scene& scene, std::span<const BodyTally> tallies) {
  constexpr std::size_t most_warnings = 10;
  std::vector<std::string> warnings;
  for (int index = 0; index < int(tallies.size()); ++index) {
    const Body& body = scene.bodies()[index];
    const auto warn = [&](std::string_view text) {
      warnings.push_back(locate(body.where, fmt::format("body '{}' {}", body.name, text)));
    };
    if (const std::string& text = scene.shape(index).traits().warning; !text.empty()) warn(text);
    for (int axis = 0; axis < scene.domain().dimensions; ++axis) {
      if (!has_unlike_ends(scene, index, axis)) continue;
      warn(fmt::format(
          "reaches both periodic faces along {}, so it is cut off there and not repeated, but its "
          "two ends do not match. Draw all that one period holds, with the parts of its images",
          "xyz"[axis]));
      break;
    }
    const double size = relative_size(body, scene.domain());
    if (tallies[index].cells == 0 && !tallies[index].crossed) {
      if (size > 10 || (tallies.size() == 1 && !body.fluid_inside)) {
        refuse_body(body, scene.domain(), "holds no cell of the domain and cuts no link");
      }
      warn("holds no cell and cuts no link, so the flow does not feel it. Refine the grid, or move the body");
    } else if (size > 50 && std::holds_alternative<Mesh>(body.shape)) {
      warn(fmt::format(
          "is {:.0f} times the size of the domain. If its file is in millimetres, set `unit: mm`", size));
    }
  }
  if (const std::size_t count = warnings.size(); count > most_warnings) {
    warnings.resize(most_warnings);
    warnings.push_back(fmt::format("{} more warnings about bodies are left out", count - most_warnings));
  }
  return warnings;
}

BodyMeasures measure_body(const Scene& scene, int index, const BodyTally& tally, double beyond_cells) {
  const Domain& domain = scene.domain();
  const Body& body = scene.bodies()[index];
  const bool by_rows = body.fluid_inside || std::holds_alternative<Voxels>(body.shape);
  const double shadow = by_rows ? double(tally.rows) : frontal_area(body.shape, scene.shape(index), domain);
  const double face = std::pow(domain.spacing, domain.dimensions - 1);
  return {std::max(0.0, double(tally.cells) + beyond_cells) * face * domain.spacing, shadow * face};
}

}  // namespace

Voxelization voxelize(const Domain& domain, std::span<const Body> bodies, std::span<const Int3> velocities,
                      const Progress& progress) {
  Voxelization result;
  result.solid = CellMask(domain.cells);
  result.velocities.assign(velocities.begin(), velocities.end());
  if (bodies.empty()) return result;
  const auto stage = [&](double from, double to) {
    return [&progress, from, to](double share) {
      if (progress) progress("Placing bodies", from + share * (to - from));
    };
  };

  stage(0, 0)(0);
  const Scene scene(domain, bodies);
  const std::vector<CellBox> slabs = slabs_of(domain);
  std::vector<BodyTally> tallies(bodies.size());
  parallel_for(
      int(slabs.size()), [&](int slab) { fill_part(scene, slabs[slab], result.solid, tallies); },
      stage(0.2, 0.4));
  require_fluid(scene, result.solid, tallies);

  result.links = is_cellwise_image(domain, bodies, velocities)
                     ? image_links(domain, result.solid, velocities, slabs, stage(0.4, 0.9))
                     : cut_slabs(scene, result, slabs, tallies, stage(0.4, 0.9));
  result.warnings = review_bodies(scene, tallies);

  const std::vector<double> beyond_cells = volumes_beyond_cells(domain, bodies, result);
  result.bodies.resize(bodies.size());
  parallel_for(int(bodies.size()), [&](int body) {
    result.bodies[body] = measure_body(scene, body, tallies[body], beyond_cells[body]);
  });
  stage(1, 1)(0);
  return result;
}

}  // namespace ostro
