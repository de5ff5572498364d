// The fields that a level stores. The halo exchange, the state's hash and the checkpoint loop over them in
// the order in which they were added, and know none by name.
#pragma once

#include <algorithm>
#include <list>

#include "solver/level/stored_field.hpp"

namespace ostro {

class FieldSet {
 public:
  FieldSet(const Machine& machine, std::span<const Block> blocks) : machine_(machine), blocks_(blocks) {}

  /// The field stays where it is until it is removed.
  StoredField& add(FieldSpec spec) { return fields_.emplace_back(std::move(spec), machine_, blocks_); }
  void remove(const StoredField& field) {
    fields_.remove_if([&](const StoredField& own) { return &own == &field; });
  }

  [[nodiscard]] auto begin() const { return fields_.begin(); }
  [[nodiscard]] auto end() const { return fields_.end(); }
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }

  /// The largest FieldSpec::halo_width.
  [[nodiscard]] int halo_width() const {
    int width = 0;
    for (const StoredField& field : fields_) width = std::max(width, field.spec().halo_width);
    return width;
  }

 private:
  const Machine& machine_;
  std::span<const Block> blocks_;
  std::list<StoredField> fields_;
};

}  // namespace ostro
