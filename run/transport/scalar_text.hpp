// Writes a scalar's results as rows of the printed summary.
#pragma once

#include "run/results/summary.hpp"
#include "run/startup_table.hpp"

namespace ostro {

/// It is printed as its words, its value and its suffix.
struct PrintedResult {
  std::string words;
  ResultPath path;
  std::string suffix;
};

class ScalarRows {
 public:
  ScalarRows(std::vector<TableRow>& rows, const ScalarResults& results, const Summary& summary)
      : rows_(rows), results_(results), summary_(summary) {}

  /// Adds a row of the last values, and one of the means of those that fluctuate.
  void add(const std::string& label, const std::vector<PrintedResult>& parts);
  void add_remark(const std::string& text) { rows_.push_back({"", text}); }
  /// The units begin with a space.
  void add_balance(const std::string& amount_unit, const std::string& flow_unit);

 private:
  std::vector<TableRow>& rows_;
  const ScalarResults& results_;
  const Summary& summary_;
};

}  // namespace ostro
