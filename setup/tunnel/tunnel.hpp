// A stream past bodies, as `tunnel` states it, and the sizes of those bodies as the stream meets them.
#pragma once

#include <optional>
#include <vector>

#include "geometry/body.hpp"

namespace ostro {

/// The plane on which the bodies stand. It is the low face of its axis.
struct TunnelGround {
  int axis = 2;
  double height = 0;
  bool moves = false;  ///< Whether it runs with the stream, as a road does under a car.
};

struct Tunnel {
  int dimensions = 3;
  double speed = 0;
  Vec3 axis{1, 0, 0}, up{0, 1, 0};  ///< The directions of drag and lift at no angle of attack.
  double angle_of_attack = 0;       ///< Radians.
  double viscosity = 0;             ///< Kinematic.
  std::optional<TunnelGround> ground;
  std::optional<double> span;  ///< The width of a tunnel that is periodic along z.
  double prandtl = 0;  ///< The highest Prandtl or Schmidt number of what the bodies exchange with the stream.

  /// At a positive angle of attack the stream comes from below.
  [[nodiscard]] Vec3 stream() const;
  [[nodiscard]] Vec3 lift() const;
  /// How many times thinner the thinnest laminar layer is than that of the velocity.
  [[nodiscard]] double layer_thinning() const;
  /// Whether every body is a section, which the stream cannot pass round the ends.
  [[nodiscard]] bool is_planar() const { return dimensions == 2 || span; }
};

enum class WakeRegime { laminar, turbulent_wake, turbulent_layer };

/// The sizes of one body, or of several together. They are taken at no angle of attack.
struct ModelSize {
  Box bounds;          ///< Of its part above the ground.
  double length = 0;   ///< Along the stream.
  double width = 0;    ///< Across the stream, the shorter way.
  double breadth = 0;  ///< Across the stream, the longer way. A section's is 1.
  double surface = 0;  ///< The wetted area in 3D.
  /// The usual length for coefficients: a diameter, an aerofoil's chord, a box's width or else the length.
  double reference_length = 0;
  bool moves = false;    ///< Whether it moves through the grid, and so has no wall model.
  double own_speed = 0;  ///< The peak speed of its surface on a prescribed path.

  /// The length over which its boundary layer grows.
  [[nodiscard]] double layer_length() const;
  /// A slender body's wake is wider than the body.
  [[nodiscard]] double wake_width() const;
  /// The width that it shows to the stream at the angle of attack.
  [[nodiscard]] double frontal_width(const Tunnel& tunnel) const;
  [[nodiscard]] double reynolds(const Tunnel& tunnel) const;
  [[nodiscard]] WakeRegime regime(const Tunnel& tunnel) const;
};

/// The shape is no image.
ModelSize measure_model(const Shape& shape, const Tunnel& tunnel);
/// Takes the bodies as one, with the reference length of the first.
ModelSize joint_size(const std::vector<ModelSize>& models, const Tunnel& tunnel);
/// Returns the number of the model that stands most in the stream's way.
std::size_t largest_model(const std::vector<ModelSize>& models);
/// The area of a 3D body's shadow along the direction of lift.
double planform_area(const Shape& shape, const ModelSize& size, const Tunnel& tunnel);

}  // namespace ostro
