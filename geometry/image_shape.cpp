// A voxel image stretched over the domain. A voxel owns its low faces.
#include <fmt/format.h>

#include "geometry/grid_shape.hpp"
#include "geometry/mesh_topology.hpp"
#include "geometry/share.hpp"
#include "geometry/voxel_rows.hpp"

namespace ostro {
namespace {

/// Returns the voxel, of `voxels` in a row, that holds the centre of a cell, of `cells` in that row.
int voxel_under(int cell, int cells, int voxels) {
  return int(std::floor(double((2 * std::int64_t{cell} + 1) * voxels) / (2.0 * cells)));
}

class ImageShape final : public GridShape {
 public:
  ImageShape(const Voxels& voxels, bool inverted, const Domain& domain, const CellBox& rows)
      : domain_(domain), source_(voxels), inverted_(inverted) {
    Traits traits{faces_of(domain)};
    const Int3 given = voxels.solid->extents();
    for (int axis = 0; axis < 3; ++axis) size_[axis] = std::min(given[axis], domain.cells[axis]);
    if (size_ != given) {
      traits.warning = fmt::format(
          "has {} x {} x {} voxels, more than the grid has cells. It is sampled at the cell centres, which "
          "may "
          "close pores or open walls; set domain.cells to the image's size to keep them",
          given.x, given.y, given.z);
    }
    if (volume(rows.extents()) > 0) image_ = prepare(voxels_under(rows_around(domain, rows, beyond)));
    set_traits(traits);
    for (int axis = 0; axis < 3; ++axis) {
      for (int cell = -beyond; cell < domain.cells[axis] + beyond; ++cell) {
        const int voxel = voxel_under(cell, domain.cells[axis], size_[axis]);
        const double face = double(voxel) * domain.cells[axis] / size_[axis] - 0.5;
        columns_[axis].push_back({voxel, into_image(voxel, axis), face});
      }
    }
  }

  void fill(const CellBox& cells, std::vector<Run>& runs) const override {
    if (size_ == domain_.cells) {
      for (int z = cells.begin.z; z < cells.end.z; ++z) {
        for (int y = cells.begin.y; y < cells.end.y; ++y) add_runs_of_row(cells, y, z, runs);
      }
      return;
    }
    for_each_cell(cells, [&](Int3 cell) {
      if (!(*image_)[{column(0, cell.x).stored, column(1, cell.y).stored, column(2, cell.z).stored}]) return;
      if (!runs.empty() && runs.back().end == cell.x && runs.back().y == cell.y && runs.back().z == cell.z) {
        ++runs.back().end;
      } else {
        runs.push_back({cell.y, cell.z, cell.x, cell.x + 1});
      }
    });
  }

  void cross(const CellBox& cells, std::span<const Int3> directions,
             const CrossingSink& sink) const override {
    CellBox starts = grown(cells, 1);
    if (domain_.dimensions == 2)
      starts = {{starts.begin.x, starts.begin.y, 0}, {starts.end.x, starts.end.y, 1}};
    std::vector<unsigned> section(size_.x);
    for (int z = starts.begin.z; z < starts.end.z; ++z) {
      for (int y = starts.begin.y; y < starts.end.y; ++y) {
        const auto section_at = [&](int x) { return section[column(0, x).stored]; };
        read_sections(y, z, section);
        for (int x = starts.begin.x; x < starts.end.x; ++x) {
          const unsigned around = section_at(x - 1) | (section_at(x) << 9U) | (section_at(x + 1) << 18U);
          if (around == 0 || around == (1U << 27U) - 1) continue;
          for (int direction = 0; direction < int(directions.size()); ++direction) {
            walk({{x, y, z}, direction}, directions[direction], around, sink);
          }
        }
      }
    }
  }

  [[nodiscard]] Enclosure enclose(Vec3 point) const override {
    Int3 voxel;
    for (int axis = 0; axis < 3; ++axis) {
      voxel[axis] = int(std::floor((point[axis] + 0.5) * size_[axis] / domain_.cells[axis]));
    }
    return {is_solid(*image_, voxel)};
  }

