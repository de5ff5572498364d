#include "run/restart/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <nlohmann/json.hpp>

#include "config_grid.h"
#include "run/restart/earlier_results.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

struct CheckpointPreamble {
  std::array<char, 8> magic{'O', 'S', 'T', 'R', 'O', 'C', 'K', 'P'};
  std::uint64_t format = state_format;
  std::uint64_t header_bytes = 0;
};

/// The fields of the JSON header that are no monitor's entries, for reading and for writing.
template <class Ledger, class Visit>
void for_each_header_field(Ledger& ledger, Visit visit) {
  visit("step", ledger.step);
  visit("physics", ledger.physics);
  visit("held_totals", ledger.held_totals);
  visit("waiting_row", ledger.waiting_row);
  visit("table_bytes", ledger.table_bytes);
  visit("snapshots", ledger.snapshots);
  visit("timed_steps", ledger.timed_steps);
  visit("timed_seconds", ledger.timed_seconds);
  visit("settings", ledger.settings);
  visit("has_averages", ledger.has_averages);
}

template <class Ledger, class Visit>
void for_each_optional_field(Ledger& ledger, Visit visit) {
  visit("bodies", ledger.bodies);
  visit("openings", ledger.openings);
  visit("pivots", ledger.pivots);
  visit("knows_start", ledger.start.is_known);
  visit("start_folder", ledger.start.folder);
  visit("start_state_hash", ledger.start.state_hash);
  visit("case_digest", ledger.case_digest);
}

nlohmann::ordered_json header_without_entries(const RunLedger& ledger) {
  nlohmann::ordered_json header;
  header["version"] = config::version;
  const auto store = [&](const char* key, const auto& value) { header[key] = value; };
  for_each_header_field(ledger, store);
  for_each_optional_field(ledger, store);
  std::vector<std::int64_t> lengths;
  lengths.reserve(ledger.load_series.size());
  for (const auto& series : ledger.load_series) lengths.push_back(std::ssize(series));
  header["load_series_lengths"] = lengths;
  header["totals_series_length"] = ledger.totals_series.size();
  header["wall_sums_length"] = ledger.wall_sums.size();
  header["history_has_dissipation"] =
      true;  // The format requires the key. A resume goes by the table itself.
  return header;
}

std::string checkpoint_header(const RunLedger& ledger) {
  nlohmann::ordered_json header = header_without_entries(ledger);
  for (const auto& [key, text] : ledger.entries) {
    if (header.contains(key)) throw std::logic_error("a monitor cannot save its state as '" + key + "'");
    header[key] = nlohmann::ordered_json::parse(text);
  }
  return header.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

void read_header_fields(const nlohmann::ordered_json& header, RunLedger& ledger) {
  for_each_header_field(ledger, [&](const char* key, auto& value) { header.at(key).get_to(value); });
  for_each_optional_field(ledger, [&](const char* key, auto& value) {
    if (header.contains(key)) header.at(key).get_to(value);
  });
  const nlohmann::ordered_json own_fields = header_without_entries({});
  for (auto field = header.begin(); field != header.end(); ++field)
    if (!own_fields.contains(field.key())) ledger.entries[field.key()] = field->dump();
}

void refuse_other_format(const std::filesystem::path& path, std::uint64_t format) {
  constexpr std::uint64_t earliest_format = 2;
  if (format >= earliest_format && format <= state_format) return;
  const char* remedy =
      format > state_format
          ? "Use the version that wrote it"
          : "Use the version that wrote it, or start anew with --overwrite, or start from the "
            "run's last snapshot with initial.from and another --out";
  throw Error(ExitCode::bad_input,
              fmt::format("{} has format {}, and Ostro {} reads formats {} to {}. {}", path.string(), format,
                          config::version, earliest_format, state_format, remedy));
}

void verify_checksum(const File& file, std::int64_t end) {
  std::uint64_t stored = 0;
  file.read(end, std::as_writable_bytes(std::span(&stored, 1)));
  if (stored != file.digest(end)) throw std::runtime_error("its checksum is wrong");
}

/// Throws Error (bad input) for a format that is not read, and anything else for a damaged file.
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
  refuse_other_format(path, preamble.format);
  checkpoint.format = int(preamble.format);

  std::string text;
  read_into(text, preamble.header_bytes);
  const auto header = nlohmann::ordered_json::parse(text);
  read_header_fields(header, checkpoint.ledger);
  if (!header.contains("bodies") && path.parent_path().filename() == "checkpoint")
    read_names_and_start(path.parent_path().parent_path(), checkpoint.ledger);
  for (const std::int64_t length : header.at("load_series_lengths").get<std::vector<std::int64_t>>())
    read_into(checkpoint.ledger.load_series.emplace_back(), length);
  read_into(checkpoint.ledger.totals_series, header.at("totals_series_length").get<std::uint64_t>());
  read_into(checkpoint.ledger.wall_sums, header.value("wall_sums_length", std::uint64_t{0}));
  return checkpoint;
}

