#include "solver/saved_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/grid/scramble.hpp"
#include "solver/level/field_bytes.hpp"

namespace ostro {
namespace {

HashSums hash_saved_fields(const Level& level) {
  HashSums own, total;
  for (const StoredField& field : level.fields()) {
    if (field.spec().is_saved) own.add(hash_field(level, field));
  }
  for (const HashSums& sums : level.ranks().each(own)) total.add(sums);
  return total;
}

std::string hash_text(const HashSums& sums) { return fmt::format("{:016x}{:016x}", sums.high, sums.low); }

}  // namespace

void write_state(const Hierarchy& levels, const TotalsMeter& totals, const std::deque<ChangeMeter>& changes,
                 const ByteWriter& write) {
  const auto write_once = [&](const auto& values) {
    if (levels.coarsest().ranks().is_first()) write(std::as_bytes(std::span(values)));
  };
  write_once(std::array{levels.coarsest().step()});
  write_once(std::array{totals.initial_density_sum()});
  for (int number = 0; number < levels.size(); ++number) {
    const Level& level = levels[number];
    write_once(level.last_tallies());
    write_once(changes[number].remembered());
    for (const StoredField& field : level.fields()) {
      if (field.spec().is_saved) save_field(level, field, write);
    }
  }
  write_once(levels.debts());
}

// The ghost cells come back as they were saved, so they need no refreshing.
void read_state(Hierarchy& levels, TotalsMeter& totals, std::deque<ChangeMeter>& changes,
                const ByteReader& read, int format) {
  Ranks& ranks = levels.coarsest().ranks();
  const auto read_on_all = [&]<class Value>(std::vector<Value> values) {
    if (ranks.is_first()) read(std::as_writable_bytes(std::span(values)));
    ranks.broadcast(values);
    return values;
  };
  const std::int64_t step = read_on_all(std::vector<std::int64_t>(1)).front();
  totals.set_initial_density_sum(read_on_all(std::vector<double>(1)).front());
  for (int number = 0; number < levels.size(); ++number) {
    Level& level = levels[number];
    level.restart_at(step * level.plan().substeps(), read_on_all(level.last_tallies()));
    changes[number].set_remembered(read_on_all(std::vector<std::byte>(changes[number].remembered_bytes())));
    for (const StoredField& field : level.fields()) {
      if (field.spec().is_saved) load_field(level, field, read, format < 3);
    }
    level.refresh_halos();
  }
  levels.set_debts(read_on_all(levels.debts()));
  levels.coarsest().device().wait();
}

std::string hash_state(const Level& level) { return hash_text(hash_saved_fields(level)); }

std::string hash_state(const Hierarchy& levels, const MovingBodies* bodies, const Transport* scalars) {
  HashSums total = hash_saved_fields(levels.coarsest());
  const auto append = [&](const HashSums& next) {
    total = {scramble(total.low + golden_gamma) + next.low, scramble(total.high + golden_gamma) + next.high};
  };
  for (int number = 1; number < levels.size(); ++number) append(hash_saved_fields(levels[number]));
  for (const std::uint64_t debt : levels.debts()) append({debt, debt});
  if (bodies != nullptr) append(bodies->hash());
  if (scalars != nullptr) append(scalars->hash());
  return hash_text(total);
}

}  // namespace ostro
