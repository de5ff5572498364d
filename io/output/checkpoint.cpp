#include "io/output/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <bit>
#include <memory>
#include <nlohmann/json.hpp>

#include "config_grid.h"
#include "io/output/files.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

struct CheckpointPreamble {
  std::array<char, 8> magic{'O', 'S', 'T', 'R', 'O', 'C', 'K', 'P'};
  std::uint64_t format = 1;
  std::uint64_t header_bytes = 0;
};

class Checksum {
 public:
  Checksum() : state_(XXH3_createState(), XXH3_freeState) {
    if (!state_) throw std::bad_alloc();
    XXH3_64bits_reset(state_.get());
  }
  void add(std::span<const std::byte> bytes) { XXH3_64bits_update(state_.get(), bytes.data(), bytes.size()); }
  [[nodiscard]] std::uint64_t value() const { return XXH3_64bits_digest(state_.get()); }

 private:
  std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state_;
};

/// The fields of the JSON header, for both directions.
template <class Ledger, class Visit>
void for_each_header_field(Ledger& ledger, Visit visit) {
  visit("step", ledger.step);
  visit("physics", ledger.physics);
  visit("velocity_change", ledger.velocity_change);
  visit("velocity_change_step", ledger.velocity_change_step);
  visit("held_totals", ledger.held_totals);
  visit("waiting_row", ledger.waiting_row);
  visit("table_bytes", ledger.table_bytes);
  visit("snapshots", ledger.snapshots);
  visit("timed_steps", ledger.timed_steps);
  visit("timed_seconds", ledger.timed_seconds);
}

std::string checkpoint_header(const RunLedger& ledger) {
  nlohmann::ordered_json header;
  header["version"] = config::version;
  for_each_header_field(ledger, [&](const char* key, const auto& value) { header[key] = value; });
  std::vector<std::int64_t> lengths;
  lengths.reserve(ledger.load_series.size());
  for (const auto& series : ledger.load_series) lengths.push_back(std::ssize(series));
  header["load_series_lengths"] = lengths;
  return header.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

void verify_checksum(const File& file, std::int64_t end) {
  Checksum checksum;
  std::vector<std::byte> buffer(std::min<std::int64_t>(end, 4 << 20));
  for (std::int64_t offset = 0; offset < end; offset += std::ssize(buffer)) {
    const auto piece = std::span(buffer).first(std::min<std::int64_t>(std::ssize(buffer), end - offset));
    file.read(offset, piece);
    checksum.add(piece);
  }
  std::uint64_t stored = 0;
  file.read(end, std::as_writable_bytes(std::span(&stored, 1)));
  if (stored != checksum.value()) throw std::runtime_error("its checksum is wrong");
}

/// Throws Error (bad input) for a later format, and anything else for a damaged file.
Checkpoint open_checkpoint(const std::filesystem::path& path) {
  const File file(path, O_RDONLY);
  Checkpoint checkpoint{path};
  CheckpointPreamble preamble;
  checkpoint.state_end = file.size() - std::int64_t{sizeof(std::uint64_t)};
  if (checkpoint.state_end < std::int64_t{sizeof preamble}) throw std::runtime_error("it is cut short");
  verify_checksum(file, checkpoint.state_end);

  std::int64_t& offset = checkpoint.state_begin;
  const auto read_into = [&](auto& values, std::uint64_t count) {
    if (count > std::uint64_t(checkpoint.state_end - offset) / sizeof values[0])
      throw std::runtime_error("it is shorter than its header says");
    values.resize(count);
    file.read(offset, std::as_writable_bytes(std::span(values)));
    offset += std::int64_t(count * sizeof values[0]);
  };
  file.read(0, std::as_writable_bytes(std::span(&preamble, 1)));
  offset = sizeof preamble;
  if (preamble.magic != CheckpointPreamble().magic) throw std::runtime_error("it is not a checkpoint");
  if (preamble.format != CheckpointPreamble().format)
    throw Error(ExitCode::bad_input,
                fmt::format("{} has format {}, and Ostro {} reads format {}. Use the version that wrote it",
                            path.string(), preamble.format, config::version, CheckpointPreamble().format));

  std::string text;
  read_into(text, preamble.header_bytes);
  const auto header = nlohmann::ordered_json::parse(text);
  for_each_header_field(checkpoint.ledger,
                        [&](const char* key, auto& value) { header.at(key).get_to(value); });
  for (const std::int64_t length : header.at("load_series_lengths").get<std::vector<std::int64_t>>())
    read_into(checkpoint.ledger.load_series.emplace_back(), length);
  return checkpoint;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& folder, const RunLedger& ledger, Simulation& simulation) {
  const auto write_file = [&](const std::filesystem::path& partial) {
    File file(partial, O_WRONLY | O_CREAT | O_TRUNC);
    Checksum checksum;
    const auto write = [&](std::span<const std::byte> bytes) {
      checksum.add(bytes);
      file.write(bytes);
    };
    const std::string header = checkpoint_header(ledger);
    const CheckpointPreamble preamble{.header_bytes = header.size()};
    write(std::as_bytes(std::span(&preamble, 1)));
    write(std::as_bytes(std::span(header)));
    for (const auto& series : ledger.load_series) write(std::as_bytes(std::span(series)));
    simulation.save_state(write);
    const std::uint64_t digest = checksum.value();
    file.write(std::as_bytes(std::span(&digest, 1)));
  };
  write_atomically(folder / latest_checkpoint_name, write_file, folder / previous_checkpoint_name);
}

void Checkpoint::restore(Simulation& simulation) const {
  const File source(file, O_RDONLY);
  const auto misfit = [&] {
    return Error(ExitCode::bad_input,
                 fmt::format("the flow in {} does not fit this case's grid", file.string()));
  };
  std::int64_t offset = state_begin;
  simulation.load_state([&](std::span<std::byte> bytes) {
    if (std::ssize(bytes) > state_end - offset) throw misfit();
    source.read(offset, bytes);
    offset += std::ssize(bytes);
  });
  if (offset != state_end || simulation.step() != ledger.step) throw misfit();
}

CheckpointSearch find_checkpoint(const std::filesystem::path& folder) {
  CheckpointSearch search;
  for (const char* name : {latest_checkpoint_name, previous_checkpoint_name}) {
    if (search.found || !path_exists(folder / name)) continue;
    try {
      search.found = open_checkpoint(folder / name);
    } catch (const std::exception& fault) {
      const auto* error = dynamic_cast<const Error*>(&fault);
      if (error != nullptr && error->code() == ExitCode::bad_input) throw;
      search.faults.push_back(fmt::format("{} is damaged: {}", (folder / name).string(), fault.what()));
    }
  }
  return search;
}

}  // namespace ostro
