#include "geometry/voxelize.hpp"

#include <fmt/format.h>

#include "geometry/body_checks.hpp"
#include "geometry/frontal_area.hpp"
#include "geometry/image_links.hpp"
#include "geometry/parallel_for.hpp"
#include "geometry/part.hpp"
#include "geometry/periodic_ends.hpp"
#include "geometry/wall_volume.hpp"

namespace ostro {
namespace {

/// Adds the other ranks' findings to this one's.
void sum_tallies(Ranks& ranks, std::span<BodyTally> tallies) {
  std::vector<std::uint64_t> sums;
  for (const BodyTally& tally : tallies)
    sums.insert(sums.end(), {std::uint64_t(tally.cells), std::uint64_t(tally.rows), tally.crossed ? 1U : 0U});
  ranks.sum(sums);
  auto sum = sums.begin();
  for (BodyTally& tally : tallies) {
    tally.cells = std::int64_t(*sum++);
    tally.rows = std::int64_t(*sum++);
    tally.crossed = *sum++ != 0;
  }
}

void require_fluid(const Scene& scene, std::int64_t solid_cells, std::span<const BodyTally> tallies) {
  if (scene.bodies().front().is_among_levels) return;
  const std::int64_t cells = volume(scene.domain().cells);
  for (std::size_t index = 0; index < tallies.size(); ++index) {
    const Body& body = scene.bodies()[index];
    if (tallies[index].cells < cells) continue;
    refuse_body(body, scene.domain(),
                body.fluid_inside ? "has `inside: fluid` but holds no cell, so the whole domain is solid"
                                  : "fills the whole domain and leaves no fluid");
  }
  if (solid_cells == cells) {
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
    if (body.is_among_levels || body.moves()) continue;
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
  const bool by_rows = (body.fluid_inside && !body.moves()) || body.is_image();
  const double shadow = by_rows ? double(tally.rows) : frontal_area(body.shape, scene.shape(index), domain);
  const double face = std::pow(domain.spacing, domain.dimensions - 1);
  return {std::max(0.0, double(tally.cells) + beyond_cells) * face * domain.spacing, shadow * face};
}

}  // namespace

std::span<const CutLink> Voxelization::links_of(Int3 cell) const {
  return {std::ranges::lower_bound(links, cell, comes_before, &CutLink::cell),
          std::ranges::upper_bound(links, cell, comes_before, &CutLink::cell)};
}

Voxelization voxelize(const Domain& domain, std::span<const Body> bodies, std::span<const Int3> velocities,
                      const Progress& progress) {
  return voxelize(domain, bodies, velocities, whole_share(domain), progress);
}

Voxelization voxelize(const Domain& domain, std::span<const Body> bodies, std::span<const Int3> velocities,
                      const Share& share, const Progress& progress) {
  const CellBox linked = rows_around(domain, share.owned, share.margin);
  const CellBox filled = rows_around(domain, linked, 1);
  Voxelization result{.solid = CellMask(domain.cells, filled), .share = share};
  result.velocities.assign(velocities.begin(), velocities.end());
  if (bodies.empty()) return result;
  const auto stage = [&](double from, double to) {
    return [&progress, from, to](double done) {
      if (progress) progress("Placing bodies", from + done * (to - from));
    };
  };

  stage(0, 0)(0);
  const Scene scene(domain, bodies, filled);
  std::vector<CellBox> slabs = slabs_of(domain, filled);
  std::vector<BodyTally> tallies(bodies.size());
  parallel_for(
      int(slabs.size()), [&](int slab) { fill_part(scene, slabs[slab], result.solid, tallies, share.owned); },
      stage(0.2, 0.4));
  result.solid_cells = share.ranks->total(result.solid.count(share.owned));

  slabs = slabs_of(domain, linked);
  if (result.solid_cells < volume(domain.cells)) {
    result.links = is_cellwise_image(domain, bodies)
                       ? image_links(domain, result.solid, velocities, slabs, stage(0.4, 0.9))
                       : cut_slabs(scene, result, slabs, tallies, stage(0.4, 0.9));
  }
  // Where the margin wraps along y, two slabs lie side by side in the same planes.
  if (domain.cells.z > 1 && (linked.begin.y < 0 || linked.end.y > domain.cells.y))
    std::ranges::stable_sort(result.links, {}, [](const CutLink& link) { return link.cell.z; });
  sum_tallies(*share.ranks, tallies);
  require_fluid(scene, result.solid_cells, tallies);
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
