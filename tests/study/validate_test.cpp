#include "study/validation.hpp"
#include "tests/study/study_fixture.hpp"

namespace ostro::test {
namespace {

class Validate : public StudyFixture {
 protected:
  /// The slit's mean velocity is 0.2 % high on its 16 cells, and 0.8 % on 8.
  void write_cases(const std::string& reductions) const {
    fs::create_directories(scratch / "mine");
    std::string text = driven_slit;
    text.replace(text.find("[2, 8]"), 6, "[4, 16]");
    text +=
        "expect: [{quantity: 'flow.mean_velocity[0]', value: 0.1, tolerance: 0.3%, source: Poiseuille}]\n";
    write_file(scratch / "mine/slit.yaml", text);
    write_file(scratch / "mine/reduced.txt", reductions);
  }
};

TEST_F(Validate, FindsTheShippedCasesAndWritesNothing) {
  const auto files = digests_in(scratch / "");
  const Outcome outcome = ostro({"validate", "couette", "poiseuille", "--json"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_TRUE(json["passed"]);
  EXPECT_NEAR(json["cases"][0]["expect"][2]["value"], 0.01, 1e-12);
  EXPECT_EQ(digests_in(scratch / ""), files);
  expect_refusal({"validate", "cuette"}, "did you mean 'couette'");
}

TEST_F(Validate, NeverPassesAWiderLimitOffAsTheFullOne) {
  write_cases("slit | domain.cells=[2, 8] | expect.0.tolerance=1%\n");
  const Outcome reduced = ostro({"validate", "--cases", "mine"});
  EXPECT_EQ(reduced.code, 0);
  EXPECT_TRUE(has(reduced.out, "+0.78 %  1 % (full size: 0.3 %)  pass at the wider limit")) << reduced.out;
  const Outcome full = ostro({"validate", "--cases", "mine", "--full", "--markdown"});
  EXPECT_TRUE(has(full.out, "| 0.100195 | 0.1 | Poiseuille | +0.2 % | 0.3 % | pass |")) << full.out;
}

TEST_F(Validate, FailsOnAMissAndOnACaseThatCannotRun) {
  write_cases("slit | domain.cells=[2, 8]\n");
  const Outcome missed = ostro({"validate", "--cases", "mine"});
  EXPECT_EQ(missed.code, 1);
  EXPECT_TRUE(has(missed.out, "FAIL") && has(missed.out, "0 of 1 cases pass")) << missed.out;
  write_cases("slit | expect=null\n");
  EXPECT_EQ(ostro({"validate", "--cases", "mine"}).code, 2);
  write_cases("slit | full only\n");
  expect_refusal({"validate", "--cases", "mine", "slit"}, "add --full");
  expect_refusal({"validate", "--cases", "mine"}, "add --full");
}

TEST_F(Validate, CountsOnlyChecksThatAWrongAnswerWouldFail) {
  for (const std::string loose :
       {"expect.0.tolerance=30%", "expect.0.tolerance=0.05", "expect.0.source=stability",
        "expect=[{quantity: steps, value: 4, tolerance: 0}] | run={steps: 4}"}) {
    write_cases("slit | domain.cells=[4, 16] | " + loose + "\n");
    const Outcome outcome = ostro({"validate", "--cases", "mine"});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_TRUE(outcome.out.starts_with("Stability tests") && has(outcome.out, "1 of 1 stability tests"))
        << outcome.out;
    EXPECT_FALSE(has(outcome.out, "cases pass")) << outcome.out;
  }
  // A case with both kinds stands in both lists, and a stability test that fails is a failure.
  write_cases(
      "slit | expect=[{quantity: 'flow.mean_velocity[0]', value: 0.1, tolerance: 1%}, "
      "{quantity: flow.max_speed, value: 1, tolerance: 50%}]\n");
  const Outcome both = ostro({"validate", "--cases", "mine", "--json"});
  EXPECT_EQ(both.code, 1);
  const auto json = nlohmann::json::parse(both.out);
  EXPECT_EQ(json["checks"], (nlohmann::json{{"cases", 1}, {"passed", 1}}));
  EXPECT_EQ(json["stability_tests"], (nlohmann::json{{"cases", 1}, {"passed", 0}}));
  EXPECT_EQ(json["cases"][0]["expect"][1]["stability_test"], true);
}

TEST(ShippedCases, LoadWithTheirReductions) {
  for (const ShippedCase& shipped : list_shipped_cases(OSTRO_SOURCE_DIR "/cases"))
    EXPECT_FALSE(load_job(shipped.file, shipped.reduction).expectations.empty()) << shipped.name;
}

class Help : public StudyFixture {};

TEST_F(Help, OfEverySubcommandHasAnExample) {
  const std::string help = ostro({"--help"}).out;
  std::istringstream lines(help.substr(help.find("Subcommands:\n") + 13));
  int commands = 0;
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    if (line[2] == ' ') continue;  // This line continues a summary.
    const std::string command = line.substr(2, line.find(' ', 2) - 2);
    const Outcome own = ostro({command, "--help"});
    EXPECT_EQ(own.code, 0);
    const std::size_t examples = own.out.find("\nExample");
    EXPECT_NE(own.out.find("\n  ostro " + command, examples), std::string::npos) << command;
    ++commands;
  }
  EXPECT_GE(commands, 6);
}

}  // namespace
}  // namespace ostro::test
