// The control volumes that carry the scalars: one mesh over the active cells of all levels, as one rank sees
// it.
//
// Each active cell whose centre lies in the fluid or in a conducting body has a volume, at that cell's place.
// The other pieces of a cut cell join the volume of the same filling with which they share the most area. One
// that can join none is a volume of its own, at a place past the boxes. Other bodies hold no volumes.
//
// A face is plain if it lies in the middle of four whole cells of fluid in a line, all active on one level
// and with open sides between them. A face of the domain may stand for the first or the last of them. The
// kernels find plain faces from the places alone. All other faces are listed, but for those between a plain
// solid cell and its neighbours, which are likewise implied. A volume with a listed face is a node.
//
// Lengths are in cells of the finest level. Nothing but the numbers of places, nodes and faces depends on the
// ranks, the blocks or the threads: a face has the same direction and bits on both ranks that list it, and a
// node has its faces in the same order.
#pragma once

#include <span>
#include <vector>

#include "backend/transport/padded_box.hpp"
#include "geometry/cut_volumes.hpp"

namespace ostro {

class Hierarchy;

inline constexpr std::uint32_t no_node = ~0U;

struct MeshNode {
  Place place = 0;
  int level = 0;
  Int3 cell;                 ///< In its level's box.
  bool holds_center = true;  ///< Whether it has its cell's place, and so its cell's velocity.
  Filling filling = filled_with_fluid;
  double volume = 0;
  Vec3 offset;  ///< From its cell's centre to its centroid.
  /// Bit 2 axis + side is set where its face is plain or, in a solid, leads to a plain solid cell.
  std::uint8_t implied_faces = 0;
  std::uint32_t first_face = 0, face_count = 0;  ///< In TransportMesh::faces_of_nodes.
};

/// Of a face between the fluid and a solid, the fluid is the first.
struct MeshFace {
  std::uint32_t first = 0, second = no_node;
  /// Its body, face or opening, numbered as by Boundaries::driver_of in the whole case. Between the fluid and
  /// a conducting body it is that body. It is -1 for any other face between two nodes.
  int boundary = -1;
  Vec3 area;                     ///< It points away from the first.
  double wetted = 0;             ///< Its true area.
  Vec3 from_first, from_second;  ///< From each node's centroid to the face's.
  Vec3 position;                 ///< Of its centroid, in metres.
  /// On a modelled wall: a volume of fluid about wall_sample_height of the first's cells above the face, and
  /// its centroid's height. Where there is no room, it is the first itself. Elsewhere the height is 0.
  Place sample = 0;
  double sample_height = 0;
};

/// What this rank and another send each other. Both list them in the same order.
struct MeshTraffic {
  int rank = 0;
  std::vector<Place> sent_places, received_places;
  std::vector<std::uint32_t> sent_nodes, received_nodes;
};

struct TransportMesh {
  int dimensions = 2;
  std::vector<PaddedBox> boxes;  ///< One for each level.
  std::size_t places = 0;  ///< Any place of a box may be read with its whole aligned run, and those round it.
  std::vector<PlaceRole> roles;  ///< By place.

  /// First come this rank's nodes of fluid, then those of solids, and then other ranks' nodes that its faces
  /// lead to. Each part of its own rises by place. Other ranks' nodes have no faces here.
  std::vector<MeshNode> nodes;
  std::uint32_t fluid_nodes = 0, own_nodes = 0;
  /// All listed faces of this rank's nodes. First come those with fluid on a side. A cell with a lattice link
  /// through a port is a node, and has exactly one face of that port, which may have no area.
  std::vector<MeshFace> faces;
  std::uint32_t fluid_faces = 0;
  std::vector<std::uint32_t> faces_of_nodes;

  struct PlainSolid {
    Place place;
    std::uint16_t body, level;
  };
  std::vector<PlainSolid> plain_solids;  ///< They rise by place.
  /// For each level, the body of each of this rank's active solid cells. They are sorted by z, y and x, and
  /// may cover more cells.
  std::vector<std::vector<BodyRun>> body_runs;

  /// A halo's place holds the value of its cell, of that cell's periodic image, or beyond another face of the
  /// domain that of the nearest cell. This holds at least where an implied face reads it. Faces between nodes
  /// of this rank name their own places, and need no halo. These are the copies within the rank.
  std::vector<Place> copied_from, copied_to;
  /// They bring the rest of the halos, other ranks' nodes and the samples. No sent place is a copy itself.
  std::vector<MeshTraffic> traffic;

  [[nodiscard]] std::span<const std::uint32_t> faces_of(const MeshNode& node) const {
    return std::span(faces_of_nodes).subspan(node.first_face, node.face_count);
  }
};

/// Collective. Throws Error (bad input) if a rank has more places than it can number.
TransportMesh make_transport_mesh(const Hierarchy& levels);

}  // namespace ostro