CheckpointSearch search_files(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::vector<std::filesystem::path> files =
      std::filesystem::is_regular_file(path, unknown)
          ? std::vector{path}
          : std::vector{path / latest_checkpoint_name, path / previous_checkpoint_name};
  CheckpointSearch search;
  for (const std::filesystem::path& file : files) {
    if (search.found || !path_exists(file)) continue;
    try {
      search.found = open_checkpoint(file);
    } catch (const std::exception& fault) {
      const auto* error = dynamic_cast<const Error*>(&fault);
      if (error != nullptr && error->code() == ExitCode::bad_input) throw;
      search.faults.push_back(fmt::format("{} is damaged: {}", file.string(), fault.what()));
    }
  }
  return search;
}

/// Gives every rank the first one's. The others do not read the file, so they need no offsets.
void share_checkpoint(Checkpoint& checkpoint, Ranks& ranks) {
  RunLedger& ledger = checkpoint.ledger;
  std::string file = checkpoint.file.string(), text = checkpoint_header(ledger);
  ranks.broadcast(file);
  ranks.broadcast(text);
  checkpoint.file = file;
  checkpoint.format = ranks.each(checkpoint.format).front();
  const auto header = nlohmann::ordered_json::parse(text);
  read_header_fields(header, ledger);
  ledger.load_series.resize(header.at("load_series_lengths").size());
  for (std::vector<double>& series : ledger.load_series) ranks.broadcast(series);
  ranks.broadcast(ledger.totals_series);
  ranks.broadcast(ledger.wall_sums);
}

}  // namespace

void write_checkpoint(const RunLedger& ledger, Simulation& simulation,
                      const std::function<void(const FileContent&)>& store) {
  const auto save_flow = [&](const std::function<void(std::span<const std::byte>)>& write) {
    simulation.save_state(write);
    if (ledger.has_averages) simulation.save_averages(write);
  };
  const auto write_file = [&](NewFile& file) {
    const auto write = [&](std::span<const std::byte> bytes) { file.write(bytes); };
    const std::string header = checkpoint_header(ledger);
    const CheckpointPreamble preamble{.header_bytes = header.size()};
    write(std::as_bytes(std::span(&preamble, 1)));
    write(std::as_bytes(std::span(header)));
    for (const auto& series : ledger.load_series) write(std::as_bytes(std::span(series)));
    write(std::as_bytes(std::span(ledger.totals_series)));
    write(std::as_bytes(std::span(ledger.wall_sums)));
    save_flow(write);
    const std::uint64_t digest = file.digest();
    file.write(std::as_bytes(std::span(&digest, 1)));
  };
  Ranks& ranks = *simulation.flow().execution.ranks;
  if (ranks.is_first()) {
    store(write_file);
  } else {
    save_flow([](std::span<const std::byte> /*bytes*/) {});
  }
  ranks.barrier();  // A rank that ended sooner could have its launcher kill the one that writes.
}

void Checkpoint::restore(Simulation& simulation, bool with_averages) const {
  const bool reads = simulation.flow().execution.ranks->is_first();
  const File source = reads ? File(file, O_RDONLY) : File();
  const auto misfit = [&] {
    return Error(ExitCode::bad_input,
                 fmt::format("the flow in {} does not fit this case's grid", file.string()));
  };
  std::int64_t offset = state_begin;
  const auto read = [&](std::span<std::byte> bytes) {
    if (std::ssize(bytes) > state_end - offset) throw misfit();
    source.read(offset, bytes);
    offset += std::ssize(bytes);
  };
  simulation.load_state(read, format);
  if (ledger.has_averages && with_averages) simulation.load_averages(read);
  const bool skips_averages = ledger.has_averages && !with_averages;
  if ((offset != state_end && !skips_averages) || simulation.step() != ledger.step) throw misfit();
}

CheckpointSearch find_checkpoint(const std::filesystem::path& path, Ranks& ranks) {
  if (ranks.count() == 1) return search_files(path);
  CheckpointSearch search;
  std::string refusal;
  try {
    if (ranks.is_first()) search = search_files(path);
  } catch (const Error& error) {
    refusal = error.what();
  }
  ranks.broadcast(refusal);
  if (!refusal.empty()) throw Error(ExitCode::bad_input, refusal);
  search.faults.resize(ranks.each(search.faults.size()).front());
  for (std::string& fault : search.faults) ranks.broadcast(fault);
  if (ranks.any(search.found.has_value()))
    share_checkpoint(search.found ? *search.found : search.found.emplace(), ranks);
  return search;
}

}  // namespace ostro
