// The kernels that this build holds. Each set has a small translation unit of its own, and CMake writes the
// table.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "backend/device.hpp"
#include "backend/field_kernels.hpp"
#include "backend/pass.hpp"

namespace ostro {

struct KernelSet {
  std::string_view lattice, collision, precision, target;
  std::unique_ptr<Stepper> (*make_stepper)(Device&);
  std::unique_ptr<FieldKernels> (*make_field_kernels)(Device&);
};

std::span<const KernelSet> kernel_sets();

}  // namespace ostro
