// A CPU takes a row as runs of fluid cells, which follow each other in dense and in compact buffers alike.
#pragma once

#include "backend/coupling/coupling_kernels.hpp"

namespace ostro::cpu {

/// Reads the velocity of the cells in one row.
using VelocityRow = void (*)(const VelocityJob& job, int y, int z);

/// Calls visit(first cell, count) for each run.
template <class Visit>
OSTRO_INLINE void for_each_fluid_run(const CoupledCells& cells, int y, int z, const Visit& visit) {
  const int begin = cells.owned.begin.x, end = cells.owned.end.x;
  const auto next = [&](int x, bool is_solid) OSTRO_LAMBDA {
    if (cells.solid == nullptr) return is_solid ? end : x;
    for (; x < end; x = (x | 31) + 1) {
      const std::uint32_t word = cells.solid[cells.layout.word_of({x, y, z})];
      const std::uint32_t ahead = (is_solid ? word : ~word) >> (x & 31);
      if (ahead != 0) return smaller(end, x + __builtin_ctz(ahead));
    }
    return end;
  };
  for (int x = next(begin, false); x < end;) {
    const int stop = next(x, true);
    visit(Int3{x, y, z}, stop - x);
    x = next(stop, false);
  }
}

}  // namespace ostro::cpu
