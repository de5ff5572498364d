// The values that a program has given to set(), kept alike in the case, the solver and the runner's records.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/case/live_job.hpp"
#include "run/runner.hpp"

namespace ostro {

class ChangedCase {
 public:
  /// The runner must outlive this.
  explicit ChangedCase(Runner& runner);

  void set(std::string_view path, std::string_view yaml);
  void set(std::string_view path, std::span<const double> numbers);

  /// KEY=VALUE for each path that was set, in the order that gives the present values.
  [[nodiscard]] std::vector<std::string> settings() const;
  /// Tells the runner of the changes, before it describes or stores the case. set() is too hot to do so.
  void tell_runner();
  /// Goes back to the case as it was loaded, applies `wanted`, and calls `load_flow`. If any of that throws,
  /// the present values stay.
  void load_with(const std::vector<std::string>& wanted, const std::function<void()>& load_flow);

 private:
  struct Setting {
    std::string path, yaml;
    std::vector<double> numbers;  ///< In place of the text, if there are any.
  };

  Setting& newest_setting(std::string_view path);
  void replace_settings(const std::vector<std::string>& wanted);

  Runner& runner_;
  const LiveJob loaded_;
  LiveJob live_;
  LiveJob::Listener tell_solver_;
  std::vector<Setting> settings_;
  bool runner_knows_ = true;
};

}  // namespace ostro
