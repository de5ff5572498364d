// The verdicts on a run's results, and the reasons for them.
#include "io/support/result_path.hpp"
#include "report/page/sections.hpp"

namespace ostro::report {

Html trust_badge(const std::string& verdict) {
  return badge(verdict, verdict == "sound" ? Tone::good : verdict == "unsound" ? Tone::bad : Tone::doubtful);
}

std::string verdict_on(const JsonView& trust, const std::string& path) {
  for (const std::string& candidate : paths_above(path))
    if (const JsonView verdict = trust["results"][candidate]; verdict.exists()) return verdict.text();
  return {};
}

Html trust_notices(const JsonView& trust, const std::string& owner) {
  Html notices;
  for (const JsonView& reason : trust["reasons"].items())
    notices += element_if_any(
        reason.text().starts_with("unsound") ? R"(p class="notice severe")" : R"(p class="notice")",
        element_if_any("b", owner) + reason.text());
  return notices;
}

}  // namespace ostro::report
