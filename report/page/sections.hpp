// The parts of a report. Each is empty if the folder has nothing for it.
#pragma once

#include <filesystem>
#include <string>

#include "io/case/document.hpp"
#include "report/page/html.hpp"
#include "report/page/json_view.hpp"

namespace ostro::report {

struct RunFolder {
  explicit RunFolder(const std::filesystem::path& folder);

  [[nodiscard]] std::size_t dimensions() const;
  /// Returns a unit of force, torque or flow rate, which in 2D is per metre of span.
  [[nodiscard]] std::string per_span(const char* in_3d, const char* in_2d) const {
    return dimensions() == 3 ? in_3d : in_2d;
  }

  std::filesystem::path path;
  JsonView summary;  ///< It is absent if the run was killed.
  std::string case_text;
  CaseNode settings;  ///< The parsed text of the case. It is absent if that is not YAML.
};

/// Vessels and rocks have a force, but no drag coefficient that means anything.
inline bool has_coefficients(const JsonView& body) { return body["has_coefficients"].text() != "false"; }

Html main_results(const RunFolder& run);
Html results_section(const RunFolder& run);
Html heat_section(const RunFolder& run);
Html species_section(const RunFolder& run);
/// These give the main results, the foremost first.
std::vector<Html> heat_tiles(const RunFolder& run);
std::vector<Html> species_tiles(const RunFolder& run);
Html expectations_section(const RunFolder& run);
Html history_section(const RunFolder& run);
Html probes_section(const RunFolder& run);
Html plane_profiles_section(const RunFolder& run);
Html pictures_section(const std::string& heading, const RunFolder& run);
Html setup_section(const std::string& heading, const RunFolder& run);
Html warnings_section(const JsonView& warnings);

// `trust` is that of a summary. These give nothing where it says nothing.
Html trust_badge(const std::string& verdict);
std::string verdict_on(const JsonView& trust, const std::string& path);
/// Returns a notice for each reason of the verdict, after the name of `owner`, which may be empty.
Html trust_notices(const JsonView& trust, const std::string& owner = {});

Page run_page(const std::filesystem::path& folder);
Page sweep_page(const std::filesystem::path& folder, const JsonView& sweep);
Page grid_study_page(const std::filesystem::path& folder, const JsonView& study);

/// Returns the boundaries of the summary that are no walls.
std::vector<JsonView> ports_of(const RunFolder& run);

}  // namespace ostro::report
