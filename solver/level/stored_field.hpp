// One named quantity of a level, with its arrays on the device for each of this rank's blocks.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "solver/level/block.hpp"

namespace ostro {

enum class FieldLayout {
  populations,  ///< Each fluid cell has a value for each direction, in the case's precision.
  cell_values,  ///< Each fluid cell has FieldSpec::components doubles.
  link_values,  ///< Each entry of BlockLinks::remembered has one double.
};

struct FieldSpec {
  std::string name;
  std::string unit;  ///< The unit of the stored values.
  FieldLayout layout = FieldLayout::cell_values;
  int components = 1;
  /// A field that is stepped has at least two buffers, since a pass reads one and writes the other.
  int buffers = 1;
  /// How many cells beyond its own a block reads in one step. With 0 the field is left out of the exchange.
  int halo_width = 0;
  /// Whether the field is part of the state that a checkpoint holds.
  bool is_saved = false;
};

class StoredField {
 public:
  /// The values start as zeros. The blocks must stay where they are.
  StoredField(FieldSpec spec, const Machine& machine, std::span<const Block> blocks);
  /// Replaces one block's arrays by zeroed ones, of the size that the block now needs.
  void allocate(std::size_t block);

  [[nodiscard]] const FieldSpec& spec() const { return spec_; }
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] std::size_t value_bytes() const;
  /// The size of all components at one place.
  [[nodiscard]] std::size_t place_bytes() const { return spec_.components * value_bytes(); }

  /// In these three, a field with a single buffer gives that one, whichever is asked for.
  [[nodiscard]] const DeviceArray<std::byte>& array(std::size_t block, int which) const {
    return arrays_[block][spec_.buffers == 1 ? 0 : which];
  }
  [[nodiscard]] double* doubles(std::size_t block, int which) const {
    return reinterpret_cast<double*>(array(block, which).data());
  }
  [[nodiscard]] Buffer buffer(std::size_t block, int which) const {
    return {array(block, which).data(), blocks_[block].stride(), blocks_[block].index()};
  }
  /// What the field kernels need to work on populations. The caller adds the force and the zone.
  [[nodiscard]] FieldView view(std::size_t block, int which) const;

  /// Appends the places of the values that belong to a box of the block's cells. Two blocks that store the
  /// same cells list them in the same order.
  void list_places(std::size_t block, const CellBox& box, std::vector<Place>& places) const;
  /// Queues to[to_places[k]] = from[from_places[k]] for all components, and for each k below `count`.
  void copy(const Buffer& from, const Place* from_places, const Buffer& to, const Place* to_places,
            std::size_t count) const;
  /// Downloads the values at these places, with the components of each place together. It is for doubles.
  [[nodiscard]] std::vector<double> values_at(std::size_t block, int which,
                                              std::span<const Place> places) const;

 private:
  FieldSpec spec_;
  const Machine& machine_;
  std::span<const Block> blocks_;
  std::vector<std::vector<DeviceArray<std::byte>>> arrays_;  ///< By block and buffer.
};

}  // namespace ostro
