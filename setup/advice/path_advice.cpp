// A prescribed body goes its way whatever stands there. One that overlaps a face or a body from the start, as
// a shaft does, is meant to.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "geometry/grid_shape.hpp"
#include "geometry/moving/moved_shape.hpp"
#include "geometry/placement.hpp"
#include "setup/advice/motion_advice.hpp"
#include "setup/boundary_layers.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/sweep.hpp"

namespace ostro {
namespace {

/// The resting bodies on the finest grid. Each is placed when it is first asked about.
class RestingSolids {
 public:
  explicit RestingSolids(const Case& flow)
      : flow_(flow), grid_(halved(flow.domain, finest_halvings(flow))), shapes_(flow.bodies.size()) {}

  bool holds(std::size_t number, Vec3 point) {
    const Body& body = flow_.bodies[number];
    if (!shapes_[number]) shapes_[number] = make_grid_shape(body, grid_, {});
    return shapes_[number]->enclose(to_grid(grid_, point)).inside != body.fluid_inside;
  }

 private:
  const Case& flow_;
  Domain grid_;
  std::vector<std::unique_ptr<GridShape>> shapes_;
};

class PathAdviser {
 public:
  PathAdviser(const Case& flow, const MotionFigures& figures, double until)
      : flow_(flow),
        number_(figures.body),
        body_(flow.bodies[number_]),
        outline_(body_, flow.domain),
        spacing_(spacing_at_body(flow, number_)),
        whole_(bounds_of(Voxels{}, flow.domain)) {
    constexpr std::size_t most_states = 512;
    const std::vector<TimedState> all =
        states_along_path(body_, flow.domain, figures, std::max(2 * spacing_, figures.length / 32), until);
    for (std::size_t k = 0; k < all.size(); k += 1 + all.size() / most_states)
      path_.push_back({all[k].time, image_in_domain(body_, flow.domain, all[k].state)});
  }

  [[nodiscard]] std::string on_faces() const {
    if (body_.fluid_inside) return {};
    const Box start = outline_.bounds(path_.front().state);
    for (const auto& [time, state] : path_) {
      const Box bounds = outline_.bounds(state);
      for (int face = 0; face < 2 * flow_.domain.dimensions; ++face) {
        if (flow_.domain.periodic[face / 2] || depth_past(start, face) > -spacing_ / 2 ||
            depth_past(bounds, face) < spacing_)
          continue;
        return flow_.faces[face].kind().is_impermeable()
                   ? warning(time, fmt::format("runs into the wall {}, and goes on through it",
                                               face_names.at(face)))
                   : warning(time,
                             fmt::format("reaches the face {}, and the run ends if it leaves the domain",
                                         face_names.at(face)));
      }
    }
    return {};
  }

  [[nodiscard]] std::string on_bodies(RestingSolids& solids) const {
    if (body_.fluid_inside) return {};
    const std::vector<Vec3> surface = sample_surface(body_.shape, flow_.domain);
    // Points that lie a cell inside it tell an overlap from a touch.
    const Box own = bounds_of(body_.shape, flow_.domain);
    std::vector<Vec3> inner = surface;
    for (Vec3& point : inner) {
      const Vec3 inward = 0.5 * (own.min + own.max) - point;
      point += spacing_ / std::max(norm(inward), spacing_) * inward;
    }
    for (std::size_t number = 0; number < flow_.bodies.size(); ++number) {
      const Body& other = flow_.bodies[number];
      if (other.moves() || other.is_image()) continue;
      const Box bounds = other.fluid_inside ? whole_ : bounds_of(other.shape, flow_.domain);
      const auto overlaps = [&](const BodyState& state, const std::vector<Vec3>& points) {
        return touch(outline_.bounds(state), bounds) && std::ranges::any_of(points, [&](Vec3 given) {
                 const Vec3 point = moved_point(body_, state, given);
                 return touch(bounds, {point, point}) && touch(whole_, {point, point}) &&
                        solids.holds(number, point);
               });
      };
      if (overlaps(path_.front().state, surface)) continue;
      const auto hit =
          std::ranges::find_if(path_, [&](const TimedState& at) { return overlaps(at.state, inner); });
      if (hit != path_.end())
        return warning(hit->time, fmt::format("runs into '{}', and goes on through it", other.name));
    }
    return {};
  }

  [[nodiscard]] std::string on_levels() const {
    if (flow_.refine.empty()) return {};
    const std::vector<Vec3> surface = sample_surface(body_.shape, flow_.domain, 32);
    for (const auto& [time, state] : path_) {
      for (const Vec3 given : surface) {
        const Vec3 point = moved_point(body_, state, given);
        if (!touch(whole_, {point, point}) || spacing_at(flow_, point) <= spacing_) continue;
        return fmt::format(
            "refine: at about t = {:.3g} s '{}' enters cells that are larger than those in which it "
            "starts; add {{around: {}, spacing: {:.9g}}} to refine its whole path",
            time, body_.name, body_.name, spacing_);
      }
    }
    return {};
  }

 private:
  [[nodiscard]] double depth_past(const Box& bounds, int face) const {
    const int axis = face / 2;
    return face % 2 == 0 ? whole_.min[axis] - bounds.min[axis] : bounds.max[axis] - whole_.max[axis];
  }

  [[nodiscard]] std::string warning(double time, const std::string& event) const {
    return fmt::format(
        "{}.motion: at about t = {:.3g} s '{}' {}; unless that is meant, change its path or end the run "
        "sooner",
        key_of_wall(flow_, number_), time, body_.name, event);
  }

  const Case& flow_;
  std::size_t number_;
  const Body& body_;
  BodyOutline outline_;
  double spacing_;
  Box whole_;
  std::vector<TimedState> path_;
};

}  // namespace

std::vector<std::string> advise_on_paths(const Case& flow, const Scaling& scaling, double until) {
  constexpr std::size_t most_warnings = 8;
  if (!scaling.motion) return {};
  std::vector<std::string> warnings;
  RestingSolids solids(flow);
  for (const MotionFigures& figures : scaling.motion->bodies) {
    if (flow.bodies[figures.body].is_free() || warnings.size() >= most_warnings) continue;
    const PathAdviser adviser(flow, figures, until);
    warnings.insert(warnings.end(), {adviser.on_bodies(solids), adviser.on_faces(), adviser.on_levels()});
    std::erase(warnings, "");
  }
  return warnings;
}

}  // namespace ostro
