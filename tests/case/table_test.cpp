#include "io/case/table_file.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

TEST(Table, WaveformsLoadInEveryDialect) {
  const std::vector<std::pair<double, double>> samples{{0, 1}, {0.5, -2.25}, {1, 1}};
  for (const char* text : {"0,1\n0.5,-2.25\n1,1",
                           "t, factor\n0, 1\n0.5, -2.25\n1, 1\n",
                           "0;1\r\n0,5;-2,25\r\n1;1\r\n",
                           "0\t1\n0,5\t-2,25\n1\t1\n",
                           "  0   1\n 0,5  -2,25\n 1 1\n",
                           "\xEF\xBB\xBFInflow, patient 3,,\n,,\nt,f,\n0,1,\n\n0.5,-2.25,\n,,\n1,1,\n",
                           "\"t\",\"f\"\n\"0\",\"1\"\n\"0,5\",\"-2,25\"\n\"1\",\"1\"\n",
                           "sep=;\n;t;f\n;0;1\n;5E-1;\u22122,25\n;1;+1\n",
                           "# note\n0 1 # start\n.5 -2.25\n1. 1\n",
                           "2024 study\ntime (ms),flow (ml/s)\n0,1\n500,-2.25\n1000,1\n",
                           "factor,time,note\n1,0,start\n-2.25,0.5,\n1,1,end\n",
                           "t_ms f\n0 1\n500 -2.25\n1000 1\n",
                           "t [ms],,f\n0,,1\n500,,-2.25\n1000,,1\n",
                           "t \uff08ms\uff09,f [mL/s]\n-,-\n0,1\n500,-2.25\n1000,1\n",
                           "3 8\n0 1\n0.5 -2.25\n1 1\n",
                           "3\n0,1\n0.5,-2.25\n1,1\n",
                           "// pulse\n3\n(\n    (0 1)\n    (0.5 -2.25)\n    (1 1)\n);\n",
                           "[[0, 1],\n [0.5, -2.25],\n [1, 1]]\n",
                           "| t [ms] | f |\n|---|---|\n| 0 | 1 |\n| 500 | -2.25 |\n| 1000 | 1 |\n",
                           "0 1\n5.0D-01 -2.25\n1 1\n\x1a",
                           "Fl\x81\xff\x01\x1b\x0c gel\n0 1\n0.5 -2.25\n1 1\n",
                           "0,1\n0.5,-2.25\n1,1\nTotal,3\nExported on 3 May, by the scanner\n",
                           "0 1\n0.5 -2.25\n1 1\n\n1998 by A. N. Other\n"}) {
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
      {"0,1\n1,2\nTotal,3\n2,3\n", "w.csv:3"},
      {"0,1\n1,2\n2,\n", "w.csv:3"},
      {"t,f\nabout 0,1\n1,2\n2,3\n", "w.csv:2"},
      {"about 0 1\n1 2\n2 3\n", "w.csv:1"},
      {"0,1\n1,2\nabout 2,3\n", "w.csv:3"},
      {"0,1,\n1,,2\n", "w.csv:2"},
      {"0 1\n1 2\n2\n", "w.csv:3"},
      {"0 1\n1 2\n2 l.5\n", "w.csv:3"},
      {"0,1\n1,2\nn/a,3\n", "w.csv:3"},
      {"0,1\n1,(2)\n2,3\n", "w.csv:2"},
      {"0 1\n1 ...\n2 3\n", "w.csv:2"},
      {"5 8\n0 1\n1 2\n2 3\n",
       "w.csv:1: times must rise; if this line counts the rows, it announces 5, but 3"},
      {std::string("\xFF\xFE"
                   "0\0 \0"
                   "1\0\n\0",
                   10),
       "UTF-16"},
      {std::string(200'000, 'a') + "\n0 1\n1 2\n", "limit of 100,000"},
      {"0,1\n2,1\n1,1\n", "w.csv:3: times must rise"},
      {"t,f\nn/a,1\n1,2\n2,3\n", "w.csv:2"},
      {"NaN 1\n1 2\n2 3\n", "w.csv:1"},
      {"0,1\n#N/A,2\n2,3\n", "w.csv:2"},
      {"t,f\n", "at least two rows"}};
  for (const auto& slip : slips) {
    EXPECT_TRUE(mentions(refusal_of([&] { parse_waveform_table(slip.first, "w.csv"); }), slip.second));
  }
}

TEST(Table, AWaveformMayHaveAnyFileName) {
  ScratchFolder folder;
  const std::string file = folder.write("case.yaml", channel_case);
  const auto load = [&](const std::string& scale) {
    return load_job(file, {"boundaries.x_min.scale=" + scale});
  };
  for (const char* name : {"pulse_values", "inflow.1", "pulse.waveform", "q in (2)", "data/flow", "a.c"}) {
    folder.write(name, "0 1\n20 3\n");
    EXPECT_EQ(load(name).flow.faces[0].waveform(10), 2) << name;
    EXPECT_EQ(load_text(load(name).resolved_yaml).flow.faces[0].waveform(10), 2) << name;
  }
  folder.write("2024-01-05", "0 1\n20 3\n");
  EXPECT_TRUE(mentions(refusal_of([&] { load("2024-01-05"); }), "both a file and an expression"));
  EXPECT_EQ(load("./2024-01-05").flow.faces[0].waveform(10), 2);
  EXPECT_TRUE(mentions(refusal_of([&] { load("absent"); }), "neither a file"));
  EXPECT_TRUE(mentions(refusal_of([&] { load("absent.csv"); }), "No such file"));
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
  EXPECT_EQ(outline("FL\x81GEL 1\n1 0\n0.5 0.1\n0 0\n0.5 -0.05\n1 0\n\nDrawn for small gliders.\n"), diamond);
  EXPECT_EQ(outline("NACA\n1.0 ......\n1.0 (0.0)\n0.5 0.1\n0 0\n0.0 ......\n0.5 (-0.05)\n"), diamond);
  EXPECT_EQ(outline("Foil\n4\n1 0\n0.5 0.1\n0 0\n0.5 -0.05\nhttp://example.org/4412\n"), diamond);
  EXPECT_EQ(outline("Foil\tF3F/F3J\n1\t0\n0.5\t0.1\n0\t0\n0.5\t-0.05\nCamber (f):\t2.4\t%\n"), diamond);
  EXPECT_EQ(outline("4 2\n1 0\n0.5 0.1\n0 0\n0.5 -0.05\n"), diamond);
  EXPECT_EQ(outline("Foil\n-2 3 -2.5 3.5\n1 0\n0.5 0.1\n0 0\n0.5 -0.05\n"), diamond);
  // A first corner whose coordinates happen to add up to the number of the other corners is not taken for a
  // count.
  EXPECT_EQ(outline("2 2\n0 2\n0 0\n1 -1\n2 0\n").size(), 5U);
}

}  // namespace
}  // namespace ostro
