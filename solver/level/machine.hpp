// The device and the kernels that a case runs on.
#pragma once

#include <memory>
#include <string>

#include "backend/gpus.hpp"
#include "backend/registry.hpp"
#include "setup/case.hpp"
#include "streaming/halo_plan.hpp"

namespace ostro {

struct Machine {
  std::unique_ptr<Device> device;
  std::unique_ptr<Stepper> stepper;
  std::unique_ptr<FieldKernels> fields;
  std::string note;  ///< As in ExecutionInfo.
  int directions = 0, stored_bytes = 0, real_bytes = 0;
  int values = 0;  ///< That a cell stores: its populations, or its moments.
  bool stores_moments = false;
  std::vector<Int3> velocities;
  bool has_general_kernels = true;  ///< As in KernelSet.
  int sharers = 1;                  ///< The ranks that use this device's memory, this one included.
};

/// The environment variable OSTRO_CPU_TARGET may name the CPU's instruction set.
std::unique_ptr<Device> open_device(const Execution& execution, std::string& note);
/// Collective. How many ranks use the same GPU, or without one the same machine.
int count_sharers(Ranks& ranks, const std::optional<GpuIdentity>& gpu);
/// Collective. Throws Error: bad input if this build lacks the case's kernels, machine failure if its back
/// end is missing.
Machine open_machine(const Case& flow);

/// Throws Error (bad input) unless this build has the kernels for a force, an eddy viscosity and sponges.
void require_general_kernels(const Machine& machine, const Location& where);

/// How many cells away a step reads.
int reach_of_step(const Case& flow);

/// How a case's grid is held.
struct StoragePlan {
  bool sparse = false;
  Int3 blocks{1, 1, 1};  ///< Of each rank's share.
  int halo_width = 1;
  std::vector<BlockExtent> extents;  ///< Of all ranks' blocks.
};

/// A listed cell costs several dense ones, so windows cannot pay with a larger shell than this.
inline constexpr double most_listed_share = 0.4;

/// `shares` has a box for each rank. The porosity is that of the whole domain.
StoragePlan plan_storage(const Case& flow, const Machine& machine, std::span<const CellBox> shares,
                         double porosity);
/// Whether the kernels can count every block's cells.
bool fits_one_index(const StoragePlan& plan);
/// Throws Error (bad input) if this build was made for blocks of other extents.
void require_built_extents(const Case& flow, const StoragePlan& plan);

/// "[64, 32]"
std::string cells_text(Int3 cells, int dimensions);

}  // namespace ostro
