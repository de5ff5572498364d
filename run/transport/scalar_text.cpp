#include "run/transport/scalar_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "run/results/judged_text.hpp"

namespace ostro {
namespace {

/// Leaves out the terms that are zero.
std::string terms_text(std::initializer_list<std::pair<const char*, double>> terms, const std::string& unit) {
  std::vector<std::string> parts;
  for (const auto& [word, value] : terms)
    if (value != 0) parts.push_back(fmt::format("{} {:.6g}", word, value));
  return parts.empty() ? "" : fmt::format("{}{}; ", fmt::join(parts, ", "), unit);
}

}  // namespace

void ScalarRows::add(const std::string& label, const std::vector<PrintedResult>& parts) {
  std::vector<JudgedText> last;
  std::vector<std::string> means;
  const ScalarCourse& course = results_.course;
  const bool has_means = summary_.status != RunStatus::steady && course.is_sustained &&
                         !course.steadiness.is_closing_in &&
                         (course.has_constant_drive || course.drive_period);
  for (const PrintedResult& part : parts) {
    const ScalarQuantity* followed = results_.quantity(part.path);
    // A number that has no verdict of its own shares that of the one before it.
    last.push_back({fmt::format("{} {:.6g}{}", part.words, results_.number(part.path), part.suffix),
                    followed != nullptr || last.empty() ? dotted(part.path) : last.back().path});
    if (has_means && followed != nullptr && followed->statistics &&
        fluctuates(*followed->statistics, followed->size))
      means.push_back(part.words + " " + with_interval(*followed->statistics));
  }
  rows_.push_back({label, with_verdicts(summary_.trust, last)});
  if (!means.empty())
    add_remark(
        fmt::format("means from {:.4g} s: {}", course.statistics_from.value_or(0), fmt::join(means, ", ")));
}

void ScalarRows::add_balance(const std::string& amount_unit, const std::string& flow_unit) {
  const ScalarBalance& balance = results_.state.balance;
  add_remark(fmt::format("balance: {}imbalance {:.2g} %",
                         terms_text({{"entered", balance.entered},
                                     {"left", balance.left},
                                     {"generated", balance.generated},
                                     {"decayed", balance.decayed},
                                     {"skipped", balance.skipped},
                                     {"stored", balance.stored}},
                                    amount_unit),
                         100 * balance.imbalance));
  const std::string flows = terms_text({{"entering", balance.entering},
                                        {"leaving", balance.leaving},
                                        {"generating", balance.generating},
                                        {"decaying", balance.decaying}},
                                       flow_unit);
  if (flows.empty()) return;
  const double gain = balance.entering + balance.generating - balance.leaving - balance.decaying;
  // A share of the throughput means something only where little of it is stored.
  const bool is_slight = std::abs(balance.present_imbalance) < 0.5;
  add_remark(fmt::format("now: {}net {} {}", flows, gain < 0 ? "loss" : "gain",
                         is_slight ? fmt::format("{:.2g} %", 100 * std::abs(balance.present_imbalance))
                                   : fmt::format("{:.6g}{}", std::abs(gain), flow_unit)));
}

}  // namespace ostro
