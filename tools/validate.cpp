// ostro validate: the published benchmarks, on this machine.
#include <cstdio>
#include <memory>

#include "study/validation.hpp"
#include "tools/commands.hpp"
#include "tools/stop_signals.hpp"
#include "tools/study_options.hpp"

namespace ostro {
namespace {

struct ValidateOptions {
  StudyOptions study;
  std::vector<std::string> names;
  std::string cases;
  int generated = 0, seed = 1;
  bool full = false, list = false, json = false, markdown = false;
};

int validate_command(const ValidateOptions& options) {
  const std::filesystem::path cases = options.cases.empty() && (options.generated == 0 || options.list)
                                          ? find_shipped_cases()
                                          : std::filesystem::path(options.cases);
  if (options.list) {
    for (const ShippedCase& shipped : list_shipped_cases(cases))
      std::printf("%s%s\n", shipped.name.c_str(), shipped.is_quick ? "" : " (--full only)");
    return int(ExitCode::done);
  }
  Terminal terminal(options.study.quiet);
  const Validation validation = run_validation({cases, options.names, options.full, options.study.out,
                                                options.study.machine(), options.generated, options.seed},
                                               begin_study(terminal));
  terminal.clear();
  const auto text_of = options.json       ? validation_json
                       : options.markdown ? validation_markdown
                                          : validation_text;
  std::fputs(text_of(validation).c_str(), stdout);
  return signals::noted_stop() != 0 ? 128 + signals::noted_stop() : int(validation.code);
}

}  // namespace

Command describe_validate() {
  const auto options = std::make_shared<ValidateOptions>();
  StudyOptions& study = options->study;
  return {
      .name = "validate",
      .summary = "Run the shipped cases, and compare them with publications and exact solutions",
      .options = {{"NAME", &options->names, "The cases to run; by default all"},
                  {"--full", &options->full, "At full size, which wants a GPU; by default on coarser grids"},
                  {"--list", &options->list, "Name the shipped cases, and run none"},
                  json_option(options->json),
                  {.name = "--markdown",
                   .target = &options->markdown,
                   .help = "Print Markdown",
                   .excludes = "--json"},
                  {"--out", &study.out, "Keep each case's output in DIR/<name>, in place of an earlier one",
                   "DIR"},
                  {"--cases", &options->cases, "Another folder of cases with `expect` entries", "DIR"},
                  {.name = "--generated",
                   .target = &options->generated,
                   .help = "Run so many ordinary cases, made up from seeds, in place of the shipped ones",
                   .value_name = "N",
                   .excludes = "--cases"},
                  {"--seed", &options->seed, "The first of those seeds (default 1)", "N"},
                  backend_option(study.backend),
                  gpu_option(study.gpu),
                  threads_option(study.threads),
                  study.jobs_option(),
                  quiet_option(study.quiet)},
      .examples = {"ostro validate", "ostro validate schafer_turek_2d1 cavity_2d --full --markdown",
                   "ostro validate --generated 300"},
      .run = [options](Ranks&) { return validate_command(*options); }};
}

}  // namespace ostro
