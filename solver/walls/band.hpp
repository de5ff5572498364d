// The cells near a modelled wall, their fluid points, and which of those points' links are open. Both ends of
// a link get the same answer, so that no mass is lost.
#pragma once

#include <vector>

#include "geometry/cell_parts.hpp"
#include "geometry/wall_pieces.hpp"
#include "solver/walls/ports.hpp"

namespace ostro {

/// This is the share of a cell that one point stands for.
inline constexpr int point_share = whole_cell / points_per_cell;

/// Its directions are those of outgoing populations.
struct BandCell {
  Int3 cell;
  CellParts parts;
  bool has_fluid_center = false;
  /// These have a bit for each link of the centre that another rule gives, and that a modelled body cuts.
  std::uint32_t given = 0, cut = 0;
  std::uint32_t ports = 0;        ///< This has a bit for each direction that leaves by a port in a face.
  bool meets_plain_body = false;  ///< Whether a link of the centre meets a body that has no model.
  std::uint16_t body = 0;         ///< This is a modelled body that cuts a link, or else any modelled one.
  Triple<std::int8_t> image;
  /// For some directions, the points whose links meet a wall but do not end in a solid.
  std::vector<std::pair<int, PointSet>> walled;
  std::vector<Bounce> bounces;
  std::vector<PopulationShare> fluxes;  ///< Their fragments are the parts of this cell that take them.

  /// The rules of walls with no model know nothing of points. So a cell that has one is all fluid, and its
  /// links are open or blocked as those of its centre are.
  [[nodiscard]] bool is_whole() const { return given != 0; }
  [[nodiscard]] PointSet fluid() const { return parts[0] | parts[1] | parts[2] | parts[3]; }
  [[nodiscard]] PointSet walled_along(int direction) const;
};

/// Where the populations go that leave a cell in one direction.
struct Route {
  enum class Kind : std::uint8_t {
    given,     ///< Another rule replaces them.
    port,      ///< They leave through a face, unless a body is in the way.
    rests,     ///< A resting face without a model bounces them.
    closed,    ///< They reach a face that has no rule for them.
    streams,   ///< They go on to the partner.
    reflects,  ///< A face mirrors them to the partner.
  };

  Kind kind = Kind::streams;
  Int3 step;                          ///< It leads to the partner, along any faces that the link meets.
  int along = 0;                      ///< This is the direction of that step.
  int back = 0;                       ///< The partner's populations of this direction come here in return.
  const BandCell* partner = nullptr;  ///< It is null if the partner is not in the band.

  [[nodiscard]] bool has_partner() const { return kind == Kind::streams || kind == Kind::reflects; }
};

/// Returns whether a face's link is reflected at all the faces that it passes.
bool is_reflection(const Case& flow, const Crossing& link, Int3 velocity);

class Band {
 public:
  Band(const Case& flow, const Voxelization& geometry, const Crossings& crossings, const PortLinks& ports,
       const PointCover& cover, const WallSurvey& survey);

  [[nodiscard]] const Domain& domain() const { return flow_.domain; }
  [[nodiscard]] const PortLinks& ports() const { return ports_; }
  [[nodiscard]] std::span<const Int3> velocities() const { return velocities_; }
  [[nodiscard]] int direction_of(Int3 c) const { return directions_[9 * c.z + 3 * c.y + c.x + 13]; }

  /// They are sorted by z, y and x. Cells with no fluid at all are left out.
  [[nodiscard]] std::span<BandCell> cells() { return cells_; }
  /// Returns null for a cell that is not in the band.
  [[nodiscard]] BandCell* find(Int3 cell);
  [[nodiscard]] bool has_cell_in(const CellBox& box) const;

  [[nodiscard]] Route route(const BandCell& from, int direction) const;
  /// Returns whether the link of the centres decides for all points.
  [[nodiscard]] static bool is_decided_by_centers(const BandCell& from, const Route& route) {
    return route.partner == nullptr || from.is_whole() || route.partner->is_whole();
  }
  /// Returns the points that reach the partner. Unless the centres decide, all BandCell::walled must be
  /// known.
  [[nodiscard]] static PointSet open_points(const BandCell& from, int direction, const Route& route);

 private:
  void list_cells(const Voxelization& geometry, const Crossings& crossings, const PointCover& cover,
                  const CellMask& touched);
  void read_crossings(const Voxelization& geometry, BandCell& own, std::span<const Crossing> links) const;
  [[nodiscard]] bool may_have_fragments(Int3 cell) const;

  const Case& flow_;
  const PortLinks& ports_;
  std::span<const Int3> velocities_;
  std::array<int, 27> directions_{};
  std::vector<BandCell> cells_;
  CellIndex index_;
};

/// Calls `work(0)` to `work(count - 1)` on all threads, for work that is too short for a task of its own.
void parallel_in_chunks(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace ostro
