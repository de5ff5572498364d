// Files that an earlier version wrote.
#include <gtest/gtest.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "run/restart/checkpoint.hpp"
#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

/// A checkpoint file in its parts.
struct CheckpointParts {
  explicit CheckpointParts(const fs::path& file) {
    const std::string bytes = read_file(file);
    std::uint64_t header_bytes = 0;
    std::memcpy(&format, &bytes.at(8), 8);
    std::memcpy(&header_bytes, &bytes.at(16), 8);
    header = nlohmann::json::parse(bytes.substr(24, header_bytes));
    data = bytes.substr(24 + header_bytes, bytes.size() - 32 - header_bytes);
  }

  void write(const fs::path& file) const {
    const auto word = [](std::uint64_t value) {
      return std::string(reinterpret_cast<const char*>(&value), 8);
    };
    const std::string bytes = "OSTROCKP" + word(format) + word(header.dump().size()) + header.dump() + data;
    write_file(file, bytes + word(digest_of_text(bytes)));
  }

  std::uint64_t format = 0;
  nlohmann::json header;
  std::string data;
};

class StoredFormat : public testing::TestWithParam<std::string> {
 protected:
  StoredFormat() { fs::copy(stored, out, fs::copy_options::recursive); }

  Summary resume(const std::vector<std::string>& overrides = {}) {
    const auto keep = [&](const std::string& text) { told += text + "\n"; };
    return run_job(load_job(stored.string() + ".yaml", overrides), out, EarlierRun::resume,
                   {.note = keep, .warning = keep});
  }

  const fs::path stored = fs::path(OSTRO_SOURCE_DIR) / "tests/output" / GetParam();
  Scratch scratch;
  const fs::path out = scratch / "out", checkpoint = out / latest_checkpoint_name;
  std::string told;
};
INSTANTIATE_TEST_SUITE_P(Stored, StoredFormat, testing::Values("format_2", "format_3"));

TEST_P(StoredFormat, TheCheckpointBringsBackItsAveragesAndStatistics) {
  const Summary summary = resume();
  EXPECT_TRUE(has(told, "Resuming at step 31"));
  const auto before = nlohmann::json::parse(read_file(stored / "summary.json")).flatten();
  const auto now = nlohmann::json::parse(summary_json(summary)).flatten();
  EXPECT_EQ(summary.state_hash, before.at("/state_hash").get<std::string>());
  // The rod of format_3 stands in a fast stream, so it is no porous sample, whatever its stored summary says.
  EXPECT_EQ(summary.permeability.has_value(), GetParam() == "format_2");
  for (const auto& [key, value] : before.items()) {
    if (key.starts_with("/warnings") || key.starts_with("/performance/trials") || has(key, "/permeability"))
      continue;
    ASSERT_TRUE(now.contains(key)) << key;
    // A number that is not finite is null, and so is an empty list once it is flattened.
    if (value.is_null() || now.at(key).is_null()) continue;
    EXPECT_STREQ(now.at(key).type_name(), value.type_name()) << key;
  }
  for (const char* key : {"/averages/samples", "/profiles/across/peak_rms_velocity/0", "/expect/0/actual",
                          "/flow/statistics/kinetic_energy/mean", "/bodies/rod/statistics/force/mean/0"})
    EXPECT_NEAR(now.at(key).get<double>() / before.at(key).get<double>(), 1, 1e-6) << key;
}

TEST_P(StoredFormat, TheNextCheckpointKeepsEveryKeyOfTheHeader) {
  const CheckpointParts before(checkpoint);
  resume({"run.steps=40"});
  const CheckpointParts now(checkpoint);
  EXPECT_EQ(now.format, 3U);
  EXPECT_EQ(now.header.at("step"), 40);
  for (const auto& [key, value] : before.header.items())
    EXPECT_STREQ(now.header.value(key, nlohmann::json()).type_name(), value.type_name()) << key;
}

TEST_P(StoredFormat, AHistoryThatBeganWithoutTheLastColumnsGoesOnWithoutThem) {
  const auto without_two_cells = [](const std::string& row) {
    return row.substr(0, row.rfind(',', row.rfind(',') - 1));
  };
  CheckpointParts parts(checkpoint);
  std::istringstream rows(
      read_file(out / "history.csv").substr(0, parts.header["table_bytes"]["history.csv"]));
  std::string history;
  for (std::string row; std::getline(rows, row);) history += without_two_cells(row) + "\n";
  write_file(out / "history.csv", history);
  parts.header["table_bytes"]["history.csv"] = history.size();
  parts.header["held_totals"] = without_two_cells(parts.header["held_totals"]);
  parts.header["history_has_dissipation"] = false;
  parts.write(checkpoint);

  resume({"run.steps=50"});
  resume({"run.steps=100"});
  EXPECT_TRUE(has(told, "began without the columns dissipation, viscous_dissipation")) << told;
  EXPECT_TRUE(read_file(out / "history.csv").starts_with(history));
  auto columns = read_columns(out / "history.csv");
  EXPECT_EQ(columns["step"], std::vector<double>({0, 24, 48, 72, 96, 100}));
  EXPECT_EQ(columns["totals_step"], columns["step"]);
  EXPECT_FALSE(columns.contains("dissipation"));
}

TEST_P(StoredFormat, AnEarlierOrLaterFormatIsRefusedAndNothingIsTouched) {
  CheckpointParts parts(checkpoint);
  for (const std::uint64_t format : {1, 4}) {
    parts.format = format;
    parts.write(checkpoint);
    const auto before = digests_in(out);
    try {
      resume();
      ADD_FAILURE() << format;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ExitCode::bad_input);
      EXPECT_TRUE(has(error.what(), "latest.ckpt has format " + std::to_string(format))) << error.what();
      EXPECT_TRUE(has(error.what(), "reads formats 2 to 3")) << error.what();
    }
    EXPECT_EQ(digests_in(out), before);
  }
}

}  // namespace
}  // namespace ostro::test
