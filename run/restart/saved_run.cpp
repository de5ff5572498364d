#include "run/restart/saved_run.hpp"

#include <algorithm>

#include "solver/simulation.hpp"

namespace ostro {
namespace {

auto writer_into(std::vector<std::byte>& all) {
  return [&all](std::span<const std::byte> bytes) { all.insert(all.end(), bytes.begin(), bytes.end()); };
}

auto reader_of(const std::vector<std::byte>& all) {
  return [rest = std::span(all)](std::span<std::byte> bytes) mutable {
    if (bytes.size() > rest.size()) throw Error(ExitCode::bad_input, "the saved flow does not fit this grid");
    std::ranges::copy(rest.first(bytes.size()), bytes.begin());
    rest = rest.subspan(bytes.size());
  };
}

}  // namespace

SavedRun::SavedRun(RunLedger saved_ledger, Simulation& simulation) : ledger(std::move(saved_ledger)) {
  simulation.save_state(writer_into(state));
  if (ledger.has_averages) simulation.save_averages(writer_into(averages));
}

void SavedRun::restore(Simulation& simulation, bool with_averages) const {
  simulation.load_state(reader_of(state));
  if (ledger.has_averages && with_averages) simulation.load_averages(reader_of(averages));
}

}  // namespace ostro
