// Boundary values in time. A link's value is its own amplitude times a signal: a function of time that the
// host evaluates for each step, and that as many links share as the case's expressions allow.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/expression.hpp"
#include "core/units.hpp"
#include "core/waveform.hpp"

namespace ostro {

class Signals {
 public:
  static constexpr std::uint32_t constant = 0;  ///< The signal that is always 1.

  /// From the time `end` on, the signal must be constant.
  std::uint32_t add(std::function<double(double)> signal, double end = HUGE_VAL) {
    if (free_.empty()) {
      free_.push_back(std::uint32_t(functions_.size()));
      functions_.emplace_back();
      ends_.emplace_back();
    }
    const std::uint32_t number = free_.back();
    free_.pop_back();
    functions_[number] = std::move(signal);
    ends_[number] = end;
    return number;
  }
  void release(std::uint32_t number) {
    functions_[number] = functions_[constant];
    ends_[number] = 0;
    free_.push_back(number);
  }
  [[nodiscard]] bool vary_after(double time) const {
    return std::ranges::any_of(ends_, [&](double end) { return end > time; });
  }
  [[nodiscard]] int size() const { return int(functions_.size()); }
  void evaluate(double time, std::span<double> values) const {
    for (std::size_t k = 0; k < functions_.size(); ++k) values[k] = functions_[k](time);
  }

 private:
  std::vector<std::function<double(double)>> functions_{[](double) { return 1.0; }};
  std::vector<double> ends_{0};
  std::vector<std::uint32_t> free_;
};

struct SignalTerm {
  double amplitude = 0;
  std::uint32_t signal = Signals::constant;
};

/// (value(x, t) - offset) * waveform(t) on one boundary, where the value has up to three components.
class BoundaryValue {
 public:
  BoundaryValue() = default;
  BoundaryValue(Signals& signals, VectorExpression value, Waveform waveform, double offset = 0);

  /// The term whose value is factor . that vector at `position`. Links with equal factors pass the same
  /// `kind`.
  SignalTerm term(Vec3 position, Vec3 factor, int kind, double scale = 1);
  /// Set if the value is this times the shared signal.
  [[nodiscard]] const std::optional<VectorExpression>& space() const { return space_; }
  [[nodiscard]] std::uint32_t shared_signal() const { return shared_signal_; }
  /// Gives back the signals that its terms use.
  void release_signals();

 private:
  struct Function {
    VectorExpression value;
    Waveform waveform;
    double offset;
    [[nodiscard]] double operator()(Vec3 position, double time, Vec3 factor) const;
  };

  std::uint32_t add_signal(std::function<double(double)> signal) {
    return own_signals_.emplace_back(signals_->add(std::move(signal)));
  }

  Signals* signals_ = nullptr;
  std::vector<std::uint32_t> own_signals_;
  std::shared_ptr<const Function> whole_;
  std::optional<VectorExpression> space_;
  std::uint32_t shared_signal_ = Signals::constant;
  std::map<int, std::uint32_t> signal_of_kind_;
};

}  // namespace ostro
