// All that the transport's kernels are told. Pointers are to the device's memory.
//
// Lengths are in cells of the finest level, and rates are for one of its steps. A scalar is stored less its
// offset and over its scale, so that it is of order 1. Capacities and conductivities are over the fluid's.
#pragma once

#include "backend/transport/padded_box.hpp"

namespace ostro {

using Floats = Triple<float>;

struct alignas(16) NodeRecord {
  Place place = 0;
  std::uint32_t first_face = 0, first_neighbour = 0;  ///< The next node's are the ends of its own.
  std::uint8_t level = 0, implied_faces = 0;
  std::uint16_t body = 0;
  float capacity = 0;       ///< Its volume times its material's capacity, or more if that would be too stiff.
  float volume = 0;         ///< The true one.
  float cleaning_gain = 1;  ///< It is under 1 where the whole gain would be unstable.
  float wall_area = 0;      ///< Its wetted area of modelled walls.
};

/// A node's gradient is the sum of these weights times its neighbours' differences from it.
struct alignas(16) GradientTerm {
  Place place = 0;
  Floats weight;
};

/// A volume's value at a face is read at a point on the face's normal, `depth` behind it.
struct FaceSide {
  std::uint32_t node = ~0U;
  float depth = 0;
  Floats aside;  ///< From the volume's centroid to that point.
};

enum class FaceFlow : std::uint8_t { none, between_cells, open_port, inlet };

struct alignas(16) FaceRecord {
  static constexpr std::uint32_t no_law = ~0U;

  FaceSide sides[2];
  Floats normal;  ///< It points away from the first side.
  float area = 0;
  std::uint32_t wall_law = no_law;
  FaceFlow flow = FaceFlow::none;

  /// From the first side's point to the second's, or to a boundary.
  [[nodiscard]] OSTRO_INLINE float span() const {
    return sides[0].depth + (flow == FaceFlow::between_cells ? sides[1].depth : 0);
  }
};

/// What a face on a modelled wall needs besides.
struct WallLawRecord {
  Place sample = 0;
  float height = 0, roughness = 0, wetted = 0;
  Floats velocity;  ///< Of the wall.
};

/// What a face does to one scalar.
enum class FaceRule : std::uint8_t {
  closed,
  within_fluid,
  within_solids,
  conjugate,  ///< The fluid meets a conducting body.
  fixed,      ///< The value is given. Where fluid leaves, it takes its own.
  carried,    ///< Fluid that enters brings the value, and nothing diffuses.
  given_flux,
};

struct alignas(16) FaceCondition {
  double amplitude = 0;  ///< Times the signal, it gives the value with its offset, or the whole face's flux.
  std::uint32_t signal = 0;
  FaceRule rule = FaceRule::closed;
};

struct SolidRecord {
  double conductivity = 0, capacity = 1;
  double heating = 0;  ///< Times the signal, it gives the power for each unit of volume.
  std::uint32_t signal = 0;
};

/// What a node tells its faces.
struct NodeState {
  double value = 0, lowest = 0, highest = 0;  ///< The last two span its neighbours and its walls.
  Floats gradient;
  float change = 0;
};

/// How a volume lies to the nearest moving body, in the volume's own cells.
struct Clearance {
  /// A volume that stays farther off than the first has `open` for both distances.
  static constexpr float nearest_open = 2.5F, open = 4, deepest = -3;
  static constexpr float widening_counts = 1024;

  float start = open, end = open;  ///< From the widened surface, at the step's start and its end.
  std::uint16_t body = 0;
  std::uint16_t widening = 0;  ///< What has been added to each side of a thin blade.

  [[nodiscard]] OSTRO_INLINE bool is_near() const { return start < open; }
};

/// The fluid of a volume that is near a moving body, in one step.
struct alignas(16) WetVolume {
  float outflow_share = 1;      ///< Of what its faces would take out.
  float room = 1;               ///< The share of the corrections and the diffusion that it can stand.
  float before = 1, after = 1;  ///< Over the whole volume.
};

/// What a moving body does to one scalar.
struct MovingWall {
  double amplitude = 0;                ///< Times the signal, it gives the value with its offset, or a flux.
  std::uint32_t signal = 0, slot = 0;  ///< The second is in the tallies.
  FaceRule rule = FaceRule::closed;
  bool is_total = false;  ///< Whether the flux is that of the whole surface, and not of a unit of area.
};

struct MeshTables {
  int dimensions = 2;
  const PaddedBox* boxes = nullptr;
  const PlaceRole* roles = nullptr;
  const NodeRecord* nodes = nullptr;
  const GradientTerm* neighbours = nullptr;
  const std::uint32_t* node_faces = nullptr;  ///< Each is twice the face's number, plus the node's side.
  const FaceRecord* faces = nullptr;
  const WallLawRecord* wall_laws = nullptr;
  std::uint32_t fluid_nodes = 0, own_nodes = 0;
};

/// The flow that carries all scalars through one step.
///
/// The cells' velocities are free of divergence only to the second order, and not at all beside a wall. So
/// each volume keeps the excess of fluid that its faces have let in, and a potential drives that excess out
/// again.
struct Carrier {
  const float* velocity = nullptr;  ///< By axis and place.
  std::int64_t stride = 0;
  const float* potential = nullptr;
  float* next_potential = nullptr;
  float* excess = nullptr;                ///< Over the volume. The first scalar's step moves it on.
  float* flows = nullptr;                 ///< What crosses each listed face, from its first side.
  const float* eddy_viscosity = nullptr;  ///< Null without LES or a wall model.
  float duration = 1;
  float damping = 0;  ///< The share of the potential that a step forgets.
  float viscosity = 0;
  Clearance* clearances = nullptr;  ///< These two are by place, and null if no body moves.
  WetVolume* wet_volumes = nullptr;
};

/// One scalar in one step.
struct ScalarStep {
  const double* values = nullptr;
  double* next_values = nullptr;
  const float* changes = nullptr;  ///< What each value gained in the last step.
  float* next_changes = nullptr;
  NodeState* states = nullptr;
  double* gains =
      nullptr;  ///< What each side of each face gains, beyond its own value in the fluid that crosses.
  const FaceCondition* conditions = nullptr;
  const SolidRecord* solids = nullptr;  ///< By body, and so is the next.
  const MovingWall* moving_walls = nullptr;
  const double* signals = nullptr;
  double offset = 0, diffusivity = 0;
  double solid_capacity = 1;  ///< It multiplies those of all solid volumes.
  float eddy_share = 0;       ///< The eddy diffusivity over the eddy viscosity.
  float decayed = 0;          ///< The share that decays in the step.
  float surviving = 1;        ///< The share that is left of what a source adds during the step.
  double kader_offset = 0;
  Floats buoyancy;  ///< The acceleration for a unit of the scalar.
  bool is_first = true;
};

/// What most tasks need.
struct TransportJob {
  MeshTables mesh;
  Carrier carrier;
  ScalarStep scalar;
};

}  // namespace ostro
