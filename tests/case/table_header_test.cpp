// A unit in a table's text is honoured or refused, and never dropped.
#include "io/case/table_file.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

/// Returns three rows under the header, with the header's separator. The second row is (500, 2).
std::string table_under(const std::string& header) {
  const std::string last = header.substr(header.rfind('\n') + 1);
  std::string separator = " ";
  for (const char* mark : {",", ";", "\t"}) {
    if (last.find(mark) != std::string::npos && !last.starts_with('#')) separator = mark;
  }
  return header + replaced("\n0 0\n500 2\n1000 1\n", " ", separator);
}

/// Returns the second row, as it scales a flow rate of 1 mL/s.
std::pair<double, double> waveform_under(const std::string& header) {
  return parse_waveform_table(table_under(header), "w.csv", {"flow_rate", {1e-6L, {3, -1}}, 1e-6}).at(1);
}

void expect_waveform(std::initializer_list<const char*> headers, double time, double factor) {
  for (const char* header : headers) {
    std::pair<double, double> row;
    EXPECT_EQ(refusal_of([&] { row = waveform_under(header); }), "(accepted)") << header;
    EXPECT_DOUBLE_EQ(row.first, time) << header;
    EXPECT_DOUBLE_EQ(row.second, factor) << header;
  }
}

TEST(TableHeader, MillisecondsAreHonouredWhereverTheyStand) {
  expect_waveform(
      {// In brackets.
       "t (ms),Q", "t [ms],Q", "t(ms),Q", "t{ms},Q", "t <ms>,Q", "Trigger Time [ms],Flow", "Time (msec),Flow",
       "Time (milliseconds),Flow", "TIME (MS),FLOW", "Zeit [ms];Fluss", "Time [in ms],Flow",
       "Time ( ms ),Flow", "(ms) Time,Flow", "Time since R wave (ms),Flow", "Aika [ms];Virtaus",
       "\"Time (ms)\",\"Flow\"", "Time (cardiac cycle) [ms],Flow",
       // The unit follows a slash, an underscore, a comma, a colon or a space.
       "t/ms,Q", "t / ms,Q", "Time/msec\tFlow", "t_ms,q", "time_ms,flow", "trigger_time_ms,flow",
       "time_in_ms,flow", "ms_since_start,flow", "time-ms,flow", "time.ms,flow", "timeMs,flow",
       "TimeInMillis,flow", "tms,q", "Time, ms;Flow", "\"Time, ms\",Flow", "Time, ms,Flow", "Time, ms\tFlow",
       "Time: ms,Flow", "Time ms,Flow", "Time in ms,Flow", "Elapsed time in milliseconds,Flow", "ms,flow",
       "milliseconds;flow",
       // Spaces separate the columns.
       "t_ms Q", "t [ms] Q", "t(ms) Q(t)", "t / ms   Q", "time in ms  flow", "Trigger Time [ms]  Mean Flow",
       "\"Trigger Time [ms]\" \"Flow\"", "t ms Q",
       // The unit is in a comment.
       "# t [ms]  Q", "#t[ms],Q", "% t (ms) Q", "// time/ms flow", "! Time(ms) Flow",
       "# t [ms] Q\n# by the scanner",
       // The units have a row of their own.
       "Time,Flow\nms,mL/s", "Time,Flow\n[ms],[mL/s]", "Time;Flow\n(ms);(-)", "Time,Flow\nms,",
       "Time\tFlow\nmsec\tml/s", "t Q\nms mL/s", "t Q\n[ms] [mL/s]\n---- ----",
       "Time,Flow\nms,mL/s\ngated,smoothed", "ms,mL/s", "# Time Flow\n# ms -",
       // The unit is in a remark.
       "# Times are in ms.\nt,Q", "Units: ms, mL/s\nt,Q", "# time unit: ms", "Carotid flow, time in ms\nt,Q",
       "Carotid waveform [ms]", "# all times are milliseconds", "# times given in ms",
       "# 1: time (ms)\n# 2: flow (mL/s)\n#",
       // Other programs and languages write it in these ways.
       "Time milli-seconds,Flow", "TD msecond,Flow", "ms Q", "(\"Time [ms]\" \"flow\")", "\u65f6\u95f4/ms,Q"},
      0.5, 2);
  expect_waveform({"t [min],Q", "t_min,Q", "Time (minutes),Q", "t/min Q"}, 30'000, 2);
  expect_waveform({"t [h],Q", "time_h,Q", "Hours,Q"}, 1'800'000, 2);
  expect_waveform({"t [\u00b5s],Q", "t_us,Q", "Time (microseconds),Q"}, 5e-4, 2);
  EXPECT_EQ(parse_waveform_table("0 1\n500 2\nTimes are in ms.\n", "w").at(1).first, 0.5);
  EXPECT_EQ(parse_waveform_table("t,Q,unit\n0,1,ms\n500,2,ms\n", "w").at(1).first, 0.5);
  for (const char* header : {"Flow,Time [ms]", "Q,ms", "Flow,Time\nmL/s,ms", "a,b\n-,ms", "Q t/ms"}) {
    const std::string rows =
        std::string(header).find(',') == std::string::npos ? "\n1 0\n2 500\n" : "\n1,0\n2,500\n";
    EXPECT_EQ(parse_waveform_table(header + rows, "w").at(1), std::pair(0.5, 2.0)) << header;
  }
}

TEST(TableHeader, TheSecondColumnsUnitIsHonouredToo) {
  expect_waveform(
      {"t,Q [L/min]", "t,Flow (l/min)", "t,FLOW (L/MIN)", "t,Q/(L/min)", "t,Q_L_min", "t,flow_l_per_min",
       "t;Flow, L/min", "t,Flow L/min", "t,Flow in litres per minute", "t,Q [L min^-1]", "t,flow_lpm",
       "t,Q_lmin", "t,Q\ns,L/min", "t,Q\n,L/min", "t [s] Q [L/min]", "t s Q L/min", "Time, s, Flow, L/min",
       "# Flow in L/min\nt,Q", "t,Flow (left carotid) [L/min]"},
      500, 2 / 0.06);
  expect_waveform({"t,Q [m^3/s]", "t,Q (m\u00b3/s)", "t,Q_m3_s"}, 500, 2e6);
  expect_waveform({"t,Q [%]", "t,Q %", "t,flow_percent", "t,Q\ns,%"}, 500, 0.02);
}

TEST(TableHeader, NamesAreNotTakenForUnits) {
  expect_waveform({"t,Q",
                   "Time,Flow",
                   "time (s),Q [mL/s]",
                   "TIME (S),Q",
                   "t,Q(t)",
                   "t,Q/Q_mean",
                   "t,U/Um",
                   "t,Q_in",
                   "t,Q_min",
                   "t,u_bar",
                   "t,Q_PA",
                   "t,h",
                   "t,g",
                   "t,factor [-]",
                   "t,Flow (a.u.)",
                   "Time stamp,Flow",
                   "times,flows",
                   "x,y",
                   "A,B",
                   "col_1,col_2",
                   "t,flow_rate",
                   "Time elapsed,Channel 2",
                   "# taken every 5 ms\nt,Q",
                   "# Period [ms]: 800\nt,Q",
                   "Patient MS, real time scan\nt,Q",
                   "Flow over time in the carotid artery",
                   "Flow vs time (patient 3)\nt,Q"},
                  500, 2);
}

TEST(TableHeader, WhatIsNotUnderstoodIsRefused) {
  for (const char* header : {"t [jiffies],Q",
                             "t/jiffies,Q",
                             "time_jiffies,Q",
                             "Time, jiffies;Q",
                             "Time jiffies,Q",
                             "Time in jiffies,Q",
                             "Time,Flow\njiffies,mL/s",
                             "Time,Flow\njiffies,pints",
                             "# t [jiffies] Q",
                             "# time in jiffies",
                             "Trigger Time [jiffies] Mean Flow",
                             "Frame,Flow",
                             "Time step,Flow",
                             "Phase,Flow",
                             "t/T,Q",
                             "weeks,flow",
                             "# time unit = ticks",
                             "# unit: jiffies",
                             "t [%],Q",
                             "% RR,Flow",
                             "Time (m),Flow",
                             "t [mm],Q",
                             "t [10 ms],Q",
                             "t [1e-3 s],Q",
                             "t / 10^-3 s,Q",
                             "Time x1000 [s],Q",
                             "t_ms [s],Q",
                             "t [ms],Q\ns,mL/s",
                             "# times in ms\nt [s],Q",
                             "t [\xB5s],Q",
                             "t,Q [pints/s]",
                             "t,Q/pints",
                             "t,Q_gal/min",
                             "t;Flow, pints",
                             "t,Flow in pints",
                             "t,flow_gpm",
                             "t,Q\ns,pints",
                             "t,Q [1e-6 m3/s]",
                             "t,u [cm/s]",
                             "t,p_mmHg",
                             "t,Volume mL"}) {
    const std::string message = refusal_of([&] { waveform_under(header); });
    EXPECT_TRUE(message.starts_with("w.csv:1: ") || message.starts_with("w.csv:2: "))
        << header << ": " << message;
  }
}

TEST(TableHeader, AUnitIsAppliedOnceToTheValueThatItScales) {
  ScratchFolder folder;
  const std::string table = folder.write("u.csv", "t [s],u [cm/s]\n0,10\n1,20\n");
  const auto load = [&](const std::string& velocity) {
    return load_text(channel_case, {"boundaries.x_min={type: velocity, velocity: [" + velocity + ", 0]}",
                                    "boundaries.x_min.scale=" + table});
  };
  for (const auto& [velocity, speed] : {std::pair{"1", 0.2},
                                        {"1 cm/s", 0.2},
                                        {"0.01", 0.2},
                                        {"1 km/h", 0.2},
                                        {"-1 mm/s", -0.2},
                                        {"y cm/s", 0.05},
                                        {"0.5 cm/s", 0.1}}) {
    const Job job = load(velocity);
    const Face& inlet = job.flow.faces[0];
    EXPECT_NEAR(inlet.velocity[0]({0, 0.25, 0}) * inlet.waveform(1), speed, 1e-12) << velocity;
    EXPECT_EQ(job.warnings.size(), speed == 0.1 ? 1U : 0U) << velocity;
    EXPECT_EQ(load_text(job.resolved_yaml).physics, job.physics);
  }
  EXPECT_TRUE(mentions(refusal_of([&] { load("0.3"); }), "write it as 1 cm/s"));
  // A table of flow rates gives a velocity only its shape, not its size.
  folder.write("u.csv", "t,Q [mL/s]\n0,1\n1,2\n");
  EXPECT_TRUE(mentions(load("0.3").warnings.at(0), "is in mL/s"));
  EXPECT_TRUE(mentions(refusal_of([&] { load("1"); }), "takes a velocity"));
}

TEST(TableHeader, OutlinesHonourTheirUnitOnce) {
  const auto corner = [](const std::string& header, const OutlineScale& scale = {}) {
    return parse_outline_table(table_under(header), "o.dat", scale).at(1);
  };
  for (const char* header : {"X(mm),Y(mm)", "x_mm y_mm", "x/mm;y/mm", "x y (mm)", "x,y\nmm,mm",
                             "# x [mm] y [mm]", "Wing rib, coordinates in mm\nx y", "Units: mm", "xmm,ymm"}) {
    EXPECT_EQ(corner(header), (Vec3{0.5, 0.002, 0})) << header;
    EXPECT_EQ(corner(header, {1e-3, true}), (Vec3{500, 2, 0})) << header;
    EXPECT_TRUE(mentions(refusal_of([&] { corner(header, {1e-2}); }), "'unit' is another")) << header;
    EXPECT_TRUE(mentions(refusal_of([&] { corner(header, {{}, true}); }), "'scale' may be meant")) << header;
  }
  EXPECT_EQ(corner("x [mm],y [in]"), (Vec3{0.5, 0.0508, 0}));
  EXPECT_EQ(corner("x [%],y [%]"), (Vec3{5, 0.02, 0}));
  for (const char* header :
       {"x/c y/c", "x,y", "x_upper,y_upper", "NASA/LANGLEY MS(1)-0313 AIRFOIL", "CLARK Y",
        "EPPLER 193 (10.22%)", "FX 63-137 13.7% (smoothed)", "NACA M6", "Chord(mm),100\nx,y"})
    EXPECT_EQ(corner(header), (Vec3{500, 2, 0})) << header;
  for (const char* header :
       {"x [px],y [px]", "x_px y_px", "x [s],y", "x/cubits,y/cubits", "x,y\ncubits,cubits"})
    EXPECT_TRUE(mentions(refusal_of([&] { corner(header); }), "write the column's unit")) << header;
}

}  // namespace
}  // namespace ostro
