#include "io/case/table_file.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

TEST(Table, WaveformsLoadInEveryDialect) {
  const std::vector<std::pair<double, double>> samples{{0, 1}, {0.5, -2.25}, {1, 1}};
  for (const char* text :
       {"0,1\n0.5,-2.25\n1,1", "t, factor\n0, 1\n0.5, -2.25\n1, 1\n", "0;1\r\n0,5;-2,25\r\n1;1\r\n",
        "0\t1\n0,5\t-2,25\n1\t1\n", "  0   1\n 0,5  -2,25\n 1 1\n",
        "\xEF\xBB\xBFInflow, patient 3,,\n,,\nt,f,\n0,1,\n\n0.5,-2.25,\n,,\n1,1,\n",
        "\"t\",\"f\"\n\"0\",\"1\"\n\"0,5\",\"-2,25\"\n\"1\",\"1\"\n",
        "sep=;\n;t;f\n;0;1\n;5E-1;\u22122,25\n;1;+1\n", "# note\n0 1 # start\n.5 -2.25\n1. 1\n",
        "2024 study\ntime (ms),flow (ml/s)\n0,1\n500,-2.25\n1000,1\n",
        "factor,time,note\n1,0,start\n-2.25,0.5,\n1,1,end\n", "t_ms f\n0 1\n500 -2.25\n1000 1\n"}) {
    EXPECT_EQ(parse_waveform_table(text, "w.csv"), samples) << text;
  }
}

TEST(Table, DoubtfulRowsAreNamed) {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"0;1,000\n1;2,500\n", "w.csv:1: the comma in '1,000'"},
      {"0;1.5\n1;2,5\n", "w.csv:2: the comma"},
      {"0,0,1,5\n0,5,2,5\n", "w.csv:1: this row has 4 numbers"},
      {"t,f\n0,1\n1,\n2,3\n", "w.csv:3: '1,' is not a row"},
      {"t,f\n0,n/a\n1,2\n2,3\n", "w.csv:2"},
      {"0,1\n1,nan\n2,3\n", "w.csv:2"},
      {"0,1\n1,2\nTotal,3\n", "w.csv:3"},
      {"0,1\n2,1\n1,1\n", "w.csv:3: times must rise"},
      {"t,f\nn/a,1\n1,2\n2,3\n", "w.csv:2"},
      {"NaN 1\n1 2\n2 3\n", "w.csv:1"},
      {"0,1\n#N/A,2\n2,3\n", "w.csv:2"},
      {"t,f\n", "at least two rows"}};
  for (const auto& slip : slips) {
    EXPECT_TRUE(mentions(refusal_of([&] { parse_waveform_table(slip.first, "w.csv"); }), slip.second));
  }
}

TEST(Table, SeligAndLednicerGiveTheSameOutline) {
  ScratchFolder folder;
  const auto outline = [&](const std::string& text) {
    const Job job = load_text(periodic_square,
                              {"bodies.foil={shape: polygon, file: " + folder.write("foil.dat", text) + "}"});
    return std::get<Polygon>(job.flow.bodies.at(0).shape).points;
  };
  const std::vector<Vec3> diamond{{1, 0, 0}, {0.5, 0.1, 0}, {0, 0, 0}, {0.5, -0.05, 0}};
  EXPECT_EQ(outline("4412 AIRFOIL\n1.0 0.0\n0.5 0.1\n0.0 0.0\n0.5 -.05\n1.0 0.0\n"), diamond);
  EXPECT_EQ(outline("NACA 4412\n 3.  3.\n\n0 0\n0.5 0.1\n1 0\n\n0 0\n0.5 -0.05\n1 0\n"), diamond);
  EXPECT_EQ(outline("x,y,z\n1,0,0\n0.5,0.1,0\n0,0,0\n0.5,-0.05,0\n"), diamond);
  // A first corner that happens to add up to the number of the others is no count.
  EXPECT_EQ(outline("2 2\n0 2\n0 0\n1 -1\n2 0\n").size(), 5U);
}

}  // namespace
}  // namespace ostro
