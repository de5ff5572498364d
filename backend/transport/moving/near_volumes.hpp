// The volumes of fluid that may be near a moving body, and their faces. They are all nodes, and the plain
// cells of those tiles that the device has listed for this step.
#pragma once

#include "backend/motion/frame.hpp"
#include "backend/transport/moving/face_gate.hpp"
#include "backend/transport/plain_tasks.hpp"

namespace ostro {

struct alignas(16) NearTile {
  static constexpr int side = 4;

  Int3 corner;  ///< Its first cell.
  int level = 0;
};

struct NearVolume {
  Place place = 0;
  int level = 0;
  const NodeRecord* node = nullptr;  ///< Null for a plain cell.
  Vec3 point;                        ///< Its centroid, in its level's cells.
  float size = 1, capacity = 1;
};

/// A face, as one of its volumes sees it.
struct VolumeSide {
  static constexpr int listed = -1;

  Place other = 0;       ///< On a boundary it is the volume's own.
  bool is_first = true;  ///< Whether the volume is the face's first side.
  int axis = listed;
  std::uint32_t face = 0;  ///< The number of a listed face.
  float area = 0, distance = 0, other_size = 1;

  [[nodiscard]] OSTRO_INLINE Place first(Place own) const { return is_first ? own : other; }
  [[nodiscard]] OSTRO_INLINE FaceGate gate(const TransportJob& job, Place own) const {
    return {job, first(own), is_first ? other : own};
  }
};

/// What the tasks on these volumes are told.
struct NearJob : TransportJob {
  const BodyFrame* frames = nullptr;  ///< By level, at the start of the batch.
  int row = 0;     ///< The coarsest level's steps from there, at which the bodies are known.
  float lead = 0;  ///< The time from then to the start of the scalars' step.
  const NearTile* tiles = nullptr;
  std::uint32_t* list = nullptr;  ///< The number of listed tiles, and then those, in any order.
  const Vec3* node_points = nullptr;

  [[nodiscard]] OSTRO_INLINE BodyFrame frame(int level) const {
    return frames[level].after(row * (mesh.boxes[0].size / mesh.boxes[level].size));
  }
  [[nodiscard]] OSTRO_INLINE int tile_bits() const { return 2 * mesh.dimensions; }
  /// The nodes come first.
  [[nodiscard]] OSTRO_INLINE std::int64_t items() const {
    return mesh.fluid_nodes + (std::int64_t{list[0]} << tile_bits());
  }
  [[nodiscard]] OSTRO_INLINE float side_area(float size) const {
    return mesh.dimensions == 3 ? size * size : size;
  }

  /// Calls task(volume) if the item is a volume that is near a body, or that the task is to measure.
  template <class Task>
  OSTRO_INLINE void visit(std::uint32_t item, const Task& task) const {
    const auto is_wanted = [&](Place place)
                               OSTRO_LAMBDA { return Task::measures || carrier.clearances[place].is_near(); };
    NearVolume own;
    if (item < mesh.fluid_nodes) {
      const NodeRecord* node = mesh.nodes + item;
      if (!is_wanted(node->place)) return;
      own = {node->place,   node->level, node, node_points[item], float(mesh.boxes[node->level].size),
             node->capacity};
    } else {
      item -= mesh.fluid_nodes;
      const NearTile tile = tiles[list[1 + (item >> tile_bits())]];
      const int within = int(item & ((1U << tile_bits()) - 1));
      const Int3 cell = tile.corner + Int3{within % 4, within / 4 % 4, within / 16};
      const PaddedBox& box = mesh.boxes[tile.level];
      const Place place = box.place_of(cell);
      if (!box.owned.contains(cell) || mesh.roles[place] != PlaceRole::plain_fluid || !is_wanted(place))
        return;
      const auto size = float(box.size);
      own = {place,   tile.level,
             nullptr, {double(cell.x), double(cell.y), double(cell.z)},
             size,    size * side_area(size)};
    }
    task(own);
  }

  template <class Visit>
  OSTRO_INLINE void for_each_side(const NearVolume& own, const Visit& visit) const {
    for (int side = 0; side < 2 * mesh.dimensions; ++side) {
      if (own.node != nullptr && (own.node->implied_faces >> side & 1U) == 0) continue;
      const int step = mesh.boxes[own.level].step_along(side / 2);
      const bool is_first = side % 2 == 1;
      visit(VolumeSide{own.place + (is_first ? step : -step), is_first, side / 2, 0, side_area(own.size),
                       own.size, own.size});
    }
    if (own.node == nullptr) return;
    for (std::uint32_t k = own.node[0].first_face; k < own.node[1].first_face; ++k) {
      const std::uint32_t number = mesh.node_faces[k] / 2, side = mesh.node_faces[k] % 2;
      const FaceRecord& face = mesh.faces[number];
      const bool is_inner = face.flow == FaceFlow::between_cells;
      const NodeRecord& other = is_inner ? mesh.nodes[face.sides[1 - side].node] : *own.node;
      visit(VolumeSide{other.place, side == 0, VolumeSide::listed, number, face.area, face.span(),
                       float(mesh.boxes[other.level].size)});
    }
  }

  /// What would cross an open plain face from its first side, for a cell of unit volume.
  [[nodiscard]] OSTRO_INLINE float plain_flow(const NearVolume& own, const VolumeSide& side) const {
    return flow_above(carrier, PlainGrid(mesh.boxes[own.level], carrier.duration), side.axis,
                      side.first(own.place));
  }

  /// The volume's part of the nearest body's surface, which is the slope of `share(distance)` along the
  /// normal. With the faces' conductances it makes the diffusion of a linear field exact, at any angle.
  template <class Share>
  [[nodiscard]] OSTRO_INLINE float wall_area(const NearVolume& own, float Clearance::*time,
                                             const Share& share) const {
    const float distance = carrier.clearances[own.place].*time;
    float area = 0;
    for_each_side(own, [&](const VolumeSide& side) OSTRO_LAMBDA {
      const Clearance other = carrier.clearances[side.other];
      const float slope = (other.*time * side.other_size - distance * own.size) / side.distance;
      if (other.is_near()) area += side.area * smaller(share(other.*time) - share(distance), 0.0F) * slope;
    });
    return larger(area, 0.0F);
  }

  /// A volume that is deep in a body, and empty, exchanges nothing.
  [[nodiscard]] OSTRO_INLINE bool is_buried(Place place) const {
    return carrier.clearances[place].end == Clearance::deepest && carrier.wet_volumes[place].before == 0;
  }

  /// A covered volume follows the neighbours that are nearer to the fluid, and is thus ready for its return.
  /// This gives their mean difference from it.
  template <class Value>
  [[nodiscard]] OSTRO_INLINE float outward_difference(const NearVolume& own, const Value* values) const {
    float sum = 0, weights = 0;
    for_each_side(own, [&](const VolumeSide& side) OSTRO_LAMBDA {
      const float weight =
          larger(carrier.clearances[side.other].end - carrier.clearances[own.place].end, 0.0F);
      sum += weight * float(values[side.other] - values[own.place]);
      weights += weight;
    });
    return weights > 0 ? sum / weights : 0;
  }
};

}  // namespace ostro
