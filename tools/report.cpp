// ostro report: makes report.html again from the files of an output folder.
#include "report/page/report.hpp"

#include <memory>

#include "tools/commands.hpp"
#include "tools/standard_streams.hpp"

namespace ostro {
namespace {

int report_command(const std::filesystem::path& folder) {
  print_result(write_report(folder).string() + "\n");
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
