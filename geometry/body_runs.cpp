#include "geometry/body_runs.hpp"

#include <utility>

#include "geometry/parallel_for.hpp"
#include "geometry/part.hpp"

namespace ostro {
namespace {

std::pair<int, int> row_of_run(const BodyRun& run) { return {run.z, run.y}; }

}  // namespace

std::vector<BodyRun> runs_of_bodies(const Scene& scene, const CellBox& rows) {
  const std::vector<CellBox> slabs = slabs_of(scene.domain(), rows);
  std::vector<std::vector<BodyRun>> of_slabs(slabs.size());
  parallel_for(int(slabs.size()), [&](int slab) {
    for_each_solid(scene, slabs[slab], [&](int body, std::span<const Run> runs) {
      for (const Run& run : runs) of_slabs[slab].push_back({run.y, run.z, run.begin, run.end, body});
    });
  });
  std::vector<BodyRun> runs;
  for (const auto& slab : of_slabs) runs.insert(runs.end(), slab.begin(), slab.end());
  std::ranges::sort(runs, {},
                    [](const BodyRun& run) { return std::tuple(run.z, run.y, run.body, run.begin); });
  return runs;
}

std::span<const BodyRun> runs_in_row(std::span<const BodyRun> runs, int y, int z) {
  return {std::ranges::lower_bound(runs, std::pair(z, y), {}, row_of_run),
          std::ranges::upper_bound(runs, std::pair(z, y), {}, row_of_run)};
}

std::vector<BodyRun> uppermost_runs(std::span<const BodyRun> row) {
  std::vector<BodyRun> seen;
  for (const BodyRun& run : row) {
    const auto first = std::ranges::upper_bound(seen, run.begin, {}, &BodyRun::end);
    const auto last = std::ranges::lower_bound(seen, run.end, {}, &BodyRun::begin);
    BodyRun before, after;  // These are the ends of the covered runs that stick out.
    if (first != last) {
      before = *first;
      before.end = run.begin;
      after = *(last - 1);
      after.begin = run.end;
    }
    auto place = seen.erase(first, last);
    for (const BodyRun& part : {after, run, before}) {
      if (part.begin < part.end) place = seen.insert(place, part);
    }
  }
  return seen;
}

Filling filling_in_row(std::span<const BodyRun> row, int x) {
  const auto run = std::ranges::upper_bound(row, x, {}, &BodyRun::end);
  return run != row.end() && run->begin <= x ? run->body : filled_with_fluid;
}

void add_unlike_cells(std::span<const BodyRun> first, std::span<const BodyRun> second, std::vector<int>& xs) {
  std::vector<int> ends;
  for (const auto row : {first, second}) {
    for (const BodyRun& run : row) ends.insert(ends.end(), {run.begin, run.end});
  }
  std::ranges::sort(ends);
  for (std::size_t next = 1; next < ends.size(); ++next) {
    const int begin = ends[next - 1];
    if (begin == ends[next] || filling_in_row(first, begin) == filling_in_row(second, begin)) continue;
    for (int x = begin; x < ends[next]; ++x) xs.push_back(x);
  }
}

}  // namespace ostro
