// Where the moving bodies are in one frame. It is kept with the frame's values, for drawing the frame again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/pose.hpp"

namespace ostro::picture {

/// It is empty in a case whose bodies all rest.
struct BodyPlaces {
  std::vector<BodyState> states;  ///< One for each body. A text keeps the positions and rotations alone.
  std::vector<float> solid;       ///< The samples that have no value.

  [[nodiscard]] std::string text() const;
  /// Returns nothing unless the text has so many bodies and samples.
  static std::optional<BodyPlaces> from_text(const std::string& text, std::size_t bodies,
                                             std::size_t samples);
};

}  // namespace ostro::picture
