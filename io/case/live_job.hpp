// A job whose inflows, pressures, surface motions and forcing change while it runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "io/job.hpp"

namespace ostro {

struct CaseNode;
struct Reading;

/// What a Simulation must be told of: Case::faces[number], openings[number], bodies[number] or acceleration.
struct ChangedPart {
  enum class Kind : std::uint8_t { face, opening, body, forcing };
  Kind kind = Kind::forcing;
  std::size_t number = 0;
};

class LiveJob {
 public:
  /// Hands a change to the solver. If it throws, the change is undone.
  using Listener = std::function<void(const Case& flow, ChangedPart part)>;

  /// Takes a job as load_job gives it. No file is read again.
  explicit LiveJob(Job job);

  /// Sets the key at a dotted path to a YAML value, written as in a case. A table's path starts from the
  /// working folder. Throws Error (bad input), and then nothing has changed.
  void set(std::string_view path, std::string_view yaml, const Listener& listener);
  /// The same for a number or a vector in SI units. It parses and formats nothing.
  void set(std::string_view path, std::span<const double> numbers, const Listener& listener);
  /// Goes back to the values that a copy of this job holds.
  void restore(const LiveJob& earlier, const Listener& listener);

  [[nodiscard]] const Case& flow() const { return job_.flow; }
  /// Brings `physics` and `resolved_yaml` up to date. Once a value has changed, they also state the time
  /// step, reference velocity and magic number, which came from the first values and stay.
  const Job& job();

 private:
  struct Setting;
  struct Origin;
  struct Value {
    VectorExpression components;                   ///< A scalar is the first.
    std::vector<std::pair<double, double>> table;  ///< Of a scale.
    bool repeat = false;
    std::shared_ptr<const CaseNode> written;  ///< Null if it was given as numbers.
  };

  /// Swaps the value with the case's.
  static void exchange(const Setting& setting, Value& value, Case& flow);
  void apply(const Setting& setting, Value value, const Listener& listener);
  void check_spin(const Setting& setting);
  void write_changes(CaseNode& root) const;
  /// The face or opening of a setting, with its other values as they stand now.
  CaseNode conformed_port(const Setting& setting, Reading& reading) const;
  void pin_first_scaling(CaseNode& root);

  Job job_;
  std::shared_ptr<const Origin> origin_;
  std::map<const Setting*, Value> changes_;  ///< The keys lie in *origin_.
  std::map<std::size_t, Vec3> round_axes_;   ///< For each body, the last spin about which it was found round.
  bool is_stale_ = false;
};

}  // namespace ostro
