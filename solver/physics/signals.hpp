// Boundary values in time. A link's value is its own amplitude times a signal: a function of time that the
// host evaluates for each step, and that as many links share as the case's expressions allow.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/expression.hpp"
#include "core/units.hpp"
#include "core/waveform.hpp"

namespace ostro {

/// A signal's number is its column in a step's row. After the constant come the columns that the device
/// fills, if there are any, and then the host's.
class Signals {
 public:
  static constexpr std::uint32_t constant = 0;  ///< The signal that is always 1.

  /// Leaves so many more columns to the device, and gives the first. It must come before any signal is added.
  std::uint32_t leave_to_device(std::size_t count) {
    return 1 + std::exchange(device_columns_, device_columns_ + std::uint32_t(count));
  }

  /// From the time `end` on, the signal must be constant.
  std::uint32_t add(std::function<double(double)> signal, double end = HUGE_VAL);
  void release(std::uint32_t number);
  /// Adds three signals in a row, and gives the first.
  std::uint32_t add_vector(const std::function<Vec3(double)>& signal, bool varies);
  void release_vector(std::uint32_t first);

  [[nodiscard]] bool vary_after(double time) const {
    return device_columns_ > 0 || std::ranges::any_of(ends_, [&](double end) { return end > time; });
  }
  /// These two count the host's signals, and the columns of a whole row.
  [[nodiscard]] int size() const { return int(functions_.size()); }
  [[nodiscard]] std::size_t columns() const { return functions_.size() + device_columns_; }
  /// Gives the host's signals, without a gap for the device's.
  void evaluate(double time, std::span<double> values) const {
    for (std::size_t k = 0; k < functions_.size(); ++k) values[k] = functions_[k](time);
  }
  /// The number must be that of one of the host's signals.
  [[nodiscard]] double value_of(std::uint32_t number, double time) const {
    return functions_[slot_of(number)](time);
  }

 private:
  [[nodiscard]] std::size_t slot_of(std::uint32_t number) const {
    return number == constant ? 0 : number - device_columns_;
  }
  /// Gives the first of `count` signals in a row, from `free` if that has one.
  std::uint32_t take_columns(std::vector<std::uint32_t>& free, int count);
  void set(std::uint32_t number, std::function<double(double)> signal, double end);

  std::vector<std::function<double(double)>> functions_{[](double) { return 1.0; }};
  std::vector<double> ends_{0};
  std::vector<std::uint32_t> free_, free_vectors_;
  std::uint32_t device_columns_ = 0;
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
