// What the sections on heat and on species share.
#pragma once

#include "report/page/histories.hpp"

namespace ostro::report {

/// A number of the summary, with its mean and its verdict. It is absent if the summary lacks it.
class ScalarResult {
 public:
  /// `scalar` is the section of the heat or the species that it belongs to.
  ScalarResult(const RunFolder& run, const JsonView& scalar, const std::vector<std::string>& keys);

  [[nodiscard]] bool exists() const { return !std::isnan(last_); }
  [[nodiscard]] double last() const { return last_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// The mean with its interval where the scalar keeps fluctuating, and else the last value.
  [[nodiscard]] std::string text(int digits = 6) const;
  /// The same, with a badge if the result is not sound.
  [[nodiscard]] Html cell() const;
  [[nodiscard]] Html tile(const std::string& label, const std::string& owner) const;

 private:
  std::string path_, verdict_;
  double last_ = NAN, mean_ = NAN, interval_ = NAN;
  bool shows_mean_ = false;
};

/// A chart of a scalar's history, in which its settled part is shaded.
HistoryChart scalar_chart(const std::string& title, const JsonView& scalar, bool has_violent_start = false);
/// Adds the column of a result, unless it is absent or the chart is full.
void add_line(HistoryChart& chart, const std::string& name, const ScalarResult& result);

Html balance_table(const JsonView& scalar, const std::string& amount_unit, const std::string& flow_unit);
/// `keys` lead to the scalar's section.
HistoryChart balance_chart(const RunFolder& run, const JsonView& scalar, const std::vector<std::string>& keys,
                           const std::string& flow_unit);
/// Says how to read the means, if the tables hold any.
Html remark_on_means(const RunFolder& run, const JsonView& scalar);

/// The entries of `boundaries` and `bodies`, each with the name of its group.
std::vector<std::pair<std::string, JsonView>> boundaries_and_bodies(const RunFolder& run);

}  // namespace ostro::report
