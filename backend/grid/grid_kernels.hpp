// The kernels over patches. They know no lattice, so each back end compiles them once.
#pragma once

#include <memory>

#include "backend/device.hpp"
#include "backend/grid/average_tasks.hpp"
#include "backend/grid/eddy_tasks.hpp"
#include "backend/grid/motion_tasks.hpp"
#include "backend/grid/patch_tasks.hpp"
#include "backend/grid/poisson_tasks.hpp"
#include "backend/grid/scalar_tasks.hpp"
#include "backend/grid/stencil_tasks.hpp"
#include "backend/grid/stream_tasks.hpp"

namespace ostro {

/// Refers to a task of one of these types, for the length of a call. It stands in for std::variant, which
/// would add seconds to each case's build.
template <class... Tasks>
class OneTaskOf {
 public:
  template <class Task>
  OneTaskOf(const Task& task) : task_(&task) {  // NOLINT(google-explicit-constructor)
    static_assert((std::is_same_v<Task, Tasks> || ...));
    static_cast<void>(((std::is_same_v<Task, Tasks> || (++kind_, false)) || ...));
  }

  template <class Visit>
  void visit(const Visit& visit) const {
    int kind = 0;
    ((kind++ == kind_ ? visit(*static_cast<const Tasks*>(task_)) : void()), ...);
  }

 private:
  const void* task_;
  int kind_ = 0;
};

using CellTask =
    OneTaskOf<CopyPlanes, FillPlane, MarkPlates, MarkGhosts, ThinOut, AddSample, ReadAverages, SumLines,
              Relax, GroupChildren, JoinLinks, Restrict, Prolong, AddMultiple, SumModes, SpreadSignals,
              BlendSlices, ReadScalar, FillRuns, AddScalarSample, PlaceSpeeds, SumVolumeLines, MarkCovered>;
using SumTask = OneTaskOf<InnerProduct, ApplyOperator, Descend, SumStream, CountCovered>;
using StencilTask = OneTaskOf<Derive, Smooth>;

class GridKernels {
 public:
  virtual ~GridKernels() = default;

  virtual void for_each(const CellBox& cells, const CellTask& task) = 0;
  virtual ExactSum sum(const CellBox& cells, const SumTask& task) = 0;
  virtual void apply(const Stencil& stencil, const StencilTask& task) = 0;
  virtual FieldSums sum(const Stencil& stencil, const SumFlow& task) = 0;
};

/// On a back end's loops: those of field_launcher.hpp, and the same two over a Stencil.
template <class Loops>
class GridLauncher final : public GridKernels {
 public:
  explicit GridLauncher(Loops loops) : loops_(std::move(loops)) {}

  void for_each(const CellBox& cells, const CellTask& task) override {
    if (!holds_no_cell(cells)) task.visit([&](const auto& chosen) { loops_.for_each(cells, chosen); });
  }
  ExactSum sum(const CellBox& cells, const SumTask& task) override {
    ExactSum total;
    if (!holds_no_cell(cells))
      task.visit([&](const auto& chosen) { total = loops_.template reduce<ExactSum>(cells, chosen); });
    return total;
  }
  void apply(const Stencil& stencil, const StencilTask& task) override {
    task.visit([&](const auto& chosen) { loops_.apply(stencil, chosen); });
  }
  FieldSums sum(const Stencil& stencil, const SumFlow& task) override {
    return loops_.template apply_and_reduce<FieldSums>(stencil, task);
  }

 private:
  Loops loops_;
};

std::unique_ptr<GridKernels> make_grid_kernels(Device& device);
namespace cuda {
std::unique_ptr<GridKernels> make_grid_kernels(Device& device);
}

}  // namespace ostro
