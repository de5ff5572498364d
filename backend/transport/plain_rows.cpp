// This is compiled once for each instruction set.
#include "backend/transport/plain_rows.hpp"

#include "backend/cpu/pack.hpp"

#ifndef OSTRO_PLAIN_ROWS
#define OSTRO_PLAIN_ROWS portable_plain_rows
#endif

namespace ostro::cpu {
namespace {

using namespace OSTRO_CPU_TARGET;  // NOLINT(google-build-using-namespace): its name is not known here.

/// As OneCell.
struct PackOfCells {
  using Value = VectorOf<float, pack_bytes>::Type;
  static constexpr int lanes = pack_bytes / sizeof(float);

  static OSTRO_INLINE Value load(const float* from) { return OSTRO_CPU_TARGET::load(from).v; }
  static OSTRO_INLINE void store(float* to, Value value) { std::memcpy(to, &value, sizeof value); }
#if defined(__AVX2__)
  static OSTRO_INLINE Value joined(__m256d low, __m256d high) {
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
  }
  static OSTRO_INLINE Value narrowed(const double* from) {
    return joined(_mm256_loadu_pd(from), _mm256_loadu_pd(from + 4));
  }
  static OSTRO_INLINE Value difference(const double* upper, const double* lower) {
    return joined(_mm256_loadu_pd(upper) - _mm256_loadu_pd(lower),
                  _mm256_loadu_pd(upper + 4) - _mm256_loadu_pd(lower + 4));
  }
  static OSTRO_INLINE void store_sum(double* to, const double* from, Value change) {
    _mm256_storeu_pd(to, _mm256_loadu_pd(from) + _mm256_cvtps_pd(_mm256_castps256_ps128(change)));
    _mm256_storeu_pd(to + 4, _mm256_loadu_pd(from + 4) + _mm256_cvtps_pd(_mm256_extractf128_ps(change, 1)));
  }
#else
  static OSTRO_INLINE Value narrowed(const double* from) {
    return Value{float(from[0]), float(from[1]), float(from[2]), float(from[3])};
  }
  static OSTRO_INLINE Value difference(const double* upper, const double* lower) {
    const double differences[]{upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2],
                               upper[3] - lower[3]};
    return narrowed(differences);
  }
  static OSTRO_INLINE void store_sum(double* to, const double* from, Value change) {
    for (int lane = 0; lane < lanes; ++lane) to[lane] = from[lane] + change[lane];
  }
#endif
};

/// A row's last pack may overlap the one before it. The excess is stepped in place, so that is put back
/// first.
template <int dimensions, bool has_eddies, bool is_first>
void step_rows(const TransportJob job, const PlainGrid grid, std::span<const PlainTile> rows) {
  constexpr int lanes = PackOfCells::lanes;
  for (const PlainTile row : rows) {
    std::int64_t place = row.first;
    const std::int64_t end = place + row.cells, last = end - lanes;
    if (row.cells < lanes) {
      for (; place < end; ++place) step_plain_cell<dimensions, has_eddies, is_first>(job, grid, place);
      continue;
    }
    const auto excess = PackOfCells::load(job.carrier.excess + last);
    for (;; place += lanes) {
      if (place >= last) PackOfCells::store(job.carrier.excess + (place = last), excess);
      step_plain_cell<dimensions, has_eddies, is_first, PackOfCells>(job, grid, place);
      if (place == last) break;
    }
  }
}

template <int dimensions>
void find_eddies_in_rows(const FindPlainEddies task, const PaddedBox box, std::span<const PlainTile> rows) {
  for (const PlainTile row : rows) {
    const std::int64_t first = row.first, end = first + row.cells;
    for (std::int64_t place = first; place < end; ++place) task.run<dimensions>(box, place);
  }
}

}  // namespace

PlainRowKernels OSTRO_PLAIN_ROWS() {
  return {[](const TransportJob& job, const PaddedBox& box, std::span<const PlainTile> rows) {
            for_kind_of_step(job, [&]<int dimensions, bool has_eddies, bool is_first>() {
              step_rows<dimensions, has_eddies, is_first>(job, PlainGrid(box, job.carrier.duration), rows);
            });
          },
          [](const FindPlainEddies& task, const PaddedBox& box, std::span<const PlainTile> rows) {
            (box.layer_step == 0 ? find_eddies_in_rows<2> : find_eddies_in_rows<3>)(task, box, rows);
          }};
}

}  // namespace ostro::cpu
