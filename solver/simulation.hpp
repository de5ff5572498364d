// One flow: set it up, step it, measure it.
//
// Where several ranks share it, each has a Simulation of its own part. They all make the same calls, the
// constructor included, and get the same answers, unless a call says otherwise.
//
// A refined case has several levels, which are numbered as plan_levels() gives them. Steps, and cells without
// a level, are those of the coarsest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "geometry/voxelize.hpp"
#include "setup/case.hpp"
#include "setup/levels/level_plan.hpp"
#include "solver/measurements.hpp"
#include "solver/scalar_measurements.hpp"
#include "solver/transport/readings.hpp"

namespace ostro {

/// The version of the saved state, which is that of the checkpoint.
inline constexpr int state_format = 3;

class MovingBodies;
class Transport;

class Simulation {
 public:
  using StepObserver = std::function<void(const StepRecord&)>;

  /// Throws Error: bad input for a case that cannot work or that this build lacks, machine failure otherwise.
  explicit Simulation(Case flow, const Progress& progress = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Takes `steps` steps and waits for them. The observer sees each in order, a few hundred steps late at
  /// most, and must not call the simulation. Multiples of preferred_steps() run fastest.
  void advance(std::int64_t steps, const StepObserver& observer = {});
  [[nodiscard]] int preferred_steps() const;
  /// The step after which advance() breaks the flow's symmetry, if it does. See nudge.hpp.
  [[nodiscard]] std::optional<std::int64_t> nudge_step() const;
  /// A steady flow that carries scalars, and does not feel them, is frozen: only the scalars are stepped,
  /// until a boundary or the force is changed. This is then the flow's last step. See flow_freezer.hpp.
  [[nodiscard]] std::optional<std::int64_t> frozen_since() const;
  /// The steps that this object has taken with a frozen flow.
  [[nodiscard]] std::int64_t spared_steps() const;
  /// Asks for a flow that is nearer to its steady state than frozen_flow_tolerance. With 0 it never freezes.
  void freeze_only_within(double tolerance);

  [[nodiscard]] std::int64_t step() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] const Case& flow() const;
  [[nodiscard]] const Scaling& scaling() const;
  [[nodiscard]] const ExecutionInfo& execution() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// It is null unless the case has a temperature or species.
  [[nodiscard]] Transport* transport() const;

  /// It is null unless a body has a Body::motion.
  [[nodiscard]] const MovingBodies* moving_bodies() const;
  /// One for each body. One that stays in place has the velocity and the spin at which it slides.
  [[nodiscard]] std::vector<BodyState> body_states() const;
  /// advance() goes on after a departure, but a run should end.
  [[nodiscard]] std::optional<Departure> departure() const;

  [[nodiscard]] int level_count() const;
  [[nodiscard]] const LevelPlan& plan(int level) const;
  /// The case as a level sees it, on its own box. With one level, these two are flow() and scaling().
  [[nodiscard]] const Case& flow_of(int level) const;
  [[nodiscard]] const Scaling& scaling_of(int level) const;
  /// The true geometry of a level's whole box.
  [[nodiscard]] const Voxelization& geometry(int level = 0) const;
  /// The cells of that box that hold no flow: the solid ones, and those that are neither active nor ghosts.
  [[nodiscard]] const CellMask& vacant(int level = 0) const;
  /// The number of a level's active cells that are fluid.
  [[nodiscard]] std::int64_t active_cells(int level) const;
  /// Each body's volume and frontal area, from the levels that resolve it.
  [[nodiscard]] const std::vector<BodyMeasures>& body_measures() const;

