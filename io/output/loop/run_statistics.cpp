#include "io/output/loop/run_statistics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ostro {
namespace {

// The channels of the totals. The mean velocity's three come first, and each port has two at the end.
constexpr int energy_channel = 3, enstrophy_channel = 4, permeability_channel = 5, first_port_channel = 6;

std::vector<double> sampled_values(const Simulation& simulation, const FlowRecord& record) {
  const FlowTotals& totals = record.totals;
  const auto permeability = darcy_permeability(simulation.flow(), simulation.time(), totals, record.ports);
  std::vector values{totals.mean_velocity.x, totals.mean_velocity.y, totals.mean_velocity.z,
                     totals.kinetic_energy,  totals.enstrophy,       permeability.value_or(0)};
  for (const PortFlow& port : record.ports) values.insert(values.end(), {port.flow_rate, port.pressure});
  return values;
}

double wanted_interval(const Confidence& target, double mean) {
  return target.half_width * (target.relative ? std::abs(mean) : 1);
}

}  // namespace

std::map<std::string, MeanSource> mean_quantities(const Case& flow) {
  std::map<std::string, MeanSource> sources{{"flow.kinetic_energy", {{}, energy_channel}},
                                            {"flow.enstrophy", {{}, enstrophy_channel}}};
  if (!flow.bodies.empty()) sources["flow.permeability"] = {{}, permeability_channel};
  for (int axis = 0; axis < flow.domain.dimensions; ++axis)
    sources[fmt::format("flow.mean_velocity[{}]", axis)] = {{}, axis};
  int channel = first_port_channel;
  for (const std::string& port : port_names(flow))
    for (const char* quantity : {".flow_rate", ".pressure"})
      sources["boundaries." + port + quantity] = {{}, channel++};
  for (std::size_t body = 0; body < flow.bodies.size(); ++body) {
    const std::string prefix = "bodies." + flow.bodies[body].name;
    sources[prefix + ".cd"] = {body, 0};
    sources[prefix + ".cl"] = {body, 1};
    for (int axis = 0; axis < flow.domain.dimensions; ++axis)
      sources[fmt::format("{}.force[{}]", prefix, axis)] = {body, 2 + axis};
  }
  return sources;
}

RunStatistics::RunStatistics(const Job& job, const Simulation& simulation)
    : job_(job),
      time_step_(simulation.scaling().units.time_step),
      reference_steps_(simulation.scaling().reference_time() / time_step_),
      reynolds_(simulation.scaling().reynolds),
      ports_(port_names(job.flow).size()),
      scales_(force_scales(simulation)),
      totals_(first_port_channel + 2 * ports_, 0) {
  if (!job.run.confidence.empty()) sources_ = mean_quantities(job.flow);
  // A packing of thousands of bodies gets coarser series, to keep them all within some tens of megabytes.
  const std::size_t bins =
      std::clamp<std::size_t>((1 << 18) / std::max<std::size_t>(scales_.size(), 1), 128, 8192);
  loads_.assign(scales_.size(), LoadSeries(reference_steps_, bins, job.flow.domain.dimensions));
}

void RunStatistics::add_sample(const Simulation& simulation, const FlowRecord& record) {
  totals_.add(simulation.step(), sampled_values(simulation, record));
}

SampledSeries RunStatistics::with_sample(const Simulation& simulation, const FlowRecord& record) const {
  SampledSeries totals = totals_;
  totals.add(simulation.step(), sampled_values(simulation, record));
  return totals;
}

std::optional<double> RunStatistics::given_start(double end) const {
  const std::optional<double> from = job_.run.statistics_from;
  return from && *from / time_step_ < end ? std::optional(*from / time_step_) : std::nullopt;
}

double RunStatistics::start_of(const SampledSeries& totals, std::optional<double> from) const {
  if (from) return std::max(*from, totals.begin());
  std::vector channels{energy_channel, enstrophy_channel};
  for (int channel = 0; channel < int(2 * ports_); ++channel)
    channels.push_back(first_port_channel + channel);
  return totals.end_of_transient(channels);
}

