// Fills the columns that the links of turbulent inlets read in the rows of a batch. It runs on the device,
// since a large inlet has a million links.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backend/device.hpp"
#include "solver/physics/inlet_eddies.hpp"

namespace ostro {

class GridKernels;

class EddyColumns {
 public:
  /// The inlets must outlive it. A batch has up to `most_steps` rows, with `host_columns` of the host's.
  EddyColumns(Device& device, std::span<const InletEddies* const> inlets, std::size_t most_steps,
              std::size_t host_columns);

  /// Queues the filling of a row of `rows` for each of the times. `of_host` has the host's columns of each.
  void fill(const DeviceArray<double>& rows, std::span<const double> of_host, std::span<const double> times);

 private:
  struct OnDevice {
    const InletEddies* eddies = nullptr;
    DeviceArray<EddyLink> links;
    DeviceArray<EddyMode> modes;
    DeviceArray<SliceBlend> blends;
    DeviceArray<double> slices;
    SliceRing ring;
    int fits = -1, reshapes = -1;     ///< Those of the eddies, when they were last uploaded.
    std::int64_t first = 0, end = 0;  ///< The ring holds these slices.
  };

  void refresh(OnDevice& inlet) const;
  /// Makes the ring hold the slices from this one on.
  void turn_ring(OnDevice& inlet, std::int64_t first) const;
  void blend(OnDevice& inlet, const SignalRows& rows, std::span<const double> times) const;

  Device* device_;
  std::shared_ptr<GridKernels> kernels_;
  std::size_t most_steps_;
  DeviceArray<double> of_host_;
  std::vector<OnDevice> inlets_;
};

}  // namespace ostro
