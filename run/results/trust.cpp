#include "run/results/trust.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/support/result_path.hpp"

namespace ostro {

const char* name_of(Verdict verdict) {
  constexpr std::array names{"sound", "doubtful", "unsound"};
  return names.at(std::size_t(verdict));
}

Verdict verdict_named(const std::string& name) {
  for (const Verdict verdict : {Verdict::sound, Verdict::unsound})
    if (name == name_of(verdict)) return verdict;
  return Verdict::doubtful;
}

void Trust::doubt(Verdict severity, const std::vector<std::string>& paths, const std::string& why) {
  constexpr int most_named = 12;
  if (severity == Verdict::sound) return;
  std::string names;
  int count = 0;
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    const auto result = results.find(*path);
    if (result == results.end() || std::find(paths.begin(), path, *path) != path) continue;
    result->second = std::max(result->second, severity);
    if (++count <= most_named) names += (count > 1 ? ", " : "") + *path;
  }
  if (count == 0) return;
  if (count == std::ssize(results) && count > 4) {
    names = "every result";
  } else if (count > most_named) {
    names += fmt::format(" and {} more", count - most_named);
  }
  const std::string reason = fmt::format("{}: {}. It touches {}", name_of(severity), why, names);
  reasons.insert(severity > verdict ? reasons.begin() : reasons.end(), reason);
  verdict = std::max(verdict, severity);
}

std::vector<std::string> Trust::all_paths() const {
  std::vector<std::string> paths;
  paths.reserve(results.size());
  for (const auto& result : results) paths.push_back(result.first);
  return paths;
}

Verdict Trust::of(const std::string& path) const {
  for (const std::string& candidate : paths_above(path))
    if (const auto result = results.find(candidate); result != results.end()) return result->second;
  return verdict;
}

}  // namespace ostro
