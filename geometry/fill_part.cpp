#include <tuple>

#include "geometry/part.hpp"

namespace ostro {
namespace {

/// Sorts the runs and joins those that overlap.
void unite_runs(std::vector<Run>& runs) {
  const auto before = [](const Run& a, const Run& b) {
    return std::tie(a.z, a.y, a.begin) < std::tie(b.z, b.y, b.begin);
  };
  if (!std::is_sorted(runs.begin(), runs.end(), before)) std::sort(runs.begin(), runs.end(), before);
  std::size_t kept = 0;
  for (const Run& run : runs) {
    Run& last = runs[kept == 0 ? 0 : kept - 1];
    if (kept > 0 && last.z == run.z && last.y == run.y && last.end >= run.begin) {
      last.end = std::max(last.end, run.end);
    } else {
      runs[kept++] = run;
    }
  }
  runs.resize(kept);
}

std::vector<Run> runs_between(std::span<const Run> runs, const CellBox& part) {
  std::vector<Run> gaps;
  auto next = runs.begin();
  for (int z = part.begin.z; z < part.end.z; ++z) {
    for (int y = part.begin.y; y < part.end.y; ++y) {
      int x = part.begin.x;
      for (; next != runs.end() && next->z == z && next->y == y; ++next) {
        if (x < next->begin) gaps.push_back({y, z, x, next->begin});
        x = next->end;
      }
      if (x < part.end.x) gaps.push_back({y, z, x, part.end.x});
    }
  }
  return gaps;
}

void add_centers_on_surface(const Scene& scene, const Instance& instance, const CellBox& part,
                            std::vector<Run>& runs) {
  constexpr std::array<Int3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  scene.cross(instance, part, std::span(axes).first(scene.domain().dimensions),
              [&](const SurfaceHit& crossing) {
                const Int3 cell = crossing.from;
                if (crossing.wall && std::abs(crossing.fraction) <= on_surface && part.contains(cell)) {
                  runs.push_back({cell.y, cell.z, cell.x, cell.x + 1});
                }
              });
}

std::vector<Run> solid_runs(const Scene& scene, int body, std::span<const Instance> instances,
                            const CellBox& part) {
  std::vector<Run> runs;
  for (const Instance& instance : instances) {
    const std::size_t first = runs.size();
    const Int3 shift = instance.shift;
    scene.shape(body).fill({part.begin - shift, part.end - shift}, runs);
    for (Run& run : std::span(runs).subspan(first)) {
      run = {run.y + shift.y, run.z + shift.z, run.begin + shift.x, run.end + shift.x};
    }
  }
  unite_runs(runs);
  const bool complement = is_complement(scene.bodies()[body]);
  if (complement) runs = runs_between(runs, part);
  if (complement || !scene.shape(body).traits().fills_surface) {
    for (const Instance& instance : instances) add_centers_on_surface(scene, instance, part, runs);
    unite_runs(runs);
  }
  return runs;
}

void set_runs(std::span<const Run> runs, CellMask& solid, BodyTally& tally, const CellBox& counted) {
  constexpr int bits = CellMask::word_bits;
  std::int64_t cells = 0;
  std::int64_t rows = 0;
  const Run* previous = nullptr;
  for (const Run& run : runs) {
    const auto row = solid.row(run.y, run.z);
    for (int x = run.begin; x < run.end;) {
      const int count = std::min(run.end - x, bits - x % bits);
      row[x / bits] |= (~CellMask::Word{0} >> unsigned(bits - count)) << unsigned(x % bits);
      x += count;
    }
    if (!counted.contains({run.begin, run.y, run.z})) continue;
    cells += run.end - run.begin;
    if (previous == nullptr || previous->y != run.y || previous->z != run.z) ++rows;
    previous = &run;
  }
  tally.cells += cells;
  tally.rows += rows;
}

}  // namespace

void for_each_solid(const Scene& scene, const CellBox& part,
                    const std::function<void(int, std::span<const Run>)>& visit) {
  const std::vector<Instance> near = scene.instances_near(grown(centers_of(part), on_surface));
  for (std::size_t begin = 0, end = 0; begin < near.size(); begin = end) {
    const int body = near[begin].body;
    while (end < near.size() && near[end].body == body) ++end;
    if (is_complement(scene.bodies()[body])) continue;
    visit(body, solid_runs(scene, body, std::span(near).subspan(begin, end - begin), part));
  }
  for (const int body : scene.complements())
    visit(body, solid_runs(scene, body, scene.instances_of(body), part));
}

void fill_part(const Scene& scene, const CellBox& part, CellMask& solid, std::span<BodyTally> tallies,
               const CellBox& counted) {
  for_each_solid(scene, part,
                 [&](int body, std::span<const Run> runs) { set_runs(runs, solid, tallies[body], counted); });
}

}  // namespace ostro
