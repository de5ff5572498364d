// Gives a running flow the values that a program sets between steps. A value is read by the job and handed
// straight to the solver. The runner, which keeps the records, learns of it only when it needs to.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/case/live_job.hpp"
#include "run/changed_motion.hpp"
#include "run/runner.hpp"

namespace ostro {

class ChangedCase {
 public:
  /// The runner must outlive this.
  explicit ChangedCase(Runner& runner) : runner_(runner), job_(runner.job()) {}

  /// These take what LiveJob::read takes. If they throw, nothing has changed.
  void set(std::string_view path, std::string_view yaml) { apply(job_.read(path, yaml)); }
  void set(std::string_view path, std::span<const double> numbers) { apply(job_.read(path, numbers)); }

  /// The job without the values that were set.
  [[nodiscard]] const Job& loaded() const { return job_.loaded(); }
  /// KEY=VALUE for each key that was set, in the order that gives the present values.
  [[nodiscard]] std::vector<std::string> settings() const { return job_.settings(); }
  /// Call this before the runner describes or stores the case. It costs too much for every set().
  void tell_runner();
  /// Goes back to the case as it was loaded, applies `wanted`, and calls `load_flow`. If any of that throws,
  /// the present values stay.
  void load_with(const std::vector<std::string>& wanted, const std::function<void()>& load_flow);

 private:
  /// A change that comes back with a saved flow is not checked against the motion of the present one.
  void apply(Change change, bool is_new = true);
  /// Lets `edit` change the value that the key names, and hands it to the solver. `checked` may be null.
  void edit_value(const LiveKey& key, const Change* checked, const auto& edit);
  void replace_settings(const std::vector<std::string>& wanted);

  Runner& runner_;
  LiveJob job_;
  std::map<std::size_t, ChangedMotion> motions_;  ///< By body.
  bool runner_knows_ = true;
};

}  // namespace ostro
