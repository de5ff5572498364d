// Charts of the columns of history.csv.
#pragma once

#include "report/page/chart.hpp"
#include "report/page/sections.hpp"

namespace ostro::report {

/// Each line of the chart stands for the column at its place, until history_charts() fills it.
struct HistoryChart {
  Chart chart;
  std::vector<std::string> columns;
};

/// Leaves out the charts whose first column has too few points to show a trend.
Html history_charts(const RunFolder& run, std::vector<HistoryChart> plans);

}  // namespace ostro::report
