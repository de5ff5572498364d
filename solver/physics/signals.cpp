#include "solver/physics/signals.hpp"

#include <algorithm>

namespace ostro {

std::uint32_t Signals::take_columns(std::vector<std::uint32_t>& free, int count) {
  if (free.empty()) {
    free.push_back(std::uint32_t(columns()));
    functions_.resize(functions_.size() + count);
    ends_.resize(functions_.size());
  }
  const std::uint32_t first = free.back();
  free.pop_back();
  return first;
}

void Signals::set(std::uint32_t number, std::function<double(double)> signal, double end) {
  functions_[slot_of(number)] = std::move(signal);
  ends_[slot_of(number)] = end;
}

std::uint32_t Signals::add(std::function<double(double)> signal, double end) {
  const std::uint32_t number = take_columns(free_, 1);
  set(number, std::move(signal), end);
  return number;
}

void Signals::release(std::uint32_t number) {
  set(number, functions_[constant], 0);
  free_.push_back(number);
}

std::uint32_t Signals::add_vector(const std::function<Vec3(double)>& signal, bool varies) {
  const std::uint32_t first = take_columns(free_vectors_, 3);
  for (int axis = 0; axis < 3; ++axis)
    set(
        first + axis, [=](double time) { return signal(time)[axis]; }, varies ? HUGE_VAL : 0);
  return first;
}

void Signals::release_vector(std::uint32_t first) {
  for (int axis = 0; axis < 3; ++axis) set(first + axis, functions_[constant], 0);
  free_vectors_.push_back(first);
}

double BoundaryValue::Function::operator()(Vec3 position, double time, Vec3 factor) const {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (factor[axis] != 0) sum += factor[axis] * (value[axis](position, time) - offset);
  }
  return sum * waveform(time);
}

BoundaryValue::BoundaryValue(Signals& signals, VectorExpression value, Waveform waveform, double offset)
    : signals_(&signals),
      whole_(std::make_shared<Function>(Function{std::move(value), std::move(waveform), offset})) {
  VectorExpression space;
  std::optional<Expression> time;
  for (int axis = 0; axis < 3; ++axis) {
    const Expression& component = whole_->value[axis];
    if (component.is_zero()) continue;
    const auto factors = component.factors();
    if (!factors || (time && time->text() != factors->time.text()) || (offset != 0 && component.uses_time()))
      return;
    space[axis] = factors->space;
    time = factors->time;
  }
  space_ = space;
  const Expression in_time = time.value_or(1);
  if (in_time.is_constant() && whole_->waveform.is_constant() && in_time() * whole_->waveform(0) == 1) return;
  shared_signal_ =
      add_signal([whole = whole_, in_time](double t) { return in_time({}, t) * whole->waveform(t); });
}

void BoundaryValue::release_signals() {
  for (const std::uint32_t signal : own_signals_) signals_->release(signal);
  own_signals_.clear();
}

SignalTerm BoundaryValue::term(Vec3 position, Vec3 factor, int kind, double scale) {
  if (space_) {
    const double offset = whole_->offset;
    return {scale * dot(factor, evaluate(*space_, position) - Vec3{offset, offset, offset}), shared_signal_};
  }
  const auto add_own_signal = [&] {
    return add_signal([whole = whole_, position, factor](double t) { return (*whole)(position, t, factor); });
  };
  if (std::ranges::any_of(whole_->value, &Expression::uses_position)) return {scale, add_own_signal()};
  const auto [entry, is_new] = signal_of_kind_.try_emplace(kind);
  if (is_new) entry->second = add_own_signal();
  return {scale, entry->second};
}

}  // namespace ostro
