// Progress and warnings on standard error: a bar on a terminal, plain lines anywhere else.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "core/progress.hpp"

namespace ostro {

class Terminal {
 public:
  /// A quiet terminal shows warnings only.
  explicit Terminal(bool quiet = false);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  void note(std::string_view text);
  void warn(std::string_view text);
  /// Returns whether enough time has passed for show() to draw. A task that is over in an instant is never
  /// shown.
  [[nodiscard]] bool wants_progress() const;
  void show(double fraction, std::string_view text);
  /// Takes the bar off the screen.
  void clear();
  /// Returns a callback for set-up tasks. It must not outlive the terminal.
  Progress progress();

 private:
  bool quiet_;
  bool interactive_;
  bool bar_drawn_ = false;
  std::chrono::steady_clock::time_point started_, next_draw_;
};

}  // namespace ostro
