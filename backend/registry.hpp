// The kernels that this build holds. CMake writes their translation units, and the table.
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
  bool has_general_kernels;  ///< Those of Medium::general. A case's build may leave them out.
};

std::span<const KernelSet> kernel_sets();

}  // namespace ostro
