// The verdict on each of a run's main results, with the reasons for it.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ostro {

/// From best to worst. A doubtful result may be off by more than a few per cent, and an unsound one is likely
/// to be off by more than ten.
enum class Verdict { sound, doubtful, unsound };

const char* name_of(Verdict verdict);
/// An unknown name is doubtful.
Verdict verdict_named(const std::string& name);

struct Trust {
  Verdict verdict = Verdict::sound;
  std::vector<std::string> reasons;
  /// By their paths in the summary, such as bodies.car.cd. A mean shares the verdict of its last value.
  std::map<std::string, Verdict> results;

  /// Lowers the verdicts of those of `paths` that are results. If none is, it does nothing.
  void doubt(Verdict severity, const std::vector<std::string>& paths, const std::string& why);
  [[nodiscard]] std::vector<std::string> all_paths() const;
  /// Returns the verdict of the nearest result that contains the path, or else the worst of all.
  [[nodiscard]] Verdict of(const std::string& path) const;
};

}  // namespace ostro
