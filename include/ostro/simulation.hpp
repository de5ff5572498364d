// A case that another program drives. Include ostro/ostro.hpp to get it.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ostro/error.hpp"
#include "ostro/export.hpp"

// The namespace keeps these names apart from the solver's own. ostro/ostro.hpp brings them into `ostro`.
namespace ostro::api {

/// In SI units, as every number here is. In 2D the z of a vector is 0, and a torque has only z.
using Vector = std::array<double, 3>;

/// Cell (i, j, k) has its centre at origin + spacing * (i + 1/2, j + 1/2, k + 1/2).
struct Grid {
  int dimensions = 2;
  std::array<int, 3> cells{};
  Vector origin{};
  double spacing = 0;
  double time_step = 0;
};

/// The cells of one spacing. A case without `refine` has one level.
struct Level {
  Grid grid;               ///< A box at that spacing around them and all finer ones.
  std::int64_t cells = 0;  ///< The fluid cells that no finer level covers.
};

/// What the fluid did to a body in the last step. In 2D, per metre of span.
struct Load {
  std::string body;
  Vector force{}, torque{};
  double cd = 0, cl = 0;
};

/// Where a body is now, and how it moves. One that stays in place has the velocity and the spin at which its
/// surface slides.
struct BodyMotion {
  std::string body;
  Vector position{}, velocity{};  ///< Of its pivot.
  Vector angle{};                 ///< The radians by which it has turned, with whole turns counted.
  Vector spin{};
  double power = 0;  ///< What it put into the fluid in the last step.
};

struct ProbeReading {
  std::string name;
  std::vector<Vector> points, velocity;
  std::vector<double> pressure;
  std::vector<double> temperature;                     ///< It is empty for a case without heat.
  std::map<std::string, std::vector<double>> species;  ///< By name.
};

/// A copy of one quantity at every cell's centre: values[((z * cells[1] + y) * cells[0] + x) * components +
/// c]. It outlives the simulation. Vectors have three components in 2D too.
template <class Real>
struct OSTRO_EXPORT Field {
  std::shared_ptr<Real> values;
  std::array<int, 3> cells{};
  int components = 1;
  bool on_gpu = false;
  int gpu = 0;  ///< The number of that GPU, as cudaSetDevice takes it.
};

/// Where a run writes, as the options of `ostro run` with these names.
struct Output {
  std::filesystem::path out;  ///< Nothing is written if it is empty.
  bool resume = false, overwrite = false;
};

/// A moment of a simulation, in the host's memory.
struct SavedMoment;
using Snapshot = std::shared_ptr<const SavedMoment>;

/// Every call may throw Error, with the message that the `ostro` program would print. Simulations share
/// nothing, so each thread may have its own.
class OSTRO_EXPORT Simulation {
 public:
  /// Asked about ten times a second during a long call, which returns early if the answer is true.
  using ShouldStop = std::function<bool()>;

  /// Sets a case up at step 0, and writes nothing. Overrides are KEY=VALUE, as --set takes them.
  explicit Simulation(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});
  /// The same from YAML or JSON text. `file` is where it counts as lying, for its name, paths and messages.
  static Simulation from_text(std::string_view text, const std::filesystem::path& file = "case",
                              const std::vector<std::string>& overrides = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Goes past the case's end if need be.
  void step(std::int64_t count = 1, const ShouldStop& should_stop = {});
  /// Goes on to the case's end, and returns the text of summary.json.
  std::string run(const Output& output = {}, const ShouldStop& should_stop = {});

  /// Changes an inflow, a pressure, a body's motion, the forcing, or a boundary's temperature,
  /// heat flux, power or species from the next step on. The path is a
  /// key as --set takes it, and the text is YAML. Numbers take a path that parses nothing.
  void set(std::string_view path, std::string_view yaml);
  void set(std::string_view path, std::span<const double> numbers);
  void set(std::string_view path, std::initializer_list<double> numbers) {
    set(path, std::span(numbers.begin(), numbers.size()));
  }
  void set(std::string_view path, double number) { set(path, std::span(&number, 1)); }

  [[nodiscard]] std::int64_t steps() const;
  [[nodiscard]] double time() const;
  /// The whole domain in its coarsest cells. A step is one of theirs.
  [[nodiscard]] Grid grid() const;
  /// From the coarsest to the finest.
  [[nodiscard]] std::vector<Level> levels() const;
  /// The cells whose centres lie in a box, at the spacing of one of levels(). A box without thickness gives
  /// the layer of cells that holds it.
  [[nodiscard]] Grid subgrid(const Vector& min, const Vector& max, int level) const;
  /// "cpu" or "cuda".
  [[nodiscard]] const std::string& backend() const;
  /// "fp16", "fp32" or "fp64".
  [[nodiscard]] const std::string& precision() const;
  /// About the case and its set-up.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// These have an entry for each body. The device is not asked.
  [[nodiscard]] std::vector<Load> forces() const;
  [[nodiscard]] std::vector<BodyMotion> motions() const;
  std::vector<ProbeReading> probes();
  /// The text of summary.json for the present step. It reads the whole grid.
  std::string summary();
  /// One number of that summary, by a path such as "bodies.cylinder.cd".
  double quantity(const std::string& path);

  /// For float and double, and any name that `output.fields` takes. It lies on grid(), and a cell that finer
  /// ones cover holds their mean.
  template <class Real>
  Field<Real> field(const std::string& name);
  /// The same on a level's grid or a subgrid. Where the flow has coarser cells, their values are repeated.
  template <class Real>
  Field<Real> field(const std::string& name, const Grid& part);
  /// The field on grid(), in the memory where the flow is computed. It is complete on return, so any stream
  /// may read it.
  template <class Real>
  Field<Real> device_field(const std::string& name);

  /// Snapshots and checkpoints hold the flow, its statistics and the values given to set(). They fit any
  /// simulation of the same case.
  Snapshot snapshot();
  void restore(const Snapshot& snapshot);
  void save_checkpoint(const std::filesystem::path& file);
  /// From such a file, or from an output folder.
  void load_checkpoint(const std::filesystem::path& path);

 private:
  struct State;
  explicit Simulation(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

OSTRO_EXPORT const char* version();

}  // namespace ostro::api
