// ostro sweep: many variants of a case, and one table.
#include "study/sweep.hpp"

#include <memory>

#include "io/case/table_file.hpp"
#include "io/case/text_file.hpp"
#include "tools/commands.hpp"
#include "tools/study_options.hpp"

namespace ostro {
namespace {

struct SweepOptions {
  StudyOptions study;
  std::vector<std::string> lists;  ///< KEY=A,B,C
  std::string table;
};

int sweep_command(const SweepOptions& options) {
  if (options.lists.empty() && options.table.empty())
    throw Error(ExitCode::bad_input, "there is nothing to vary; add --vary KEY=A,B,C or --rows FILE.csv");
  Terminal terminal(options.study.quiet);
  const StudyCallbacks callbacks = begin_study(terminal);
  VariantTable variants;
  if (!options.table.empty())
    variants = product_of(
        variants,
        parse_variant_table(read_small_file(options.table, table_limit_mebibytes, {}), options.table));
  for (const std::string& list : options.lists) variants = product_of(variants, parse_vary_list(list));

  const Study sweep = run_sweep(options.study.request(), variants, callbacks);
  return end_study(sweep, sweep_text(sweep, variants), exit_code_of(sweep.results), terminal);
}

}  // namespace

Command describe_sweep() {
  const auto options = std::make_shared<SweepOptions>();
  return {
      .name = "sweep",
      .summary = "Run many variants of a case, and write one table: sweep.csv",
      .options = options->study.around(
          {{"--vary", &options->lists, "Values for a key; several lists give every combination", "KEY=A,B,C"},
           {"--rows", &options->table, "A CSV file with a header of keys, and a row for each variant",
            "FILE"},
           options->study.jobs_option()}),
      .examples =
          {"ostro sweep cavity.yaml --vary parameters.Re=100,400,1000",
           "ostro sweep cavity.yaml --vary numerics.collision=bgk,trt --vary 'domain.cells=[64,64],[96,96]'",
           "ostro sweep wing.yaml --rows angles.csv --out out/polar --resume"},
      .run = [options](Ranks&) { return sweep_command(*options); }};
}

}  // namespace ostro
