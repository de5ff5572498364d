#include "geometry/cell_parts.hpp"

namespace ostro {

// Each part is what can be seen from one eye. That keeps the two sides of a plate apart up to its very edge.
CellParts divide_cell(const PointCover& cover, Int3 cell, bool has_fluid_center) {
  const Scene& scene = cover.scene();
  const CellPoints& points = cell_points(scene.domain().dimensions);
  const Vec3 center = to_real(cell);
  const std::vector<Instance> near = scene.instances_near(grown(Box{center, center}, 0.5));
  const auto seen_from = [&](Vec3 eye, PointSet asked) {
    for (const Instance& instance : near) {
      if (cover.counts(instance.body))
        asked = scene.shape(instance.body).visible_points(cell - instance.shift, eye, points, asked);
    }
    return asked;
  };

  CellParts parts;
  PointSet rest = cover.fluid(cell);
  if (has_fluid_center) parts[0] = seen_from({}, rest);
  rest = rest - parts[0];
  constexpr int most_eyes = 8, few_points = 16;
  for (int eyes = 0, used = 1; eyes < most_eyes && rest.any(); ++eyes) {
    int eye = -1;
    rest.for_each([&](int point) {
      if (eye < 0 || dot(points[point], points[point]) > dot(points[eye], points[eye])) eye = point;
    });
    PointSet seen = seen_from(points[eye], rest);
    seen.set(eye);
    rest = rest - seen;

    // A few points that only lie in the shadow of a bulge join a part that their eye can see.
    const bool has_room = used < int(parts.size());
    int home = has_room && seen.count() >= few_points ? used : 0;
    while (home < used && !(parts[home].any() && seen_from(points[eye], parts[home]).any())) ++home;
    if (home == used && !has_room) continue;
    parts[home] = parts[home] | seen;
    used = std::max(used, home + 1);
  }
  return parts;
}

}  // namespace ostro
