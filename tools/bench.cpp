// ostro bench: speed against this machine's copy bandwidth.
#include <fmt/format.h>

#include "solver/resources.hpp"
#include "study/benchmark.hpp"
#include "tools/commands.hpp"
#include "tools/terminal.hpp"

namespace ostro {

int bench_command(const BenchOptions& options) {
  if (!options.operators && !options.precision.empty())
    throw Error(ExitCode::bad_input,
                "--precision goes with --operators; the usual table has its own precisions");
  const std::string precision = options.precision.empty() ? Numerics{}.precision : options.precision;
  const Execution execution{
      .backend = backend_named(options.backend), .threads = options.threads, .gpu = options.gpu};
  Terminal terminal;
  const std::vector<BenchCase> cases =
      options.operators ? operator_bench_cases(execution, precision) : bench_cases(execution);
  const double copy_bandwidth = measure_copy_bandwidth(execution);
  std::vector<BenchRow> rows;
  for (const BenchCase& what : cases) {
    terminal.show(double(rows.size()) / double(cases.size()), "measuring");
    rows.push_back(measure_bench_case(what, execution, copy_bandwidth, options.operators ? 0.02 : 0.3));
  }
  terminal.clear();
  if (!rows.front().execution.note.empty()) terminal.note(rows.front().execution.note);
  fmt::print(
      "{}", options.json ? format_bench_json(copy_bandwidth, rows) : format_bench_text(copy_bandwidth, rows));
  return int(ExitCode::done);
}

}  // namespace ostro
