#include "run/restart/earlier_results.hpp"

#include <fcntl.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "io/case/document.hpp"
#include "io/support/csv_reader.hpp"
#include "io/support/file_patterns.hpp"
#include "io/support/folder.hpp"
#include "run/monitors/tables.hpp"
#include "run/results/summary.hpp"

namespace ostro {

std::optional<StoredSummary> read_stored_summary(const std::filesystem::path& folder) {
  if (size_and_time_of(folder / summary_name).size < 0) return std::nullopt;
  try {
    const auto summary = nlohmann::ordered_json::parse(std::ifstream(folder / summary_name));
    return StoredSummary{summary.at("steps").get<std::int64_t>(), summary.at("status") == "diverged",
                         summary.at("state_hash").get<std::string>()};
  } catch (const nlohmann::ordered_json::exception&) {
    return std::nullopt;
  }
}

std::int64_t last_history_step(const std::filesystem::path& folder) {
  std::int64_t step = 0;
  CsvReader history(folder / history_name);
  for (const std::size_t column = history.column("step"); history.next();)
    if (history[column] >= 0 && history[column] < double(no_step)) step = std::int64_t(history[column]);
  return step;
}

void read_names_and_start(const std::filesystem::path& folder, RunLedger& ledger) {
  if (!looks_like_output(folder / resolved_case_name)) return;
  const File file(folder / resolved_case_name, O_RDONLY);
  const CaseNode root = parse_document(file.head(file.size()), folder / resolved_case_name);
  for (const CaseNode& body : root["bodies"].children) ledger.bodies.push_back(body["name"].text);
  for (const CaseNode& opening : root["openings"].children) ledger.openings.push_back(opening["name"].text);
  ledger.start = {true, root["initial"]["from"].text};
}

}  // namespace ostro
