#include "solver/level/eddy_columns.hpp"

#include <algorithm>

#include "backend/grid/grid_kernels.hpp"

namespace ostro {

EddyColumns::EddyColumns(Device& device, std::span<const InletEddies* const> inlets, std::size_t most_steps,
                         std::size_t host_columns)
    : device_(&device),
      kernels_(make_grid_kernels(device)),
      most_steps_(most_steps),
      of_host_(device, most_steps * host_columns) {
  for (const InletEddies* eddies : inlets) {
    const std::size_t links = eddies->links().size();
    if (links == 0) continue;
    // A small inlet works out many slices at once, to fill the device.
    const auto slices =
        std::clamp<std::size_t>((1 << 18) / links, SliceBlend::slices + 1, SliceRing::most_slices);
    OnDevice& inlet = inlets_.emplace_back(OnDevice{.eddies = eddies,
                                                    .links = {device, links},
                                                    .blends = {device, most_steps},
                                                    .slices = {device, slices * links}});
    inlet.ring = {inlet.slices.data(), std::int64_t(links), int(slices)};
  }
}

void EddyColumns::fill(const DeviceArray<double>& rows, std::span<const double> of_host,
                       std::span<const double> times) {
  of_host_.upload(of_host);
  const SignalRows both{of_host_.data(), rows.data(), std::int64_t(of_host_.size() / most_steps_),
                        std::int64_t(rows.size() / most_steps_)};
  kernels_->for_each({{}, {int(both.host_columns), int(times.size()), 1}}, SpreadSignals{both});
  for (OnDevice& inlet : inlets_) {
    refresh(inlet);
    blend(inlet, both, times);
  }
}

void EddyColumns::refresh(OnDevice& inlet) const {
  const InletEddies& eddies = *inlet.eddies;
  if (std::exchange(inlet.fits, eddies.fits()) != eddies.fits()) inlet.links.upload(eddies.links());
  if (std::exchange(inlet.reshapes, eddies.reshapes()) == eddies.reshapes()) return;
  device_->wait();
  inlet.modes = {*device_, eddies.modes()};
  inlet.first = inlet.end = 0;
}

void EddyColumns::turn_ring(OnDevice& inlet, std::int64_t first) const {
  const std::int64_t fresh = first >= inlet.first ? std::max(first, inlet.end) : first;
  inlet.first = first;
  inlet.end = first + inlet.ring.slices;
  const auto count = int(inlet.end - fresh);
  SumModes task{inlet.links.data(), inlet.modes.data(), int(inlet.modes.size()),
                inlet.ring,         double(fresh),      int(fresh % inlet.ring.slices)};
  for (int k = 0; k < count; ++k) task.net_flux[k] = inlet.eddies->net_flux_in(double(fresh + k));
  kernels_->for_each({{}, {int(inlet.ring.links), count, 1}}, task);
}

void EddyColumns::blend(OnDevice& inlet, const SignalRows& rows, std::span<const double> times) const {
  const InletEddies& eddies = *inlet.eddies;
  const auto first_slice = [&](std::size_t row) { return std::int64_t(eddies.slice_at(times[row])); };
  std::vector<SliceBlend> blends;
  for (std::size_t row = 0; row < times.size(); ++row) {
    // These are the weights of a cubic B-spline.
    const double t = eddies.slice_at(times[row]) - double(first_slice(row)), s = 1 - t;
    const double sixth = eddies.strength_at(times[row]) / 6;
    blends.push_back({{sixth * s * s * s, sixth * (4 - 3 * t * t * (1 + s)),
                       sixth * (4 - 3 * s * s * (1 + t)), sixth * t * t * t},
                      int(first_slice(row) % inlet.ring.slices)});
  }
  inlet.blends.upload(blends);

  const auto is_held = [&](std::size_t row) {
    return first_slice(row) >= inlet.first && first_slice(row) + SliceBlend::slices <= inlet.end;
  };
  for (std::size_t begin = 0, end = 0; begin < times.size(); begin = end) {
    if (!is_held(begin)) turn_ring(inlet, first_slice(begin));
    while (end < times.size() && is_held(end)) ++end;
    kernels_->for_each(
        {{0, int(begin), 0}, {int(inlet.ring.links), int(end), 1}},
        BlendSlices{inlet.links.data(), inlet.blends.data(), inlet.ring, rows, eddies.first_column()});
  }
}

}  // namespace ostro
