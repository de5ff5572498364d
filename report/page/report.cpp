#include "report/page/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/case/text_file.hpp"
#include "io/support/files.hpp"
#include "report/page/sections.hpp"
#include "report/picture/ticks.hpp"

namespace ostro {
namespace report {

RunFolder::RunFolder(const std::filesystem::path& folder)
    : path(folder),
      summary(path_exists(folder / "summary.json") ? read_json(folder / "summary.json") : JsonView()),
      case_text(file_text(folder / "case.yaml")) {
  try {
    settings = parse_document(text_of_bytes(case_text), "");
  } catch (const Error&) {
    // The report then shows the text of the case, and none of its settings.
  }
}

std::size_t RunFolder::dimensions() const {
  return (summary.exists() ? summary["cells"].size() : settings["domain"]["size"].children.size()) == 3 ? 3
                                                                                                        : 2;
}

Html warnings_section(const JsonView& warnings) {
  Html notices;
  for (const JsonView& warning : warnings.items())
    notices += element_if_any(R"(p class="notice")", warning.text());
  return section("Warnings", notices);
}

Page run_page(const std::filesystem::path& folder) {
  const RunFolder run(folder);
  const JsonView& summary = run.summary;
  const auto about = [&](const char* key) {
    return summary.exists() ? summary[key].text() : run.settings[key].text;
  };
  const std::string status = summary.exists() ? summary["status"].text() : "unfinished";
  Page page{"Flow simulation", about("name"), about("description"), summary["version"].text(),
            status_badge(status) + trust_badge(summary["trust"]["verdict"].text())};
  if (const std::vector<JsonView> expected = summary["expect"].items(); !expected.empty()) {
    const auto passed = std::count_if(expected.begin(), expected.end(),
                                      [](const JsonView& entry) { return entry["passed"].is_true(); });
    page.badges += badge(fmt::format("{} of {} expectations met", passed, expected.size()),
                         passed == std::ssize(expected) ? Tone::good : Tone::bad);
  }
  if (const std::size_t count = summary["warnings"].size(); count > 0)
    page.badges += badge(fmt::format("{} warning{}", count, count > 1 ? "s" : ""), Tone::doubtful);
  if (summary.exists()) {
    page.badges +=
        badge("Re = " + picture::number_text(summary["units"]["reynolds"].number(), 5), Tone::plain);
    if (const double rayleigh = summary["heat"]["rayleigh"].number(); rayleigh > 0)
      page.badges += badge("Ra = " + picture::number_text(rayleigh, 4), Tone::plain);
    page.badges += badge(fmt::format("{} s in {} steps", picture::number_text(summary["time"].number(), 5),
                                     count_text(summary["steps"].number())),
                         Tone::plain);
  }

  if (status == "diverged")
    page.body += element(R"(p class="notice severe")",
                         element("b", "These are not results: ") + summary["divergence"]["message"].text());
  page.body += element_if_any(R"(p class="notice")", summary["departure"]["message"].text());
  if (status == "interrupted" || status == "unfinished")
    page.body += element(
        R"(p class="notice")",
        "The run has not come to its end, and this is how far it got. Go on with ostro run --resume.");
  page.body += main_results(run) + section("How far to trust the results", trust_notices(summary["trust"])) +
               warnings_section(summary["warnings"]) + pictures_section("Fields", run) + heat_section(run) +
               species_section(run) + results_section(run) + expectations_section(run) +
               history_section(run) + probes_section(run) + plane_profiles_section(run) +
               setup_section("Set-up", run);
  return page;
}

namespace {

Page page_of(const std::filesystem::path& folder) {
  if (path_exists(folder / "sweep.json")) return sweep_page(folder, read_json(folder / "sweep.json"));
  if (path_exists(folder / "convergence.json"))
    return grid_study_page(folder, read_json(folder / "convergence.json"));
  if (path_exists(folder / "summary.json") || path_exists(folder / "history.csv")) return run_page(folder);
  throw Error(
      ExitCode::bad_input,
      fmt::format("{} {}. Name the output folder of a run, a sweep or a grid study, such as out/<name>",
                  folder.string(), path_exists(folder) ? "holds no results" : "does not exist"));
}

void write_page(const Page& page, OwnFiles& files) {
  files.adopt_by_appearance({report_name});
  if (files.is_foreign(report_name))
    throw Error(ExitCode::bad_input,
                (files.root() / report_name).string() + " is in the way, and is not Ostro's. Move it first");
  files.write_text(report_name, page.text());
}

}  // namespace
}  // namespace report

void write_report(OwnFiles& files) { report::write_page(report::page_of(files.root()), files); }

std::filesystem::path write_report(const std::filesystem::path& folder) {
  OwnFiles files(folder);
  files.open();
  write_report(files);
  files.close();
  return folder / report_name;
}

}  // namespace ostro
