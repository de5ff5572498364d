#include "geometry/scene.hpp"

#include "geometry/body_checks.hpp"
#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

Box moved(const Box& box, Int3 shift) { return {box.min + to_real(shift), box.max + to_real(shift)}; }

}  // namespace

Scene::Scene(const Domain& domain, std::span<const Body> bodies, const CellBox& rows)
    : domain_(domain), bodies_(bodies), shapes_(bodies.size()), limits_(faces_of(domain)) {
  check_bodies(domain, bodies);
  parallel_for(int(bodies.size()),
               [&](int body) { shapes_[body] = make_grid_shape(bodies[body], domain, rows); });
  for (int body = 0; body < int(bodies.size()); ++body) {
    add_instances(body);
    if (is_complement(bodies[body]) && !bodies[body].moves()) complements_.push_back(body);
  }
  std::vector<Box> boxes;
  boxes.reserve(instances_.size());
  for (const Instance& instance : instances_) {
    boxes.push_back(moved(shape(instance.body).traits().bounds, instance.shift));
  }
  tree_ = BoxTree(boxes);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double margin = domain.periodic[axis] ? on_surface : -on_surface;
    limits_.min[axis] -= margin;
    limits_.max[axis] += margin;
  }
}

void Scene::add_instances(int body) {
  const GridShape::Traits& traits = shape(body).traits();
  const Box faces = grown(faces_of(domain_), on_surface);
  if (!bodies_[body].moves() && touch(traits.bounds, faces)) {
    Box images{};
    for (int axis = 0; axis < 3; ++axis) {
      if (!traits.repeats[axis]) continue;
      images.min[axis] = std::ceil((faces.min[axis] - traits.bounds.max[axis]) / domain_.cells[axis]);
      images.max[axis] = std::floor((faces.max[axis] - traits.bounds.min[axis]) / domain_.cells[axis]);
    }
    const Vec3 counts = images.max - images.min + Vec3{1, 1, 1};
    if (longest_side(images) > 100 || counts.x * counts.y * counts.z > 4096) {
      refuse_body(bodies_[body], domain_,
                  "is so much longer than the periodic domain that it has too many images");
    }
    for (int z = int(images.min.z); z <= int(images.max.z); ++z) {
      for (int y = int(images.min.y); y <= int(images.max.y); ++y) {
        for (int x = int(images.min.x); x <= int(images.max.x); ++x) {
          instances_.push_back(
              {body, {x, y, z}, {x * domain_.cells.x, y * domain_.cells.y, z * domain_.cells.z}});
        }
      }
    }
  }
  first_instance_.push_back(instances_.size());
}

std::span<const Instance> Scene::instances_of(int body) const {
  return std::span(instances_)
      .subspan(first_instance_[body], first_instance_[body + 1] - first_instance_[body]);
}

std::vector<Instance> Scene::instances_near(const Box& window) const {
  std::vector<int> indices;
  tree_.for_each_touching(window, [&](int index) { indices.push_back(index); });
  std::sort(indices.begin(), indices.end());
  std::vector<Instance> near;
  near.reserve(indices.size());
  for (const int index : indices) near.push_back(instances_[index]);
  return near;
}

Enclosure Scene::enclose(int body, Vec3 point) const {
  Enclosure all;
  for (const Instance& instance : instances_of(body)) {
    const Enclosure one = shape(body).enclose(point - to_real(instance.shift));
    all.inside = all.inside || one.inside;
    all.shells = all.shells * 0xD1B54A32D192ED03U + one.shells;
  }
  return all;
}

void Scene::cross(const Instance& instance, const CellBox& cells, std::span<const Int3> directions,
                  const CrossingSink& sink) const {
  const int body = instance.body;
  const bool may_be_hidden = may_hide_walls(body);
  shape(body).cross(
      {cells.begin - instance.shift, cells.end - instance.shift}, directions, [&](SurfaceHit crossing) {
        crossing.from += instance.shift;
        const Int3 direction = directions[crossing.direction];
        if (!cells.contains(crossing.from) && !cells.contains(crossing.from + direction)) return;
        const Vec3 point = to_real(crossing.from) + crossing.fraction * to_real(direction);
        if (!is_within_limits(point) || (may_be_hidden && is_hidden(body, point, to_real(direction)))) return;
        sink(crossing);
      });
}

// Where one duct runs into another, their walls vanish. A baffle has the same shells on both sides.
bool Scene::is_hidden(int body, Vec3 point, Vec3 through) const {
  const Vec3 step = 10 * on_surface * through;
  const Enclosure before = enclose(body, point - step);
  const Enclosure after = before.inside ? enclose(body, point + step) : Enclosure{};
  return after.inside && before.shells != after.shells;
}

Instance Scene::owner_of(Int3 cell) const {
  const Vec3 center = to_real(cell);
  const std::vector<Instance> near = instances_near(grown(Box{center, center}, on_surface));
  for (const Instance& instance : near) {
    if (is_complement(bodies_[instance.body])) continue;
    if (shape(instance.body).enclose(center - to_real(instance.shift)).inside) return instance;
  }
  for (const int body : complements_) {
    if (!enclose(body, center).inside) return {body};
  }
  return near.empty() ? Instance{} : near.front();  // The centre lies on a surface.
}

}  // namespace ostro
