// The bodies of a case in grid coordinates, with their periodic images.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "geometry/grid_shape.hpp"

namespace ostro {

/// A body, or one of its periodic images.
struct Instance {
  int body = 0;
  Int3 image;  ///< The image's offset, in box lengths.
  Int3 shift;  ///< The same offset, in cells.
};

/// A scene is read-only once made, so threads may share it and each rank may hold its own. A body that moves
/// has a shape, as the case gives it, but no instances, so it fills no cell and cuts no link.
class Scene {
 public:
  /// Throws Error (bad input) for a body that cannot be meant as it stands. The scene keeps a view of the
  /// bodies. It may be asked only about the given rows, which may reach past periodic faces.
  Scene(const Domain& domain, std::span<const Body> bodies, const CellBox& rows);
  Scene(const Domain& domain, std::span<const Body> bodies) : Scene(domain, bodies, {{}, domain.cells}) {}

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] std::span<const Body> bodies() const { return bodies_; }
  [[nodiscard]] const GridShape& shape(int body) const { return *shapes_[body]; }
  [[nodiscard]] std::span<const Instance> instances_of(int body) const;
  /// Returns the bodies that are the outside of their shapes.
  [[nodiscard]] std::span<const int> complements() const { return complements_; }
  /// Returns the instances whose bounds touch the window, in the order of the bodies.
  [[nodiscard]] std::vector<Instance> instances_near(const Box& window) const;

  /// Reports the instance's crossings of links with an end in `cells`, in the domain's coordinates. Those
  /// beyond the domain's faces are left out, and so are those with a body's own fluid on both sides.
  void cross(const Instance& instance, const CellBox& cells, std::span<const Int3> directions,
             const CrossingSink& sink) const;

  /// Crossings count only within the limits, which reach up to a periodic face and end short of any other.
  [[nodiscard]] bool is_within_limits(Vec3 point) const { return touch(limits_, {point, point}); }
  /// Tells whether the body's surface can have its own fluid on both sides.
  [[nodiscard]] bool may_hide_walls(int body) const {
    return is_complement(bodies_[body]) &&
           (instances_of(body).size() > 1 || shape(body).traits().several_shells);
  }
  /// For such a body, tells whether that is so at a point of it. The step leads through the surface.
  [[nodiscard]] bool is_hidden(int body, Vec3 point, Vec3 through) const;

  /// Tells whether the body's shape, or any of its images, encloses the point.
  [[nodiscard]] Enclosure enclose(int body, Vec3 point) const;

  /// Returns the body to which a solid cell belongs.
  [[nodiscard]] Instance owner_of(Int3 cell) const;

 private:
  void add_instances(int body);

  Domain domain_;
  std::span<const Body> bodies_;
  std::vector<std::unique_ptr<GridShape>> shapes_;
  std::vector<Instance> instances_;
  std::vector<std::size_t> first_instance_{0};
  std::vector<int> complements_;
  Box limits_;
  BoxTree tree_;
};

}  // namespace ostro
