// `ostro new` writes the templates, and overwrites nothing.
#include <gtest/gtest.h>

#include "io/case/case_schema.hpp"
#include "io/case/templates.hpp"
#include "tests/cli/program.hpp"

namespace ostro::test {
namespace {

class New : public testing::Test {
 protected:
  Outcome call(const std::vector<std::string>& arguments) {
    return Program(scratch / ".", arguments).finish();
  }

  Scratch scratch;
};

TEST_F(New, EveryTemplateIsListedAndStartsWithoutAWarning) {
  ASSERT_GE(case_templates().size(), 4U);
  const std::string list = call({"new"}).out;
  for (const CaseTemplate& entry : case_templates()) {
    const std::string name(entry.name);
    EXPECT_TRUE(has(list, std::string(entry.description())));
    ASSERT_EQ(call({"new", name}).code, 0);
    EXPECT_EQ(read_file(scratch / (name + ".yaml")),
              read_file(OSTRO_SOURCE_DIR "/templates/" + name + ".yaml"));
    const Outcome checked = call({"check", name + ".yaml"});
    EXPECT_TRUE(has(checked.out, "nothing looks wrong")) << name << ": " << checked.err;
    const Outcome run = call({"run", name + ".yaml", "--set", "run.steps=10", "--set", "checkpoint=false"});
    EXPECT_EQ(run.code, 0) << name << ": " << run.err;
  }
  EXPECT_EQ(read_file(scratch / "ostro.schema.json"), case_schema());
}

TEST_F(New, NeverOverwrites) {
  write_file(scratch / "mine.yaml", "mine");
  write_file(scratch / "ostro.schema.json", "mine too");
  fs::create_symlink("elsewhere.yaml", scratch / "link.yaml");
  for (const char* file : {"mine.yaml", "link.yaml"}) {
    const Outcome outcome = call({"new", "cavity", file});
    EXPECT_EQ(outcome.code, 2);
    EXPECT_TRUE(has(outcome.err, "exists already"));
  }
  EXPECT_EQ(call({"new", "cavity"}).code, 0);
  EXPECT_EQ(read_file(scratch / "mine.yaml"), "mine");
  EXPECT_EQ(read_file(scratch / "ostro.schema.json"), "mine too");
  EXPECT_FALSE(fs::exists(scratch / "elsewhere.yaml"));
}

TEST_F(New, TakesAFolderOrStandardOutputAndMendsANearMiss) {
  EXPECT_EQ(call({"new", "Wind-Tunnel", "study/"}).code, 0);
  EXPECT_EQ(read_file(scratch / "study/wind_tunnel.yaml"), call({"new", "wind_tunnel", "-"}).out);
  const Outcome outcome = call({"new", "porous"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_TRUE(has(outcome.err, "did you mean 'porous_sample'"));
}

}  // namespace
}  // namespace ostro::test
