// The fuzzers' seeds and findings, run in every build.
#include <gtest/gtest.h>

#include <filesystem>

#include "io/case/text_file.hpp"
#include "tests/fuzz/fuzz_targets.hpp"

namespace ostro {
namespace {

void replay(const std::string& folder, void (*target)(std::string_view)) {
  int inputs = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(OSTRO_SOURCE_DIR "/tests/fuzz/inputs/" + folder)) {
    EXPECT_NO_THROW(target(read_small_file(entry.path(), 1, {}))) << entry.path();
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

TEST(FuzzInputs, Cases) { replay("case", fuzz_case); }
TEST(FuzzInputs, Expressions) { replay("expression", fuzz_expression); }
TEST(FuzzInputs, Tables) { replay("table", fuzz_table); }
TEST(FuzzInputs, Shapes) { replay("shape", fuzz_shape); }

}  // namespace
}  // namespace ostro
