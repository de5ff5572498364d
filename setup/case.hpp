// A flow problem as a validated plain struct, in SI units.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/domain.hpp"
#include "core/error.hpp"
#include "core/expression.hpp"
#include "core/ranks.hpp"
#include "core/waveform.hpp"
#include "geometry/body.hpp"
#include "setup/boundary_kinds.hpp"
#include "setup/estimate/survey_figures.hpp"
#include "setup/scalars.hpp"

namespace ostro {

/// Faces are numbered 2 * axis + side.
inline constexpr std::array<const char*, 6> face_names{"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"};

/// The unit normal of a face, which points into the domain.
inline Vec3 inward_normal(int face) {
  Vec3 normal;
  normal[face / 2] = face % 2 == 0 ? 1 : -1;
  return normal;
}

/// Synthetic eddies that an inlet adds to its mean flow.
struct InletTurbulence {
  double intensity = 0;          ///< The root-mean-square of each component, over the inlet's mean speed.
  std::optional<double> length;  ///< Their integral scale, m.
  std::uint64_t seed = 1;
  bool is_picked = false, has_picked_length = false;  ///< Whether Ostro chose all of it, or its length alone.
};

struct Face {
  BoundaryType type = BoundaryType::periodic;
  VectorExpression velocity;  ///< Used by a kind that prescribes a velocity.
  Expression pressure;        ///< Used by a kind that prescribes a pressure.
  Waveform waveform;  ///< Multiplies the velocity, or the pressure's difference from the pressure level.
  double sponge = 0;  ///< Thickness of an outflow's layer of raised viscosity, m.
  Location where;
  WallFinish finish;
  std::optional<InletTurbulence> turbulence;
  ScalarConditions scalars;

  [[nodiscard]] const BoundaryKind& kind() const { return kind_of(type); }
  [[nodiscard]] bool moves() const { return !std::ranges::all_of(velocity, &Expression::is_zero); }
  [[nodiscard]] bool is_resting_wall() const { return kind().is_wall() && !moves(); }
};

enum class Profile { uniform, parabolic };

/// A disc on a body's surface that acts as an inlet or an outlet.
struct Opening {
  std::string name;
  Vec3 center;
  Vec3 normal;  ///< It has unit length and points into the fluid.
  double radius = 0;
  BoundaryType type = BoundaryType::pressure;
  VectorExpression velocity;  ///< With a parabolic profile, the mean over the cap.
  Expression flow_rate;       ///< A function of t alone; positive into the fluid.
  Expression pressure;
  Profile profile = Profile::uniform;
  Waveform waveform;
  Location where;
  std::optional<InletTurbulence> turbulence;
  ScalarConditions scalars;