  /// Returns the faces between solid and fluid voxels. Where they are too many, only those in a box in the
  /// middle are kept.
  [[nodiscard]] Tessellation tessellate(double /*edge*/) const override {
    constexpr double most_faces = 300'000;
    Tessellation surface;
    CellBox part{{}, size_};
    for (;;) {
      double count = 0;
      for_each_face(part, [&](Int3 /*voxel*/, int /*axis*/, int /*side*/) { ++count; });
      if (count <= most_faces) break;
      surface.complete = false;
      const double shrink = 0.95 * std::pow(most_faces / count, 1.0 / domain_.dimensions);
      for (int axis = 0; axis < 3; ++axis) {
        const int length = std::max(1, int(shrink * part.extents()[axis]));
        part.begin[axis] = (size_[axis] - length) / 2;
        part.end[axis] = part.begin[axis] + length;
      }
    }
    for_each_face(part, [&](Int3 voxel, int axis, int side) { add_face(voxel, axis, side, surface.mesh); });
    weld(surface.mesh);
    return surface;
  }

 private:
  /// A column tells which voxels lie under a plane of cells. Past the domain the image repeats, or its last
  /// voxels go on.
  struct Column {
    int voxel, stored;
    double low_face;
  };
  static constexpr int beyond = 3;

  [[nodiscard]] const Column& column(int axis, int cell) const { return columns_[axis][cell + beyond]; }

  [[nodiscard]] int into_image(int voxel, int axis) const {
    const int size = size_[axis];
    return domain_.periodic[axis] ? (voxel % size + size) % size : std::clamp(voxel, 0, size - 1);
  }

  [[nodiscard]] bool is_solid(const CellMask& image, Int3 voxel) const {
    if (CellBox{{}, size_}.contains(voxel)) return image[voxel];
    return image[{into_image(voxel.x, 0), into_image(voxel.y, 1), into_image(voxel.z, 2)}];
  }

  /// Where voxels are cells, a run begins or ends at each bit that differs from the one before it.
  void add_runs_of_row(const CellBox& cells, int y, int z, std::vector<Run>& runs) const {
    constexpr int bits = CellMask::word_bits;
    const auto row = image_->row(y, z);
    CellMask::Word carry = 0;
    int begin = 0;
    for (int word = 0; word <= int(row.size()); ++word) {
      const CellMask::Word here = word < int(row.size()) ? row[word] : 0;
      for (CellMask::Word changes = here ^ ((here << 1U) | carry); changes != 0; changes &= changes - 1) {
        const int bit = std::countr_zero(changes);
        if (((here >> unsigned(bit)) & 1U) != 0) {
          begin = word * bits + bit;
        } else {
          add_run(cells, y, z, begin, word * bits + bit - 1, runs);
        }
      }
      carry = here >> unsigned(bits - 1);
    }
  }

  [[nodiscard]] CellBox voxels_under(const CellBox& cells) const {
    CellBox voxels;
    for (int axis = 0; axis < 3; ++axis) {
      voxels.begin[axis] = voxel_under(cells.begin[axis], domain_.cells[axis], size_[axis]);
      voxels.end[axis] = voxel_under(cells.end[axis] - 1, domain_.cells[axis], size_[axis]) + 1;
    }
    return voxels;
  }

  /// Returns these rows of the image as the grid takes it: no finer than the cells, and with the body's
  /// voxels set.
  [[nodiscard]] std::shared_ptr<const CellMask> prepare(const CellBox& rows) const {
    const Int3 given = source_.solid->extents();
    if (size_ == given && !inverted_) return rows_of(source_, rows);
    auto copy = std::make_shared<CellMask>(size_, rows);
    const auto unsampled = size_ == given ? rows_of(source_, rows) : nullptr;
    const auto spare_bits = unsigned(copy->row_words() * CellMask::word_bits - size_.x);
    VoxelCursor finer(source_);
    for (const CellBox& box : wrapped_rows(size_, rows)) {
      for_each_row(box, [&](int y, int z) {
        const std::span<CellMask::Word> row = copy->row(y, z);
        if (unsampled) {
          std::ranges::copy(unsampled->row(y, z), row.begin());
        } else {
          Int3 voxel{0, voxel_under(y, size_.y, given.y), voxel_under(z, size_.z, given.z)};
          for (int x = 0; x < size_.x; ++x) {
            voxel.x = voxel_under(x, size_.x, given.x);
            if (finer[voxel]) copy->set({x, y, z});
          }
        }
        if (!inverted_) return;
        for (CellMask::Word& word : row) word = ~word;
        row.back() &= ~CellMask::Word{0} >> spare_bits;
      });
    }
    return copy;
  }

