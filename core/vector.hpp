// Three-component vectors and boxes of cells. Two-dimensional cases leave z at zero and one cell thick.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace ostro {

template <class T>
struct Triple {
  T x{}, y{}, z{};

  constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  friend constexpr bool operator==(const Triple&, const Triple&) = default;
  friend constexpr Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Triple operator-(Triple a, Triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Triple operator-(Triple a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Triple operator*(T s, Triple a) { return {s * a.x, s * a.y, s * a.z}; }
  friend constexpr Triple operator/(Triple a, T s) { return {a.x / s, a.y / s, a.z / s}; }
  constexpr Triple& operator+=(Triple b) { return *this = *this + b; }
};

using Vec3 = Triple<double>;
using Int3 = Triple<int>;
using Bool3 = Triple<bool>;

template <class T>
constexpr T dot(Triple<T> a, Triple<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
constexpr Triple<T> cross(Triple<T> a, Triple<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline double norm(Vec3 a) { return std::sqrt(dot(a, a)); }

constexpr Vec3 to_real(Int3 a) { return {double(a.x), double(a.y), double(a.z)}; }

constexpr std::int64_t volume(Int3 extents) { return std::int64_t{extents.x} * extents.y * extents.z; }

/// The cells with begin <= index < end on every axis.
struct CellBox {
  Int3 begin, end;

  [[nodiscard]] constexpr Int3 extents() const { return end - begin; }
  [[nodiscard]] constexpr bool contains(Int3 cell) const {
    return cell.x >= begin.x && cell.x < end.x && cell.y >= begin.y && cell.y < end.y && cell.z >= begin.z &&
           cell.z < end.z;
  }
};

/// Calls visit(cell) for each cell of the box, x fastest.
template <class Visit>
void for_each_cell(const CellBox& box, Visit&& visit) {
  for (int z = box.begin.z; z < box.end.z; ++z) {
    for (int y = box.begin.y; y < box.end.y; ++y) {
      for (int x = box.begin.x; x < box.end.x; ++x) visit(Int3{x, y, z});
    }
  }
}

}  // namespace ostro
