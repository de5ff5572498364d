// The CPU's kernels for rows of plain cells, in one instruction set.
#pragma once

#include <span>

#include "backend/transport/eddy_tasks.hpp"
#include "backend/transport/plain_tasks.hpp"

namespace ostro::cpu {

struct PlainRowKernels {
  void (*step)(const TransportJob& job, const PaddedBox& box, std::span<const PlainTile> rows);
  void (*find_eddies)(const FindPlainEddies& task, const PaddedBox& box, std::span<const PlainTile> rows);
};

PlainRowKernels portable_plain_rows();
PlainRowKernels avx2_plain_rows();

}  // namespace ostro::cpu