bool RunStatistics::transient_lasted_past(std::int64_t step) const {
  constexpr std::array channels{energy_channel, enstrophy_channel};
  const double settled_from = totals_.end_of_transient(channels);
  return settled_from > double(step) && std::ranges::any_of(channels, [&](int channel) {
           const SignalStatistics settled = totals_.statistics(channel, settled_from);
           const double shift = totals_.statistics(channel, double(step)).mean - settled.mean;
           return std::abs(shift) > std::max(settled.interval / 2, 1e-4 * settled.mean);
         });
}

RunStatistics::Estimate RunStatistics::estimate(const Confidence& target, const SampledSeries& totals,
                                                std::optional<double> from) const {
  const MeanSource source = sources_.at(target.quantity);
  if (!source.body) {
    const double start = start_of(totals, from);
    return {totals.statistics(source.channel, start), start};
  }
  const LoadStatistics found = loads_[*source.body].statistics(from);
  const std::array signals{found.drag, found.lift, found.force.x, found.force.y, found.force.z};
  return {signals.at(source.channel), found.from, found.is_growing};
}

bool RunStatistics::is_confident(const SampledSeries& totals) const {
  const double end = totals.end();
  const std::optional<double> from = given_start(end);
  if (end <= totals.begin() || (job_.run.statistics_from && !from)) return false;
  // A record that is short against the flow's own time scale may be smooth by chance. In a creeping flow that
  // scale is the viscous one.
  const double shortest_record = 20 * reference_steps_ * std::min(reynolds_, 1.0);
  if (end < shortest_record) return false;
  return std::ranges::all_of(job_.run.confidence, [&](const Confidence& target) {
    const auto is_tight = [&](const Estimate& found) {
      return found.signal.interval < wanted_interval(target, found.signal.mean) && !found.is_growing;
    };
    const Estimate settled = estimate(target, totals, from);
    if (!is_tight(settled)) return false;
    // A transient that seems to last past the middle may not be over: the whole second half must then pass.
    if (!from && settled.from > end / 2)
      return end / 2 >= shortest_record && is_tight(estimate(target, totals, end / 2));
    return end - settled.from >= shortest_record;
  });
}

void RunStatistics::report(const SampledSeries& totals, Summary& summary) const {
  const std::optional<double> from = given_start(double(summary.steps));
  const auto seconds = [&](double steps) {
    return from == steps ? job_.run.statistics_from.value_or(0) : steps * time_step_;
  };
  for (std::size_t body = 0; body < loads_.size(); ++body) {
    const LoadStatistics found = loads_[body].statistics(from);
    summary.bodies[body].statistics = {seconds(from.value_or(found.from)), found.drag,    found.lift,
                                       found.frequency * reference_steps_, found.periods, found.force};
  }
  if (totals.end() <= totals.begin()) return;

  const double start = start_of(totals, from);
  const auto of = [&](int channel) { return totals.statistics(channel, start); };
  FlowStatistics flow{seconds(start),
                      {of(0), of(1), of(2)},
                      of(energy_channel),
                      of(enstrophy_channel),
                      of(permeability_channel)};
  for (int port = 0; port < int(ports_); ++port)
    flow.ports.push_back({of(first_port_channel + 2 * port), of(first_port_channel + 2 * port + 1)});
  summary.statistics = flow;
  for (const Confidence& target : job_.run.confidence) {
    const SignalStatistics found = estimate(target, totals, from).signal;
    summary.confidence.push_back(
        {target.quantity, found.mean, found.interval, wanted_interval(target, found.mean)});
  }
}

void RunStatistics::save(RunLedger& ledger) const {
  ledger.load_series.clear();
  for (const LoadSeries& series : loads_) ledger.load_series.push_back(series.save());
  ledger.totals_series = totals_.save();
}

void RunStatistics::load(const RunLedger& ledger) {
  const bool is_first_format = ledger.totals_series.empty();
  for (std::size_t body = 0; body < loads_.size(); ++body)
    loads_[body].load(ledger.load_series.at(body), !is_first_format);
  totals_ = SampledSeries(first_port_channel + 2 * ports_, ledger.step);
  if (!is_first_format) totals_.load(ledger.totals_series);
}

}  // namespace ostro
