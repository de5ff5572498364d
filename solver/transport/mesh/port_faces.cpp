#include "solver/transport/mesh/port_faces.hpp"

#include "setup/boundary_view.hpp"

namespace ostro {
namespace {

/// A face's centroid may lie this far from the surface that the links have met, in cells.
constexpr double least_disc_tolerance = 0.25;
/// A wall with less than this share of its area along an opening's normal is that of the duct.
constexpr double least_disc_facing = 0.1;

/// The numbers that a level's faces and openings have in the whole case, where the openings count on from 6.
std::vector<int> whole_boundary_numbers(const Case& whole, const LevelPlan& plan) {
  std::vector<int> numbers{0, 1, 2, 3, 4, 5};
  for (std::size_t opening = 0; opening < whole.openings.size(); ++opening) {
    if (plan.is_alone() || is_active_at(whole, plan, whole.openings[opening].center))
      numbers.push_back(int(whole.faces.size() + opening));
  }
  return numbers;
}

}  // namespace

OpeningDiscs::OpeningDiscs(const MeshLevels& levels) : levels_(levels) {
  const Case& whole = levels.flow();
  for (int number = 0; number < levels.count(); ++number) {
    const Level& level = levels[number];
    if (level.flow().openings.empty()) continue;
    const std::vector<int> numbers = whole_boundary_numbers(whole, level.plan());
    std::size_t own = whole.faces.size();
    const Crossings crossings = find_crossings(level.flow(), level.geometry(), level.geometry().velocities);
    for (const auto& [height, tolerance] : crossings.caps) {
      const int in_whole = numbers[own++];
      discs_.push_back({boundary_of(whole, in_whole).opening, levels.boundary_of_face(in_whole), number,
                        height, std::max(tolerance, least_disc_tolerance)});
    }
  }
}

std::optional<int> OpeningDiscs::opening_at(VolumeKey volume, const PartShape& wall, int boundary) const {
  if (discs_.empty()) return std::nullopt;
  const Case& flow = levels_.flow();
  if (const int face = boundary - levels_.boundary_of_face(0); face >= 0) {
    if (face >= std::ssize(flow.faces)) return std::nullopt;
    if (!flow.faces[face].is_resting_wall() && !has_wall_model(flow, flow.faces[face])) return std::nullopt;
  }
  const Vec3 position = levels_.position_of(volume, wall.centroid);
  for (const Disc& disc : discs_) {
    const Opening& opening = *disc.opening;
    if (disc.level != MeshLevels::level_of(volume)) continue;
    if (-dot(wall.area, opening.normal) <= least_disc_facing * wall.wetted) continue;
    const Domain& domain = levels_[disc.level].domain();
    const Vec3 offset = offset_from(opening, domain, position);
    const double height = dot(offset, opening.normal) / domain.spacing;
    if (std::abs(height) <= opening_reach && std::abs(height - disc.height) <= disc.tolerance &&
        relative_radius(opening, offset) <= 1)
      return disc.boundary;
  }
  return std::nullopt;
}

std::vector<VolumeKey> add_linked_ports(const MeshLevels& levels, int level, FaceParts& parts) {
  const Boundaries& boundaries = levels[level].boundaries();
  const std::vector<int> numbers = whole_boundary_numbers(levels.flow(), levels[level].plan());
  std::vector<VolumeKey> volumes;
  for (const Block& block : levels[level].blocks()) {
    for (const auto& [driver, links] : block.links().driven) {
      if (links.empty() || boundaries.port_of(links.front().crossing) < 0) continue;
      const int boundary = levels.boundary_of_face(numbers[int(driver) - levels.boundary_of_face(0)]);
      const PartShape no_area{.centroid = -0.5 * levels.cell_size(level) *
                                          boundaries.normal_of(links.front().crossing)};
      VolumeKey last = no_volume;
      for (const DrivenLink& link : links) {
        const VolumeKey volume = levels.key_of(level, {link.crossing.cell});
        if (!block.links().links[link.index].tallied || volume == last) continue;
        parts.add_on_boundary({volume}, no_area, boundary);
        volumes.push_back(last = volume);
      }
    }
  }
  return volumes;
}

}  // namespace ostro