  [[nodiscard]] const BoundaryKind& kind() const { return kind_of(type); }
};

struct Probe {
  std::string name;
  std::vector<Vec3> points;
  bool every_step = false;  ///< Whether each StepRecord carries this probe.
  Location where;
};

/// What the case leaves out is estimated by estimate_flow.
struct Reference {
  std::optional<double> velocity, length, area;
  Vec3 drag_direction{1, 0, 0}, lift_direction{0, 1, 0};
  std::optional<double> temperature_difference;  ///< Of Nusselt numbers, K.
};

/// What `pressure` faces and openings do about sound.
enum class Outlets { fixed, quiet_start, absorbing };

/// The choices that a case leaves to pick_numerics.
struct Automatic {
  bool collision = false, lattice = false, les = false, magic = false, precision = false;
  bool time_step = false, outlets = false, start = false, wall_model = false, eddies = false;
};

/// One such choice, as a key and a value of the case file.
struct Pick {
  std::string key, value, reason;
};

struct Numerics {
  std::string lattice = "D2Q9";    ///< One of lattice_names().
  std::string collision = "trt";   ///< One of collision_names().
  std::string precision = "fp32";  ///< One of precision_names().
  std::optional<double> magic;     ///< TRT's (tau+ - 1/2)(tau- - 1/2). See Scaling::magic.
  std::optional<double> lattice_velocity, tau, time_step;  ///< At most one is set.
  Location where;                     ///< The key that sets the time step, or else the viscosity.
  std::optional<double> smagorinsky;  ///< The constant of the eddy viscosity; not set without LES.
  int derivative_order = 2;           ///< The order of the differences in derived fields: 2, 4 or 6.
  Outlets outlets = Outlets::fixed;
  /// Replaces the usual Hydrostatics::gravity, for populations that were stored with another.
  std::optional<Vec3> balanced_acceleration;
  Automatic automatic;
  int caution = 0;  ///< The degree of caution with which pick_numerics made the picks.
  std::vector<Pick> picks;
  bool is_vreman = false;   ///< Whether the eddy viscosity is Vreman's, with 2.5 times the constant's square.
  bool wall_model = false;  ///< Whether walls that do not say otherwise follow the law of the wall.
  /// The keys that a fluid's preset and `tunnel` stand for. They are picked once, when the case is loaded.
  std::vector<Pick> setup_picks;
};

enum class Backend { automatic, cpu, cuda };
/// From "auto", "cpu" or "cuda".
inline Backend backend_named(const std::string& name) {
  return name == "cpu" ? Backend::cpu : name == "cuda" ? Backend::cuda : Backend::automatic;
}

enum class Storage { automatic, dense, sparse };

/// Nothing here changes a result. Zero means automatic.
struct Execution {
  Backend backend = Backend::automatic;
  int threads = 0;
  Int3 blocks;
  int steps_per_pass = 0;
  Storage storage = Storage::automatic;
  /// Tests and profiles may take this window shape in place of the fastest. The count starts at 1 and wraps
  /// round.
  int window_shape = 0;
  Location where;
  Ranks* ranks = &Ranks::alone();  ///< The processes that share the run. They must outlive it.
  /// The number of layers along a window's march. By default there are enough to fill the device.
  int window_length = 0;
  /// Which of the visible GPUs to use, counted from 0. The further ranks of a machine count on from it.
  std::optional<int> gpu;
};

/// Random eddies added to the initial velocity. They are free of divergence, and depend on the seed alone.
struct Perturbation {
  double amplitude = 0;          ///< Their root-mean-square speed, m/s.
  std::optional<double> length;  ///< Their size, m. By default the reference length.
  std::uint64_t seed = 1;
};

/// A kinematic viscosity as a formula of position.
struct ViscosityField {
  Expression value;
  Location where;
};

/// One entry of `refine`: the cells near a body's surface, or those within a shape.
struct Refinement {
  std::optional<std::size_t> body;
  Shape shape;                   ///< Used unless there is a body.
  double spacing = 0;            ///< The largest cell that may lie there, m.
  std::optional<double> within;  ///< How far from the surface or past the shape it reaches, m.
  Location where;
};

struct LevelPlan;  // See setup/levels/level_plan.hpp.

struct Case {
  std::string name;
  Domain domain;
  Location domain_where;  ///< The key that sets the resolution.
  double viscosity = 0;   ///< Kinematic, m^2/s. For a field, this is its lowest value.
  double density = 1;
  Reference reference;
  Numerics numerics;
  std::array<Face, 6> faces;
  std::vector<Body> bodies;
  std::vector<Opening> openings;
  VectorExpression initial_velocity;
  std::optional<Expression> initial_pressure;  ///< By default the pressure level.
  VectorExpression acceleration;
  std::vector<Probe> probes;
  Execution execution;
  bool potential_start = false;      ///< Starts from potential flow, in place of initial_velocity.
  bool consistent_pressure = false;  ///< Solves for the initial pressure, in place of initial_pressure.
  std::optional<Perturbation> perturbation;
  /// Kept so that estimate_flow need not survey the passages again. It may be null.
  std::shared_ptr<const std::optional<Survey>> survey;
  bool may_nudge =
      false;  ///< Whether a symmetric flow that may be unstable is disturbed. See picks/nudge.hpp.
  std::optional<ViscosityField> viscosity_field;
  /// The fluid's mean velocity, which a uniform force along it holds. It lies along periodic axes.
  std::optional<Vec3> bulk_velocity;
  /// Starts from the profile that a flow along periodic axes is expected to reach, in place of
  /// initial_velocity.
  bool developed_start = false;
  std::vector<Refinement> refine;  ///< `domain` is then the coarsest grid.
  /// Kept so that plan_levels need not grade the levels again. It may be null.
  std::shared_ptr<const std::vector<LevelPlan>> levels;
  const Case* whole = nullptr;  ///< In the case of one level among several, that of the whole domain.
  /// Whether `tunnel` has set the case up, as a body in an unbounded stream or above a ground.
  bool is_tunnel = false;
  /// In a tunnel, the width of the largest body's wake, m. Over the stream's speed it is the time scale on
  /// which the forces vary.
  std::optional<double> wake_width;
  std::optional<Heat> heat;
  std::vector<Species> species;
};

inline bool has_moving_bodies(const Case& flow) { return std::ranges::any_of(flow.bodies, &Body::moves); }
inline bool has_scalars(const Case& flow) { return flow.heat || !flow.species.empty(); }
/// The temperature comes first, if the case has one, and then the species.
inline std::vector<std::string> scalar_names(const Case& flow) {
  std::vector<std::string> names(flow.heat ? 1 : 0, "temperature");
  for (const Species& species : flow.species) names.push_back(species.name);
  return names;
}

/// Whether the law of the wall stands in for the boundary layer. An image has no surface to model, and a
/// moving body has no cut cells.
inline bool has_wall_model(const Case& flow, const Body& body) {
  return !body.is_image() && !body.moves() && body.finish.has_model.value_or(flow.numerics.wall_model);
}
inline bool has_wall_model(const Case& flow, const Face& face) {
  return face.kind().is_wall() && face.finish.has_model.value_or(flow.numerics.wall_model);
}
inline bool has_wall_model(const Case& flow) {
  const auto has_it = [&](const auto& wall) { return has_wall_model(flow, wall); };
  return std::ranges::any_of(std::span(flow.faces).first(2 * std::size_t(flow.domain.dimensions)), has_it) ||
         std::ranges::any_of(flow.bodies, has_it);
}

/// Whether any face or opening has the trait, as in any_boundary(flow, &BoundaryKind::is_inlet).
inline bool any_boundary(const Case& flow, bool (BoundaryKind::*trait)() const) {
  const auto has_trait = [&](const auto& boundary) { return (boundary.kind().*trait)(); };
  return std::ranges::any_of(std::span(flow.faces).first(2 * std::size_t(flow.domain.dimensions)),
                             has_trait) ||
         std::ranges::any_of(flow.openings, has_trait);
}

}  // namespace ostro
