// Where the scalars get their values, and the ranges of those. Formulas are known only by sampling them, and
// the length of the run plays no part.
#pragma once

#include <cmath>
#include <functional>

#include "setup/case.hpp"

namespace ostro {

/// The values that a quantity takes in space and time.
struct GivenRange {
  double low = HUGE_VAL, high = -HUGE_VAL;
  double mean = 0;  ///< Over the places, at the time 0.

  [[nodiscard]] bool is_empty() const { return low > high; }
  [[nodiscard]] double width() const { return is_empty() ? 0 : high - low; }
  [[nodiscard]] double middle() const { return is_empty() ? 0 : (low + high) / 2; }
  /// The end that lies farther from zero.
  [[nodiscard]] double extreme() const { return is_empty() ? 0 : high > -low ? high : low; }
  void include(const GivenRange& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

/// A body, a face that is not periodic, or an opening. It points into its case.
struct ScalarSurface {
  std::string key;  ///< Its section in the case file.
  const ScalarConditions* conditions = nullptr;
  const Body* body = nullptr;
  const BoundaryKind* kind = nullptr;  ///< Null for a body.
  std::optional<int> face;
  std::optional<std::size_t> wall;  ///< Numbered as BoundaryLayer::wall is. An opening has none.
  Box bounds;                       ///< Of its part within the domain.
  double area = 0;                  ///< Roughly, and of that part. In 2D it is a length.

  [[nodiscard]] bool is_port() const { return kind != nullptr && kind->is_port(); }
  /// The temperature or the species' value that it holds. Scalars are numbered as scalar_names() gives them.
  [[nodiscard]] const Expression* fixed_value(const Case& flow, std::size_t scalar) const;
};

/// The bodies come first, then the faces, and then the openings.
std::vector<ScalarSurface> scalar_surfaces(const Case& flow);

/// These skip the places and times at which a formula has no value. One that grows for ever is followed for
/// as long as the flow takes to settle.
GivenRange range_on(const Case& flow, const ScalarSurface& surface, const Expression& value);
GivenRange range_in_domain(const Case& flow, const Expression& value);
/// A source may fill only a few cells, so it is sampled more closely. Its mean is that of the time when it is
/// strongest.
GivenRange range_of_source(const Case& flow, const Expression& source);

/// The values, fluxes, powers and sources that the case gives for one scalar, each with the box where it
/// acts.
std::vector<std::pair<const Expression*, Box>> scalar_drives(const Case& flow, std::size_t scalar);

/// The mean by area of the temperatures that the chosen surfaces hold. It is not set if none holds one.
std::optional<double> mean_held_temperature(const Case& flow,
                                            const std::function<bool(const ScalarSurface&)>& is_chosen);

/// Whether a port or a fixed temperature takes up the heat that the case gives off.
bool has_heat_sink(const Case& flow);

}  // namespace ostro