  /// Fills in nine bits for each voxel along x: the voxels under the rows y - 1 to y + 1 and z - 1 to z + 1.
  void read_sections(int y, int z, std::vector<unsigned>& section) const {
    std::fill(section.begin(), section.end(), 0U);
    for (int bit = 0; bit < 9; ++bit) {
      const auto row = image_->row(column(1, y + bit / 3 - 1).stored, column(2, z + bit % 3 - 1).stored);
      for (int word = 0; word < int(row.size()); ++word) {
        for (CellMask::Word bits = row[word]; bits != 0; bits &= bits - 1) {
          section[word * CellMask::word_bits + std::countr_zero(bits)] |= 1U << unsigned(bit);
        }
      }
    }
  }

  /// Follows a link through the voxels. `around` has a bit for the voxel under each of the 27 cells around
  /// its start. Voxels are no smaller than cells, so it passes at most one face along each axis.
  void walk(SurfaceHit crossing, Int3 direction, unsigned around, const CrossingSink& sink) const {
    const auto solid_at = [around](int bit) { return ((around >> unsigned(bit)) & 1U) != 0; };
    const Int3 strides{9 * direction.x, 3 * direction.y, direction.z};
    Vec3 passes{unbounded, unbounded, unbounded};
    for (int axis = 0; axis < 3; ++axis) {
      const Column& here = column(axis, crossing.from[axis]);
      const Column& there = column(axis, crossing.from[axis] + direction[axis]);
      if (here.voxel == there.voxel) continue;
      passes[axis] = std::abs(std::max(here.low_face, there.low_face) - crossing.from[axis]);
    }
    for (int bit = 13;;) {
      crossing.fraction = std::min({passes.x, passes.y, passes.z});
      if (crossing.fraction == unbounded) return;
      std::array<int, 3> steps{};
      int count = 0;
      for (int axis = 0; axis < 3; ++axis) {
        if (passes[axis] > crossing.fraction + 1e-9) continue;
        steps[count++] = strides[axis];
        passes[axis] = unbounded;
      }
      const int next = bit + steps[0] + steps[1] + steps[2];
      // A link through an edge or a corner is open only if fluid voxels join its ends face to face. Pores
      // that touch in a line are not connected.
      bool way_round = count == 1;
      for (int first = 0; first < count; ++first) {
        const int side = bit + steps[first];
        way_round =
            way_round || (!solid_at(side) && (count == 2 || !solid_at(side + steps[(first + 1) % 3]) ||
                                              !solid_at(side + steps[(first + 2) % 3])));
      }
      if (solid_at(bit) != solid_at(next) || (!solid_at(bit) && !way_round)) sink(crossing);
      bit = next;
    }
  }

  template <class Visit>
  void for_each_face(const CellBox& part, const Visit& visit) const {
    const int last = size_.z > 1 ? 2 : 1;
    for (CellBox slab = part; slab.begin[last] < part.end[last]; slab.begin[last] = slab.end[last]) {
      slab.end[last] = std::min(slab_from(source_, size_, slab.begin).end[last], part.end[last]);
      const auto image = prepare(rows_around({.cells = size_, .periodic = domain_.periodic}, slab, 1));
      for_each_cell(slab, [&](Int3 voxel) {
        if (!(*image)[voxel]) return;
        for (int face = 0; face < 2 * domain_.dimensions; ++face) {
          Int3 next = voxel;
          next[face / 2] += 2 * (face % 2) - 1;
          if (!is_solid(*image, next)) visit(voxel, face / 2, face % 2);
        }
      });
    }
  }

  void add_face(Int3 voxel, int axis, int side, TriangleMesh& mesh) const {
    const int first = int(mesh.vertices.size());
    for (int corner = 0; corner < 4; ++corner) {
      Vec3 point = to_real(voxel);
      point[axis] += side;
      point[(axis + 2 - side) % 3] += corner % 2;
      point[(axis + 1 + side) % 3] += corner >= 2 ? 1 : 0;
      for (int along = 0; along < 3; ++along)
        point[along] = point[along] * domain_.cells[along] / size_[along] - 0.5;
      mesh.vertices.push_back(point);
    }
    mesh.triangles.push_back({first, first + 1, first + 3});
    mesh.triangles.push_back({first, first + 3, first + 2});
  }

  Domain domain_;
  Voxels source_;
  bool inverted_;
  std::shared_ptr<const CellMask> image_;  ///< It is already sampled and inverted.
  Int3 size_;
  std::array<std::vector<Column>, 3> columns_;
};

}  // namespace

std::unique_ptr<GridShape> make_image_shape(const Voxels& voxels, bool inverted, const Domain& domain,
                                            const CellBox& rows) {
  return std::make_unique<ImageShape>(voxels, inverted, domain, rows);
}

}  // namespace ostro
