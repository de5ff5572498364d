#include "report/page/report.hpp"

#include <fstream>
#include <set>

#include "core/error.hpp"
#include "report/page/thinned_line.hpp"
#include "tests/picture/scratch.hpp"

namespace ostro::report {
namespace {

/// A folder of the given files. '@' in them stands for a user's text that looks like markup.
struct ReportFolder : test::ScratchFolder {
  ReportFolder(std::initializer_list<std::pair<const char*, std::string>> files) {
    for (auto [name, text] : files) {
      for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, "<u>R&D</u>");
      std::ofstream(path / name) << text;
    }
  }

  [[nodiscard]] std::string page() const { return file_text(write_report(path)); }
};

void expect_texts(const std::string& page, std::initializer_list<const char*> texts) {
  for (const char* text : texts) EXPECT_NE(page.find(text), std::string::npos) << text;
  for (const char* text : {"<u>", "R&D", "<script", "http:", "https:", "href", "nan", "inf "})
    EXPECT_EQ(page.find(text), std::string::npos) << text;
}

TEST(Report, OpensTheFolderOfARelease) {
  const test::ScratchFolder scratch;
  std::filesystem::copy(OSTRO_SOURCE_DIR "/tests/output/format_2", scratch.path,
                        std::filesystem::copy_options::recursive);
  expect_texts(file_text(write_report(scratch.path)),
               {"Drag coefficient", "Flow rate", "across: mean velocity", "12 × 8"});
}

TEST(Report, ShowsErrorBarsAndReferencesAndKeepsTextAsText) {
  const ReportFolder folder{
      {"summary.json",
       R"({"format": 1, "name": "@", "description": "@", "status": "finished", "cells": [4, 4],
        "bodies": {"a,\"@": {"cd": 1.4, "statistics": {"from": 1, "cd": {"mean": 1.334567, "interval": 0.0123}}}},
        "probes": {"@": {"points": [[0, 0], [0, 1], [0, 2]], "pressure": [1, null, 3]}},
        "expect": [{"quantity": "probes.@.pressure[2]", "value": 2, "tolerance": 0.1, "actual": 3, "source": "@ 1998", "passed": false}],
        "warnings": ["@"]})"},
      {"history.csv", "time,step,\"bodies.a,\"\"@.cd\"\n0,0,0\n1,1,1.3\n2,2,1.4\n3,3,1.3\n4,4"},
      {"case.yaml", "parameters: {'@': '@'}"}};
  expect_texts(folder.page(), {"1.335 ± 0.012", "0 of 1 expectations met", "50 %", "<h3>Drag coefficient",
                               "class=\"ring\"", "<h1>&#60;u&#62;R&#38;D&#60;/u&#62;</h1>"});
}

TEST(Report, ChartsTheResidualAndALoneProbeOverTime) {
  const ReportFolder folder{
      {"summary.json", R"({"format": 1, "cells": [4, 4], "probes": {"wake": {"points": [[0, 0]]}}})"},
      {"history.csv", "time,step,velocity_change\n0,0,\n1,1,0.1\n2,2,0.01\n3,3,0.001\n"}};
  write_text_file(folder.path / "probes/wake.csv", "time,step,point,pressure\n0,0,0,1\n1,1,0,2\n");
  expect_texts(folder.page(), {"<h3>Residual", "<h3>wake: pressure"});
}

TEST(Report, TellsOfRunsThatDivergedOrWereKilled) {
  const std::string history = "time,step,kinetic_energy,max_speed\n0,0,0,0\n1,1,1e308,inf\n2,2,-1e308,nan\n";
  const ReportFolder diverged{
      {"history.csv", history},
      {"summary.json", R"({"format": 1, "status": "diverged", "flow": {"max_speed": null},
                                                   "divergence": {"message": "near @"}})"}};
  expect_texts(diverged.page(), {"These are not results", "<h3>Kinetic energy"});
  expect_texts(ReportFolder{{"history.csv", history}}.page(), {"unfinished", "--resume"});
}

TEST(Report, CoversSweepsAndGridStudies) {
  const ReportFolder sweep{
      {"sweep.json", R"({"format": 1, "status": "finished", "keys": ["@", "Re"], "headline": ["cd.mean"],
    "variants": [{"number": 1, "folder": "1", "values": ["@", "10"], "status": "steady", "results": {"cd.mean": 2.5, "cd.interval": 0.25}},
                 {"number": 2, "folder": "2", "values": ["@", "20"], "status": "diverged", "message": "@"}]})"}};
  expect_texts(sweep.page(), {"2.50 ± 0.25", "1 diverged", "class=\"bars\""});
  const ReportFolder study{{"convergence.json", R"({"format": 1, "status": "finished",
    "levels": [{"spacing": 4}, {"spacing": 2}, {"spacing": 1, "folder": "3"}], "warnings": ["@"],
    "quantities": {"@": {"values": [116, 104, 101], "order": 2, "extrapolated": 100, "gci": 0.0124, "band": [99.75, 102.25],
                         "asymptotic": true, "verdict": "asymptotic", "reference": {"value": 100, "source": "@", "in_band": true}}}})"}};
  expect_texts(study.page(), {"1.2 %", "order 2", "in band"});
}

TEST(Report, RefusesWhatIsNoResultAndLeavesOthersFilesAlone) {
  const auto expect_refusal = [](const ReportFolder& folder, const char* reason) {
    const std::string before = file_text(folder.path / report_name);
    try {
      write_report(folder.path);
      ADD_FAILURE() << reason;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ExitCode::bad_input);
      EXPECT_NE(std::string(error.what()).find(reason), std::string::npos) << error.what();
    }
    EXPECT_EQ(file_text(folder.path / report_name), before);
  };
  expect_refusal({{"notes.txt", ""}}, "holds no results");
  expect_refusal({{"summary.json", R"({"format": 1, "na)"}}, "damaged");
  expect_refusal({{"summary.json", R"({"format": 2})"}}, "later format");
  expect_refusal({{"summary.json", R"({"format": 1})"}, {"report.html", "mine"}}, "in the way");
}

TEST(ThinnedLines, KeepEndsAndLoneSpikesInOrder) {
  ThinnedLine line;
  const auto value_at = [](int row) { return row == 123457 ? 9 : row == 700001 ? -7 : std::sin(row * 0.01); };
  for (int row = 0; row < 1'000'000; ++row) line.add(row, value_at(row));
  const std::vector<ChartPoint> points = line.points();
  EXPECT_LE(points.size(), 1602U);
  std::set<int> rows;
  for (const ChartPoint& point : points) {
    EXPECT_TRUE(rows.empty() || point.x > *rows.rbegin());
    EXPECT_EQ(point.y, value_at(int(point.x)));
    rows.insert(int(point.x));
  }
  for (const int row : {0, 123457, 700001, 999999}) EXPECT_TRUE(rows.contains(row)) << row;
}

}  // namespace
}  // namespace ostro::report
