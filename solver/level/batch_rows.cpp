#include "solver/level/batch_rows.hpp"

#include <algorithm>

namespace ostro {

BatchRows::BatchRows(Device& device, Ranks& ranks, const Boundaries& boundaries, std::size_t probe_cells,
                     int substeps, bool is_buoyant)
    : device_(&device), ranks_(&ranks) {
  constexpr std::size_t most_bytes = 16 << 20;
  const std::size_t signals = boundaries.signals().columns(), tallies = boundaries.tally_count();
  const std::size_t row_bytes =
      signals * sizeof(double) + tallies * sizeof(Tally) + probe_cells * sizeof(Moments<double>);
  const std::size_t fitting = most_bytes / std::ranges::max(ranks.each(row_bytes));
  const auto steps =
      round_up<std::size_t>(std::clamp<std::size_t>(fitting, most_steps_per_pass, most_steps), substeps);
  signals_ = {device, steps * signals};
  forces_ = {device, steps};
  tallies_ = {device, steps * tallies};
  probes_ = {device, steps * probe_cells};
  if (is_buoyant) probed_excess_ = {device, probes_.size()};
  if (const std::vector<const InletEddies*> inlets = boundaries.inlet_eddies(); !inlets.empty())
    eddies_.emplace(device, inlets, steps, boundaries.signals().size());
  first_ = {signals_.data(), forces_.data(), tallies_.data(),  probes_.data(),
            int(signals),    int(tallies),   int(probe_cells), probed_excess_.data()};
}

// Populations meet the boundaries half-way through a step, and collide at its end.
void BatchRows::upload_inputs(const Boundaries& boundaries, const Fluid& fluid, double time_step,
                              std::int64_t done, int steps) {
  if (steps <= constant_rows_) return;
  const std::size_t count = boundaries.signals().size();
  std::vector<double> signals(steps * count), times(steps);
  std::vector<StepForce> forces(steps);
  for (int row = 0; row < steps; ++row) {
    const auto start = double(done + row);
    times[row] = (start + 0.5) * time_step;
    boundaries.signals().evaluate(times[row], std::span(signals).subspan(row * count, count));
    forces[row] = fluid.force((start + 1) * time_step);
    forces[row].step = std::uint32_t(done + row);
  }
  eddies_ ? eddies_->fill(signals_, signals, times) : signals_.upload(signals);
  forces_.upload(forces);
  const bool vary = boundaries.signals().vary_after(double(done) * time_step) ||
                    fluid.force_varies_in_time() || fluid.rounds_at_random();
  constant_rows_ = vary ? 0 : steps;
}

void BatchRows::clear_tallies(int steps) const {
  if (tallies_.size() > 0) device_->zero(tallies_.data(), sizeof(Tally) * steps * first_.tally_count);
}

std::vector<Tally> BatchRows::download_tallies(int steps) const {
  std::vector<Tally> tallies(std::size_t(steps) * first_.tally_count);
  tallies_.download(tallies);
  ranks_->sum({reinterpret_cast<std::uint64_t*>(tallies.data()), tallies.size() * Tally::size});
  return tallies;
}

std::vector<Moments<double>> BatchRows::download_probes(int steps, const Buoyancy& buoyancy) const {
  std::vector<Moments<double>> moments(std::size_t(steps) * first_.probe_count);
  probes_.download(moments);
  std::vector<double> excess(buoyancy.exists() ? moments.size() - first_.probe_count : 0);
  probed_excess_.download(excess);
  for (std::size_t k = 0; k < excess.size(); ++k)
    buoyancy.take_half_from(moments[k + first_.probe_count].velocity, excess[k]);
  return moments;
}

}  // namespace ostro
