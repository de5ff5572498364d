// The CPU's loops for the field kernels.
#pragma once

#include <memory>
#include <vector>

#include "backend/device.hpp"
#include "backend/field_launcher.hpp"

namespace ostro::cpu {

class FieldLoops {
 public:
  explicit FieldLoops(int threads) : threads_(threads) {}

  template <class Task>
  void for_each(const CellBox& box, const Task& task) const {
    const int pieces = pieces_of(box);
#pragma omp parallel for num_threads(threads_) schedule(static) if (pieces > 1)
    for (int piece = 0; piece < pieces; ++piece) visit_piece(box, piece, pieces, Task(task));
  }

  /// The pieces depend on the box alone, so the sum does not depend on the number of threads.
  template <class Sums, class Task>
  [[nodiscard]] Sums reduce(const CellBox& box, const Task& task) const {
    const int pieces = pieces_of(box);
    std::vector<Sums> partial(pieces);
#pragma omp parallel for num_threads(threads_) schedule(static) if (pieces > 1)
    for (int piece = 0; piece < pieces; ++piece) {
      Sums sums;
      visit_piece(box, piece, pieces, [&sums, task](Int3 cell) OSTRO_LAMBDA { task(cell, sums); });
      partial[piece] = sums;
    }
    Sums total;
    for (const Sums& sums : partial) total.add(sums);
    return total;
  }

 private:
  static int pieces_of(const CellBox& box) {
    return int(smaller<std::int64_t>(divide_up<std::int64_t>(volume(box.extents()), 4096), 4096));
  }

  template <class Visit>
  static OSTRO_INLINE void visit_piece(const CellBox& box, int piece, int pieces, const Visit& visit) {
    const Int3 size = box.extents();
    const std::int64_t end = volume(size) * (piece + 1) / pieces;
    for (std::int64_t next = volume(size) * piece / pieces; next < end;) {
      const std::int64_t row = next / size.x;
      const int first = int(next % size.x), count = int(smaller<std::int64_t>(size.x - first, end - next));
      const Int3 start = box.begin + Int3{first, int(row % size.y), int(row / size.y)};
      for (int x = 0; x < count; ++x) visit(Int3{start.x + x, start.y, start.z});
      next += count;
    }
  }

  int threads_;
};

template <Lattice L, class Precision>
std::unique_ptr<FieldKernels> make_field_kernels(Device& device) {
  return std::make_unique<FieldLauncher<FieldLoops, L, Precision>>(FieldLoops(device.threads()));
}

}  // namespace ostro::cpu
