#include "solver/level/link_memory.hpp"

#include <algorithm>
#include <limits>

namespace ostro {

LinkMemory::LinkMemory(const StoredField& field, int which, bool outflow_means_only) {
  std::vector<std::pair<Name, double>> found;
  for (std::size_t block = 0; block < field.blocks().size(); ++block) {
    const BlockLinks& links = field.blocks()[block].links();
    std::vector<double> memory(links.memory_size);
    field.array(block, which).download(std::as_writable_bytes(std::span(memory)));
    for (const Remembered& value : links.remembered) {
      if (value.owned && (value.is_outflow_mean || !outflow_means_only))
        found.emplace_back(name_of(value), memory[value.index]);
    }
  }
  std::ranges::sort(found, {}, &std::pair<Name, double>::first);
  for (const auto& [name, value] : found) {
    names_.push_back(name);
    values_.push_back(value);
  }
}

std::size_t LinkMemory::position_of(const Name& name) const {
  return std::ranges::lower_bound(names_, name) - names_.begin();
}

std::span<double> LinkMemory::values_in(const CellBox& rows) {
  const std::size_t first = position_of({rows.begin.z, rows.begin.y, 0, 0});
  return std::span(values_).subspan(first, position_of({rows.end.z - 1, rows.end.y, 0, 0}) - first);
}

void LinkMemory::put_into(const StoredField& field) const {
  for (std::size_t block = 0; block < field.blocks().size(); ++block) {
    const BlockLinks& links = field.blocks()[block].links();
    std::vector<double> memory(links.memory_size);
    for (const Remembered& value : links.remembered) {
      const std::size_t position = position_of(name_of(value));
      const double first = value.direction == 0 ? 0 : std::numeric_limits<double>::quiet_NaN();
      memory[value.index] =
          position < names_.size() && names_[position] == name_of(value) ? values_[position] : first;
    }
    // A value that no step writes is then the same in both.
    for (const int buffer : {0, 1}) field.array(block, buffer).upload(std::as_bytes(std::span(memory)));
  }
}

}  // namespace ostro
