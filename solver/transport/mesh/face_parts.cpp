#include "solver/transport/mesh/face_parts.hpp"

#include <tuple>
#include <utility>

#include "solver/transport/mesh/port_faces.hpp"

namespace ostro {
namespace {

/// Walls become one face if the cosine of the angle between them is at least this, which is 30 degrees.
constexpr double least_wall_agreement = 0.866;

PartShape measured_from(const PartSide& side, PartShape shape) {
  shape.centroid = shape.centroid - 0.5 * to_real(side.doubled_center);
  return shape;
}

/// Parts of one face have the same ends.
auto ends_of(const FacePart& part) {
  const Int3& image = part.doubled_center;
  return std::tie(part.first, part.second, part.boundary, image.x, image.y, image.z);
}

/// The largest part of a face comes first. Only parts that are the same in every bit have no order.
bool is_joined_before(const FacePart& a, const FacePart& b) {
  if (a.first != b.first) return a.first < b.first;
  if (ends_of(a) != ends_of(b)) return ends_of(a) < ends_of(b);
  const auto numbers_of = [](const PartShape& shape) {
    const auto& [area, centroid, wetted] = shape;
    return std::array{-wetted, centroid.x, centroid.y, centroid.z, area.x, area.y, area.z};
  };
  return numbers_of(a.shape) < numbers_of(b.shape);
}

void join_shape(PartShape& whole, const PartShape& part) {
  if (part.wetted == 0) return;
  whole.area += part.area;
  whole.wetted += part.wetted;
  whole.centroid += part.wetted / whole.wetted * (part.centroid - whole.centroid);
}

bool face_the_same_way(Vec3 a, Vec3 b) { return dot(a, b) >= least_wall_agreement * norm(a) * norm(b); }

}  // namespace

void FaceParts::add_between(const PartSide& first, const PartSide& second, const PartShape& shape,
                            Filling thin_wall) {
  const bool is_thin = thin_wall != filled_with_fluid;
  if (is_thin || first.volume == no_volume || second.volume == no_volume) {
    add_on_boundary(first, shape, is_thin ? thin_wall : second.filling);
    add_on_boundary(second, shape.turned(), is_thin ? thin_wall : first.filling);
    return;
  }
  if (first.volume == second.volume) return;
  const bool is_wet = first.filling == filled_with_fluid;
  const bool is_wetted_solid = is_wet != (second.filling == filled_with_fluid);
  if (is_wetted_solid ? !is_wet : second.volume < first.volume)
    return add_between(second, first, shape.turned());

  const int boundary = is_wetted_solid ? boundary_at(first, shape, second.filling) : -1;
  if (is_wetted_solid && boundary != second.filling) {
    add_on_boundary(first, shape, boundary);
    add_on_boundary(second, shape.turned(), boundary);
    return;
  }
  parts_.push_back({first.volume, second.volume, boundary, second.doubled_center - first.doubled_center,
                    measured_from(first, shape), is_wet, first.filling != second.filling});
}

void FaceParts::add_on_boundary(const PartSide& side, const PartShape& shape, int boundary) {
  if (side.volume == no_volume) return;
  const bool is_wet = side.filling == filled_with_fluid;
  if (is_wet) boundary = boundary_at(side, shape, boundary);
  parts_.push_back({side.volume,
                    no_volume,
                    boundary,
                    {},
                    measured_from(side, shape),
                    is_wet,
                    !is_wet || !is_port(boundary)});
}

int FaceParts::boundary_at(const PartSide& fluid, const PartShape& shape, int boundary) const {
  return openings_.opening_at(fluid.volume, measured_from(fluid, shape), boundary).value_or(boundary);
}

bool FaceParts::is_port(int boundary) const {
  const auto& faces = levels_.flow().faces;
  const int face = boundary - levels_.boundary_of_face(0);
  return face >= std::ssize(faces) || (face >= 0 && faces[face].kind().is_port());
}

void FaceParts::take(FaceParts& other) {
  parts_.insert(parts_.end(), other.parts_.begin(), other.parts_.end());
  other.parts_ = std::vector<FacePart>();
}

std::vector<FacePart> FaceParts::joined() {
  std::vector<FacePart> faces = levels_.sent_to_owners(std::exchange(parts_, {}), &FacePart::first);
  std::sort(faces.begin(), faces.end(),
            [](const FacePart& a, const FacePart& b) { return is_joined_before(a, b); });

  // The faces take the place of the parts. Those from `alike` to `end` have the same ends as the next part.
  auto alike = faces.begin(), end = faces.begin();
  for (const FacePart& part : faces) {
    if (alike != end && ends_of(*alike) != ends_of(part)) alike = end;
    const auto whole = std::find_if(alike, end, [&](const FacePart& face) {
      return !part.is_wall || face_the_same_way(face.shape.area, part.shape.area);
    });
    if (whole == end) {
      *end++ = part;
    } else {
      join_shape(whole->shape, part.shape);
    }
  }
  faces.erase(end, faces.end());
  std::erase_if(faces, [](const FacePart& face) {
    const bool is_on_port = face.second == no_volume && !face.is_wall;
    return face.shape.area == Vec3{} && !is_on_port;
  });
  return faces;
}

}  // namespace ostro
