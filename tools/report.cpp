// ostro report: makes report.html again from the files of an output folder.
#include "io/report/report.hpp"

#include <fmt/format.h>

#include <memory>
#include <optional>

#include "io/output/folder.hpp"
#include "tools/commands.hpp"

namespace ostro {
namespace {

int report_command(const std::filesystem::path& folder) {
  // The report joins the folder's list of Ostro's own files, or a later run would find it in its way.
  std::optional<OutputFolder> listed;
  if (path_exists(folder / ".ostro")) listed.emplace(folder);
  const std::filesystem::path file = write_report(folder);
  if (listed) listed->declare({report_name});
  fmt::print("{}\n", file.string());
  return 0;
}

}  // namespace

Command describe_report() {
  const auto folder = std::make_shared<std::string>();
  return {.name = "report",
          .summary = "Make report.html from the output folder of a run, a sweep or a grid study",
          .options = {{.name = "DIR", .target = folder.get(), .help = "The output folder", .required = true}},
          .examples = {"ostro report out/cavity"},
          .run = [folder](Ranks&) { return report_command(*folder); }};
}

}  // namespace ostro
