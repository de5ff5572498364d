#include "report/picture/body_places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace ostro::picture {

// The text has seven numbers for each body, and then the lengths of the runs of fluid and solid in turn.
std::string BodyPlaces::text() const {
  std::string numbers;
  for (const BodyState& state : states) {
    const auto [x, y, z] = state.position;
    const auto [w, v] = state.rotation;
    numbers += fmt::format("{} {} {} {} {} {} {} ", x, y, z, w, v.x, v.y, v.z);
  }
  bool is_solid = false;
  for (auto first = solid.begin(); first != solid.end(); is_solid = !is_solid) {
    const auto end = std::find_if(first, solid.end(), [&](float mark) { return (mark > 0) != is_solid; });
    numbers += fmt::format("{} ", end - first);
    first = end;
  }
  return numbers;
}

std::optional<BodyPlaces> BodyPlaces::from_text(const std::string& text, std::size_t bodies,
                                                std::size_t samples) {
  BodyPlaces places{std::vector<BodyState>(bodies)};
  std::istringstream numbers(text);
  numbers.imbue(std::locale::classic());
  for (BodyState& state : places.states) {
    auto& [x, y, z] = state.position;
    auto& [w, v] = state.rotation;
    numbers >> x >> y >> z >> w >> v.x >> v.y >> v.z;
  }
  float mark = 0;
  for (std::size_t length = 0; numbers >> length && length <= samples - places.solid.size(); mark = 1 - mark)
    places.solid.insert(places.solid.end(), length, mark);
  return places.solid.size() == samples ? std::optional(std::move(places)) : std::nullopt;
}

}  // namespace ostro::picture
