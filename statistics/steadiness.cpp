#include "statistics/steadiness.hpp"

#include <algorithm>
#include <cmath>

namespace ostro {
namespace {

using Changes = std::span<const FlowChange>;

constexpr std::size_t fewest_tests = 3;

double middle_of(const FlowChange& change) { return change.step - change.span / 2; }

/// The last few tests, and all whose middles lie after `from`.
Changes changes_since(Changes changes, double from) {
  std::size_t count = std::min(fewest_tests, changes.size());
  while (count < changes.size() && middle_of(changes[changes.size() - count - 1]) > from) ++count;
  return changes.last(count);
}

/// Fits an exponential decay to the change per step by least squares, and returns its rate.
double decay_rate(Changes changes) {
  double centre = 0, moment = 0, spread = 0;
  for (const FlowChange& change : changes) centre += middle_of(change) / double(changes.size());
  for (const FlowChange& change : changes) {
    const double offset = middle_of(change) - centre;
    moment += offset * std::log(std::max(change.velocity, 1e-150) / change.span);
    spread += offset * offset;
  }
  return -moment / spread;
}

}  // namespace

void Steadiness::add(const FlowChange& change) {
  changes_.push_back(change);
  highest_speed_ = std::max(highest_speed_, change.speed);
  changes_.erase(changes_.begin(), changes_.end() - std::ssize(changes_since(changes_, change.step / 2)));
}

SteadyEstimate Steadiness::estimate(double from) const {
  const auto first = std::ranges::find_if(
      changes_, [&](const FlowChange& change) { return change.step - change.span >= from; });
  const Changes changes(first, changes_.end());
  if (changes.size() < fewest_tests) return {};
  const FlowChange& last = changes.back();
  const Changes latest = changes.last(fewest_tests);
  if (std::ranges::all_of(latest, [](const FlowChange& change) { return change.velocity == 0; }))
    return {0, true, true};

  // A flow that comes to rest is judged against the speed that it had.
  const double speed = std::max(last.speed, 1e-3 * highest_speed_), elapsed = last.step - from;
  const double fitted = std::min(decay_rate(changes_since(changes, last.step - elapsed / 2)),
                                 decay_rate(changes_since(changes, last.step - elapsed / 4)));
  // The spans grow with the run, so a change that stays the same has a rate of up to 2.8 / elapsed.
  SteadyEstimate estimate{.is_closing_in = fitted * elapsed > 3};
  for (const FlowChange& change : latest)
    estimate.change = std::max({estimate.change, change.velocity / speed, change.results});
  if (fitted > 0) {
    // A slow mode may hide behind a fast one. So no rate is believed that is faster than the flow's own,
    // or than the run's length suggests. That costs only the logarithm of their ratio.
    const double rate = std::min({fitted, own_rate_, 4 / elapsed});
    estimate.distance = 0;
    for (const FlowChange& change : latest) {
      const double left =
          std::max(change.velocity / speed, change.results) / std::min(std::expm1(rate * change.span), 1.0);
      estimate.distance = std::max(estimate.distance, left * std::exp(-fitted * (last.step - change.step)));
    }
  }

  const auto is_faint = [](const FlowChange& change) { return change.velocity <= change.round_off; };
  if (!estimate.is_closing_in && elapsed * own_rate_ >= 1 && std::ranges::all_of(latest, is_faint))
    return {std::min(estimate.distance, last.round_off / speed), true, true};
  return estimate;
}

void Steadiness::save(std::vector<double>& out) const {
  out.push_back(highest_speed_);
  for (const auto& [step, span, velocity, speed, round_off, results] : changes_)
    out.insert(out.end(), {step, span, velocity, speed, round_off, results});
}

void Steadiness::load(std::span<const double> saved) {
  constexpr std::size_t numbers = 6;
  changes_.clear();
  highest_speed_ = saved.empty() ? 0 : saved.front();
  for (std::size_t at = 1; at + numbers <= saved.size(); at += numbers)
    changes_.push_back(
        {saved[at], saved[at + 1], saved[at + 2], saved[at + 3], saved[at + 4], saved[at + 5]});
}

}  // namespace ostro
