#include "solver/level/row_spans.hpp"

#include <utility>

namespace ostro {
namespace {

void send_now(Ranks& ranks, int to, const void* data, std::size_t bytes) {
  const Message message{to, const_cast<void*>(data), bytes};
  ranks.start({&message, 1}, {});
  ranks.finish();
}

void receive_now(Ranks& ranks, int from, void* data, std::size_t bytes) {
  const Message message{from, data, bytes};
  ranks.start({}, {&message, 1});
  ranks.finish();
}

// A span's owner names the size of each piece to the first rank, and ends with a size of 0.

void name_piece(Ranks& ranks, std::size_t bytes) { send_now(ranks, 0, &bytes, sizeof bytes); }

template <class Serve>
void serve_pieces(Ranks& ranks, int owner, Serve&& serve) {
  std::vector<std::byte> piece;
  for (std::size_t bytes = 0; receive_now(ranks, owner, &bytes, sizeof bytes), bytes > 0;) {
    piece.resize(bytes);
    serve(std::span(piece));
  }
}

}  // namespace

std::vector<RowSpan> find_row_spans(Ranks& ranks, const CellBox& share, const CellMask& solid) {
  const int layers = share.extents().y == solid.extents().y ? share.extents().z : 1;
  std::vector<RowSpan> own;
  for (int z = share.begin.z; z < share.end.z; z += layers) {
    const CellBox cells{{share.begin.x, share.begin.y, z}, {share.end.x, share.end.y, z + layers}};
    own.push_back({ranks.rank(), cells, 0, volume(cells.extents()) - solid.count(cells)});
  }
  std::vector<RowSpan> all = ranks.gather_on_all<RowSpan>(own);
  std::ranges::sort(all, {},
                    [](const RowSpan& one) { return std::pair(one.cells.begin.z, one.cells.begin.y); });
  for (std::size_t k = 1; k < all.size(); ++k)
    all[k].fluid_before = all[k - 1].fluid_before + all[k - 1].fluid;
  return all;
}

void write_in_order(Ranks& ranks, std::span<const RowSpan> spans, const ByteWriter& write,
                    const std::function<void(const CellBox&, const ByteWriter&)>& produce) {
  for (const RowSpan& span : spans) {
    if (ranks.is_first() && span.rank == 0) {
      produce(span.cells, write);
    } else if (ranks.is_first()) {
      serve_pieces(ranks, span.rank, [&](std::span<std::byte> piece) {
        receive_now(ranks, span.rank, piece.data(), piece.size());
        write(piece);
      });
    } else if (span.rank == ranks.rank()) {
      produce(span.cells, [&](std::span<const std::byte> piece) {
        if (piece.empty()) return;
        name_piece(ranks, piece.size());
        send_now(ranks, 0, piece.data(), piece.size());
      });
      name_piece(ranks, 0);
    }
  }
}

void read_in_order(Ranks& ranks, std::span<const RowSpan> spans, const ByteReader& read,
                   const std::function<void(const CellBox&, const ByteReader&)>& consume) {
  for (const RowSpan& span : spans) {
    if (ranks.is_first() && span.rank == 0) {
      consume(span.cells, read);
    } else if (ranks.is_first()) {
      serve_pieces(ranks, span.rank, [&](std::span<std::byte> piece) {
        read(piece);
        send_now(ranks, span.rank, piece.data(), piece.size());
      });
    } else if (span.rank == ranks.rank()) {
      consume(span.cells, [&](std::span<std::byte> piece) {
        if (piece.empty()) return;
        name_piece(ranks, piece.size());
        receive_now(ranks, 0, piece.data(), piece.size());
      });
      name_piece(ranks, 0);
    }
  }
}

}  // namespace ostro
