// Bodies that cannot be meant as they stand, most often for a slip of units.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

inline constexpr std::size_t most_bodies = 65'535;
/// A body that moves may be this many times as long as the domain.
inline constexpr double largest_moving_body = 20;

/// Throws Error (bad input) for a body that is degenerate, outside the domain or far smaller than a cell. It
/// looks at bounds alone, so it is quick.
void check_bodies(const Domain& domain, std::span<const Body> bodies);

/// Throws Error (bad input) with the problem, where the body and the domain lie, and the likely slip of
/// units.
[[noreturn]] void refuse_body(const Body& body, const Domain& domain, std::string_view problem);

/// Returns a text such as "[1, 2, 3]", with enough digits for map coordinates.
std::string describe_point(Vec3 point, int dimensions);

/// Returns the ratio of the body's longest side to the domain's.
double relative_size(const Body& body, const Domain& domain);

}  // namespace ostro
