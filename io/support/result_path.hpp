// Paths into summary.json, as studies, reports and verdicts name results.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ostro {

/// Returns the path without `statistics`, and each shorter one. "bodies.car.statistics.force.mean[0]" gives
/// "bodies.car.force.mean[0]", "bodies.car.force.mean", "bodies.car.force", "bodies.car" and "bodies".
inline std::vector<std::string> paths_above(std::string path) {
  constexpr std::string_view statistics = ".statistics.";
  if (const std::size_t at = path.rfind(statistics); at != std::string::npos)
    path.erase(at, statistics.size() - 1);
  std::vector<std::string> paths{path};
  for (std::size_t end = path.size(); end-- > 0;)
    if (path[end] == '.' || path[end] == '[') paths.push_back(path.substr(0, end));
  return paths;
}

}  // namespace ostro