  /// This costs as much as several steps.
  FlowTotals totals();
  /// Whether speeds are finite and below one cell a step, on a spread of cells. It is far cheaper than a
  /// step.
  bool is_bounded();
  /// The change is that since the last call, or since step 0.
  VelocityChange velocity_change();
  /// These two give the values of the last step, and zeros before the first.
  [[nodiscard]] std::vector<BodyLoad> loads() const;
  std::vector<PortFlow> ports();
  /// The acceleration that held the bulk velocity in the last step, its integral over all steps so far, and
  /// the fluid's present mean velocity, which costs a few steps. All are along it, and zero for a case
  /// without one.
  [[nodiscard]] double driving_acceleration() const;
  [[nodiscard]] double driving_impulse() const;
  double bulk_speed();
  /// The samples of each probe of the case. A point in a solid reads NaN.
  std::vector<std::vector<FlowSample>> probes();
  /// The flow in the given cells of a level, which must not be vacant.
  std::vector<FlowSample> sample(std::span<const Int3> cells, int level = 0);
  /// As sample(), but each rank names cells of its own choice, and pressures beside walls are corrected for
  /// the mass that the walls are paying back.
  std::vector<FlowSample> sample_held(std::span<const Int3> cells, int level = 0);
  /// The cells that each rank owns. They tile the level's box.
  [[nodiscard]] const std::vector<CellBox>& shares(int level = 0) const;
  /// `Real` is float or double. Each rank names a region of its own, which may be empty, and may reach up to
  /// one stride past its share. A cell that finer levels cover holds their mean over its fluid part, and is
  /// solid if most of it is.
  template <class Real>
  FlowField<Real> field(const Region& region);
  /// Reads any of the case's field_kinds() in the same way, and smooths it before it is thinned.
  template <class Real>
  NamedField<Real> field(const std::string& name, const Region& region, Filter filter = Filter::none);
  /// Reads a region of one level's box in the same way. Vacant cells hold zeros, but "solid" is the true
  /// geometry everywhere. Scalars have values in active cells only.
  template <class Real>
  NamedField<Real> level_field(int level, const std::string& name, const Region& region,
                               Filter filter = Filter::none);
  /// Reads a region anywhere in the domain, in cells of the coarsest spacing over 2^halvings. Each takes its
  /// value from the level that is active there: the mean of finer cells, or the coarser cell that holds it.
  /// Only the first rank gets the values.
  template <class Real>
  NamedField<Real> gather_field(const std::string& name, const Region& region, Filter filter = Filter::none,
                                int halvings = 0);
  /// The whole of a field of a single rank, in the device's memory, which the pointer keeps alive.
  template <class Real>
  std::shared_ptr<Real> device_field(const std::string& name);
  /// A digest of the fluid cells' populations that depends on nothing in Execution.
  std::string state_hash();

  // These are empty for a case without scalars. Their bits depend on nothing in Execution.

  /// One entry for each scalar. It costs about a step for each.
  std::vector<ScalarFigures> scalar_figures();
  /// One entry for each probe. A point where a scalar has no value reads NaN. No StepRecord has these.
  std::vector<ProbeScalars> scalar_probes();
  /// The first rank gets the faces of all ranks, by boundary.
  std::vector<SurfaceReading> scalar_surfaces(int scalar);
  /// It gets the temperatures just within the surfaces of conducting bodies in the same way. These readings
  /// have no normal, area or flow.
  std::vector<SurfaceReading> conducting_rims();

  /// Adds the present flow and scalars to the time averages, which stay on the device.
  void add_to_averages();
  void clear_averages();
  [[nodiscard]] std::int64_t averaged_samples() const;
  std::vector<PlaneAverage> plane_averages(int axis);
  /// One scalar's time average over the fluid in the same planes.
  std::vector<double> scalar_plane_averages(int scalar, int axis);
  /// These do for the time averages what save_state and load_state do for the flow.
  void save_averages(const std::function<void(std::span<const std::byte>)>& write);
  void load_averages(const std::function<void(std::span<std::byte>)>& read);

  /// These change a value from the next step on, and keep the geometry. Types and shapes must stay as they
  /// are.
  void set_face(int number, const Face& face);
  void set_opening(std::size_t number, const Opening& opening);
  void set_surface_motion(std::size_t body, Vec3 velocity, Vec3 spin);
  /// The body must have a prescribed motion already, and goes on from where it is.
  void set_motion(std::size_t body, const Motion& motion);
  /// Takes the `scalars` and the `power` of `values`, and nothing else.
  void set_body_heat(std::size_t body, const Body& values);
  void set_acceleration(const VectorExpression& acceleration);
  /// Only the speed of a bulk velocity can change. The force follows from its next adjustment on.
  void set_bulk_velocity(Vec3 velocity);

  /// Hands over all that a restart needs, in pieces of a few megabytes. Any Execution can take them back.
  /// Their layout is part of the checkpoint format. Only the first rank's `write` and `read` are called.
  void save_state(const std::function<void(std::span<const std::byte>)>& write);
  /// Takes the same bytes back: `read` fills the span it is given, or throws.
  void load_state(const std::function<void(std::span<std::byte>)>& read, int format = state_format);
  /// Replaces the flow by `flow_at(position)`, at step 0. The function is called from several threads.
  void start_from(const std::function<FlowSample(Vec3)>& flow_at);
  /// The same for one scalar, in the fluid and in conducting bodies.
  void start_scalar_from(int scalar, const std::function<double(Vec3)>& value_at);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ostro
