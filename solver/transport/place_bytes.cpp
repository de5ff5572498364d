#include "solver/transport/place_bytes.hpp"

#include "backend/grid/scramble.hpp"

namespace ostro {
namespace {

/// Moves the records of one level between the device and the host, in slabs of whole rows.
class RecordMover {
 public:
  RecordMover(const DeviceMesh& mesh, const CopyEntries& arrays, int level)
      : mesh_(mesh), arrays_(arrays), box_(mesh.host().boxes[level]), domain_(mesh.levels()[level].domain()) {
    for (const MeshNode& node : std::span(mesh.host().nodes).first(mesh.host().own_nodes)) {
      if (!node.holds_center && node.level == level)
        further_.emplace_back(domain_.number_of(node.cell), node.place);
    }
    std::ranges::sort(further_);
  }

  /// Calls visit(records, the number of each one's cell) for each slab. With `fills` they then go to the
  /// device.
  template <class Visit>
  void for_each_piece(const CellBox& rows, bool fills, const Visit& visit) const {
    for_each_slab(rows, 1 << 18, [&](const CellBox& slab) {
      std::vector<Place> places;
      std::vector<std::int64_t> cells;
      auto next = std::ranges::lower_bound(further_, std::pair(domain_.number_of(slab.begin), Place{0}));
      for_each_cell(slab, [&](Int3 cell) {
        const std::int64_t number = domain_.number_of(cell);
        if (mesh_.host().roles[box_.place_of(cell)] != PlaceRole::none) places.push_back(box_.place_of(cell));
        for (; next != further_.end() && next->first == number; ++next) places.push_back(next->second);
        cells.resize(places.size(), number);
      });
      if (places.empty()) return;
      std::vector<std::uint32_t> records(places.size() * arrays_.record_words());
      const DeviceArray<Place> listed(mesh_.device(), places);
      const DeviceArray<std::uint32_t> staged(mesh_.device(), records.size());
      CopyEntries copy = arrays_;
      copy.records = staged.data();
      (fills ? copy.to : copy.from) = listed.data();
      if (!fills) {
        mesh_.kernels().for_each(places.size(), copy);
        staged.download(records);
      }
      visit(std::span(records), cells);
      if (!fills) return;
      staged.upload(records);
      mesh_.kernels().for_each(places.size(), copy);
      mesh_.device().wait();
    });
  }

 private:
  const DeviceMesh& mesh_;
  CopyEntries arrays_;
  const PaddedBox& box_;
  const Domain& domain_;
  std::vector<std::pair<std::int64_t, Place>> further_;
};

}  // namespace

void save_places(const DeviceMesh& mesh, const CopyEntries& arrays, const ByteWriter& write) {
  for (int level = 0; level < mesh.levels().size(); ++level) {
    const RecordMover mover(mesh, arrays, level);
    write_in_order(mesh.ranks(), mesh.levels()[level].row_spans(), write,
                   [&](const CellBox& rows, const ByteWriter& send) {
                     mover.for_each_piece(rows, false, [&](auto records, const auto& /*cells*/) {
                       send(std::as_bytes(records));
                     });
                   });
  }
}

void load_places(const DeviceMesh& mesh, const CopyEntries& arrays, const ByteReader& read) {
  for (int level = 0; level < mesh.levels().size(); ++level) {
    const RecordMover mover(mesh, arrays, level);
    read_in_order(mesh.ranks(), mesh.levels()[level].row_spans(), read,
                  [&](const CellBox& rows, const ByteReader& fetch) {
                    mover.for_each_piece(rows, true, [&](auto records, const auto& /*cells*/) {
                      fetch(std::as_writable_bytes(records));
                    });
                  });
  }
  mesh.fill_halos(arrays);
}

HashSums hash_places(const DeviceMesh& mesh, const CopyEntries& arrays) {
  HashSums own, total;
  for (int level = 0; level < mesh.levels().size(); ++level) {
    RecordMover(mesh, arrays, level)
        .for_each_piece(mesh.host().boxes[level].owned, false, [&](auto records, const auto& cells) {
          auto word = records.begin();
          for (const std::int64_t cell : cells) {
            std::uint64_t digest = scramble(golden_gamma * (level + 1) + cell);
            for (int k = 0; k < arrays.record_words(); ++k)
              digest = scramble((digest + golden_gamma) ^ *word++);
            own.add({digest, scramble(digest + golden_gamma)});
          }
        });
  }
  for (const HashSums& sums : mesh.ranks().each(own)) total.add(sums);
  return total;
}

}  // namespace ostro
