// The table of a validation, in its three forms.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/startup_table.hpp"
#include "study/study_json.hpp"
#include "study/text_table.hpp"
#include "study/validation.hpp"

namespace ostro {
namespace {

constexpr int validation_format = 1;
/// If a probe has this many entries or more, only the worst is shown.
constexpr std::size_t fewest_folded_entries = 5;

bool has_passed(const ValidatedCase& validated) {
  return validated.result.is_complete() && validated.result.met_expectations();
}

/// Checks hold a result against a reference. Stability tests are listed and counted apart from them.
enum class Part : bool { checks, stability };

bool is_in_part(const ValidatedCase& validated, std::size_t entry, Part part) {
  return validated.tests_stability.at(entry) == (part == Part::stability);
}

/// A case that could not be read stands among the checks.
bool has_part(const ValidatedCase& validated, Part part) {
  if (validated.tests_stability.empty()) return part == Part::checks;
  return std::ranges::count(validated.tests_stability, part == Part::stability) > 0;
}

struct Tally {
  int passed = 0, cases = 0;
};

Tally tally_of(const Validation& validation, Part part) {
  Tally tally;
  for (const ValidatedCase& validated : validation.cases) {
    if (!has_part(validated, part)) continue;
    const std::vector<Comparison>& all = validated.result.comparisons;
    bool passed = validated.result.is_complete();
    for (std::size_t entry = 0; entry < all.size(); ++entry)
      passed = passed && (all[entry].passed || !is_in_part(validated, entry, part));
    ++tally.cases;
    tally.passed += int(passed);
  }
  return tally;
}

/// The error is given in per cent of the reference, where that is not nearly zero.
std::string size_of_error(double error, double reference, bool as_share, const char* sign) {
  return fmt::format("{}{:.2g}{}", error > 0 ? sign : "",
                     as_share ? 100 * error / std::abs(reference) : error, as_share ? " %" : "");
}

std::vector<std::string> entry_cells(const ValidatedCase& validated, std::size_t entry, std::size_t among,
                                     const char* tick) {
  const Comparison& comparison = validated.result.comparisons[entry];
  const double reference = comparison.reference;
  const bool is_folded = among >= fewest_folded_entries;
  const bool as_share = !is_folded && comparison.tolerance < std::abs(reference);
  std::string limit = size_of_error(comparison.tolerance, reference, as_share, "");
  std::string verdict = !comparison.passed ? "FAIL" : validated.tests_stability[entry] ? "stable" : "pass";
  if (validated.has_wider_limit(entry)) {
    const double full = comparison.tolerance * validated.full_size_shares[entry];
    limit += fmt::format(" (full size: {})", size_of_error(full, reference, as_share, ""));
    if (comparison.passed) verdict += " at the wider limit";
  }
  return {tick + comparison.quantity + tick + (is_folded ? fmt::format(", worst of {}", among) : ""),
          fmt::format("{:.6g}", comparison.actual),
          fmt::format("{:.6g}", reference),
          comparison.source,
          size_of_error(comparison.actual - reference, reference, as_share, "+"),
          limit,
          verdict};
}

/// `tick` goes round a quantity's path.
TextRows case_rows(const ValidatedCase& validated, Part part, const char* tick) {
  const RunResult& result = validated.result;
  if (!result.is_complete()) {
    const bool was_stopped = result.status == "pending" || result.status == "interrupted";
    return {{"", "", "", "", "", "",
             was_stopped                 ? "not run"
             : result.status == "failed" ? "ERROR"
                                         : "DIVERGED"}};
  }
  const std::vector<Comparison>& all = result.comparisons;
  const auto strain = [&](std::size_t entry) {
    const double share = std::abs(all[entry].actual - all[entry].reference) / all[entry].tolerance;
    return std::pair(!all[entry].passed, std::isnan(share) ? 0 : share);
  };
  TextRows rows;
  for (std::size_t entry = 0; entry < all.size(); ++entry) {
    if (!is_in_part(validated, entry, part)) continue;
    std::vector<std::size_t> alike;
    for (std::size_t other = 0; other < all.size(); ++other) {
      if (is_in_part(validated, other, part) &&
          without_indices(all[other].quantity) == without_indices(all[entry].quantity))
        alike.push_back(other);
    }
    if (alike.size() < fewest_folded_entries || entry == std::ranges::max(alike, {}, strain))
      rows.push_back(entry_cells(validated, entry, alike.size(), tick));
  }
  return rows;
}

std::string grid_of(const ValidatedCase& validated) {
  return fmt::format("{}, {}{}", validated.grid, validated.scheme,
                     validated.reduction.empty() ? "" : ", reduced");
}

std::string closing_lines(const Validation& validation) {
  const auto& cases = validation.cases;
  const Tally checks = tally_of(validation, Part::checks);
  const Tally stability = tally_of(validation, Part::stability);
  std::string text;
  if (checks.cases > 0) text = fmt::format("{} of {} cases pass. ", checks.passed, checks.cases);
  if (stability.cases > 0) {
    text += fmt::format("{} of {} stability tests stay within bounds, which says nothing of accuracy. ",
                        stability.passed, stability.cases);
  }
  text += fmt::format("Ostro {}", config::version);
  if (!validation.device.empty())
    text += fmt::format(" on {}, in {}", validation.device, format_duration(validation.seconds));
  text += ".\n";
  if (std::ranges::any_of(cases, [](const ValidatedCase& validated) { return !validated.reduction.empty(); }))
    text += "Reduced cases ran on coarser grids than they are shipped with; --full runs them as shipped.\n";
  std::string names;
  for (const std::string& name : validation.left_out) names += (names.empty() ? "" : ", ") + name;
  if (!names.empty()) text += fmt::format("Only --full runs {}.\n", names);
  return text;
}

std::string part_as_text(const Validation& validation, Part part) {
  std::string text;
  for (const ValidatedCase& validated : validation.cases) {
    if (!has_part(validated, part)) continue;
    TextRows rows{{"", "quantity", "value", "reference", "source", "error", "limit", "verdict"}};
    for (std::vector<std::string>& row : case_rows(validated, part, "")) {
      row.insert(row.begin(), "");
      rows.push_back(std::move(row));
    }
    text += validated.name;
    if (!validated.grid.empty()) text += fmt::format(": {} ({})", validated.description, grid_of(validated));
    const RunResult& result = validated.result;
    text += "\n" + (result.is_complete() ? aligned_table(rows)
                                         : fmt::format("  {}{}{}\n", rows.back().back(),
                                                       result.message.empty() ? "" : ": ", result.message));
    text += "\n";
  }
  return text;
}

std::string part_as_markdown(const Validation& validation, Part part) {
  TextRows rows{{"Case", "Grid", "Quantity", "Value", "Reference", "Source", "Error", "Limit", "Verdict"}};
  for (const ValidatedCase& validated : validation.cases) {
    if (!has_part(validated, part)) continue;
    std::vector<std::string> lead{fmt::format("`{}`: {}", validated.name, validated.description),
                                  validated.grid.empty() ? "" : grid_of(validated)};
    for (std::vector<std::string>& row : case_rows(validated, part, "`")) {
      row.insert(row.begin(), lead.begin(), lead.end());
      rows.push_back(std::move(row));
      lead = {"", ""};
    }
  }
  return rows.size() > 1 ? markdown_table(rows) + "\n" : "";
}

std::string whole_text(const Validation& validation, std::string (*text_of)(const Validation&, Part)) {
  const std::string stability = text_of(validation, Part::stability);
  return text_of(validation, Part::checks) +
         (stability.empty() ? "" : "Stability tests, which are not counted as checks:\n\n" + stability) +
         closing_lines(validation);
}

}  // namespace

std::string validation_text(const Validation& validation) { return whole_text(validation, part_as_text); }

std::string validation_markdown(const Validation& validation) {
  return whole_text(validation, part_as_markdown);
}

std::string validation_json(const Validation& validation) {
  StudyJson json = versioned_json(validation_format);
  json["full"] = validation.full;
  json["passed"] = std::ranges::all_of(validation.cases, has_passed);
  for (const auto& [name, part] : {std::pair{"checks", Part::checks}, {"stability_tests", Part::stability}}) {
    const Tally tally = tally_of(validation, part);
    json[name] = {{"cases", tally.cases}, {"passed", tally.passed}};
  }
  json["backend"] = validation.backend;
  json["device"] = validation.device;
  json["seconds"] = validation.seconds;
  json["left_out"] = validation.left_out;
  json["cases"] = StudyJson::array();
  for (const ValidatedCase& validated : validation.cases) {
    const RunResult& result = validated.result;
    StudyJson& own = json["cases"].emplace_back();
    own["name"] = validated.name;
    own["description"] = validated.description;
    own["grid"] = validated.grid;
    own["scheme"] = validated.scheme;
    own["reduction"] = validated.reduction;
    own["status"] = result.status;
    own["message"] = result.message;
    own["passed"] = has_passed(validated);
    own["seconds"] = result.seconds;
    own["expect"] = StudyJson::array();
    for (std::size_t number = 0; number < result.comparisons.size(); ++number) {
      const Comparison& comparison = result.comparisons[number];
      StudyJson& entry = own["expect"].emplace_back();
      entry["quantity"] = comparison.quantity;
      entry["value"] = comparison.actual;
      entry["reference"] = comparison.reference;
      entry["source"] = comparison.source;
      entry["error"] = comparison.actual - comparison.reference;
      entry["tolerance"] = comparison.tolerance;
      entry["full_size_tolerance"] = comparison.tolerance * validated.full_size_shares.at(number);
      entry["stability_test"] = bool(validated.tests_stability.at(number));
      entry["passed"] = comparison.passed;
    }
  }
  return json_text(json);
}

}  // namespace ostro
