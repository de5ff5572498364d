#include "solver/saved_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/level/field_bytes.hpp"

namespace ostro {

void write_state(const Level& level, const TotalsMeter& totals, const ChangeMeter& change,
                 const ByteWriter& write) {
  const std::int64_t step = level.step();
  const double initial_density_sum = totals.initial_density_sum();
  const std::vector<std::byte> velocities = change.remembered();
  if (level.ranks().is_first()) {
    write(std::as_bytes(std::span(&step, 1)));
    write(std::as_bytes(std::span(&initial_density_sum, 1)));
    write(std::as_bytes(std::span(level.last_tallies())));
    write(velocities);
  }
  for (const StoredField& field : level.fields()) {
    if (field.spec().is_saved) save_field(level, field, write);
  }
}

void read_state(Level& level, TotalsMeter& totals, ChangeMeter& change, const ByteReader& read, int format) {
  const auto read_on_all = [&](std::span<std::byte> bytes) {
    std::vector<std::byte> shared(bytes.size());
    if (level.ranks().is_first()) read(shared);
    level.ranks().broadcast(shared);
    std::ranges::copy(shared, bytes.begin());
  };
  std::int64_t step = 0;
  double initial_density_sum = 0;
  std::vector<Tally> tallies(level.last_tallies().size());
  std::vector<std::byte> velocities(change.remembered_bytes());
  read_on_all(std::as_writable_bytes(std::span(&step, 1)));
  read_on_all(std::as_writable_bytes(std::span(&initial_density_sum, 1)));
  read_on_all(std::as_writable_bytes(std::span(tallies)));
  read_on_all(velocities);

  level.restart_at(step, std::move(tallies));
  totals.set_initial_density_sum(initial_density_sum);
  change.set_remembered(std::move(velocities));
  for (const StoredField& field : level.fields()) {
    if (field.spec().is_saved) load_field(level, field, read, format < 3);
  }
  level.refresh_halos();
  level.device().wait();
}

std::string hash_state(const Level& level) {
  HashSums own, total;
  for (const StoredField& field : level.fields()) {
    if (field.spec().is_saved) own.add(hash_field(level, field));
  }
  for (const HashSums& sums : level.ranks().each(own)) total.add(sums);
  return fmt::format("{:016x}{:016x}", total.high, total.low);
}

}  // namespace ostro
