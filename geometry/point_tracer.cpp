#include "geometry/point_tracer.hpp"

namespace ostro {

PointTracer::PointTracer(const PointCover& cover, const CellBox& tile)
    : cover_(cover),
      scene_(cover.scene()),
      points_(cell_points(scene_.domain().dimensions)),
      tile_(tile),
      around_(grown(tile, 1)) {
  add_sources({});
  for_each_cell({{-1, -1, -1}, {2, 2, 2}}, [&](Int3 wrap) {
    if (wrap != Int3{}) add_sources(wrap);
  });
}

void PointTracer::add_sources(Int3 wrap) {
  const Domain& domain = scene_.domain();
  Int3 offset;
  for (int axis = 0; axis < 3; ++axis) {
    if (wrap[axis] != 0 && (axis >= domain.dimensions || !domain.periodic[axis])) return;
    offset[axis] = wrap[axis] * domain.cells[axis];
  }
  const CellBox cells = cells_within(grown(faces_of(domain), 1), {tile_.begin - offset, tile_.end - offset});
  if (volume(cells.extents()) == 0) return;
  for (const Instance& instance : scene_.instances_near(grown(centers_of(cells), 1.5))) {
    if (cover_.counts(instance.body)) sources_.push_back({instance, wrap, offset, cells});
  }
}

std::span<const BlockedLinks> PointTracer::trace(const PointLines& lines) {
  for (; used_ > 0; --used_) near_cell(links_[used_ - 1].cell).links = {-1, -1};
  hits_.clear();
  direction_ = lines.direction();
  CellBox inner = grown(CellBox{{}, scene_.domain().cells}, -2);  // The links from here stay off the faces.
  if (scene_.domain().dimensions == 2)
    inner = {{inner.begin.x, inner.begin.y, 0}, {inner.end.x, inner.end.y, 1}};
  for (const auto& [instance, wrap, offset, cells] : sources_) {
    const auto first = std::uint32_t(hits_.size());
    scene_.shape(instance.body)
        .cross_points({cells.begin - instance.shift, cells.end - instance.shift}, lines, hits_);
    if (!hits_.empty()) near_cells_.resize(volume(around_.extents()));
    const Int3 image = instance.image + wrap;
    for (std::uint32_t number = first; number < hits_.size(); ++number) {
      PointHit& hit = hits_[number];
      hit.from += instance.shift;
      hit.body = std::uint16_t(instance.body);
      hit.image = {std::int8_t(image.x), std::int8_t(image.y), std::int8_t(image.z)};
      if (inner.contains(hit.from) || scene_.is_within_limits(position_of(hit)))
        file(number, hit.from + offset);
    }
  }
  return std::span(links_).first(used_);
}

inline PointTracer::NearCell& PointTracer::near_cell(Int3 cell) {
  const Int3 place = cell - around_.begin, size = around_.extents();
  NearCell& near = near_cells_[(place.z * size.y + place.y) * size.x + place.x];
  if (near.fluid == nullptr) near.fluid = &cover_.fluid(cell);
  return near;
}

inline Vec3 PointTracer::position_of(const PointHit& hit) const {
  return to_real(hit.from) + points_[hit.point] + double(hit.fraction) * to_real(direction_);
}

bool PointTracer::is_hidden(const PointHit& hit) const {
  return scene_.may_hide_walls(hit.body) &&
         scene_.is_hidden(hit.body, position_of(hit), to_doubles(hit.normal));
}

inline void PointTracer::file(std::uint32_t number, Int3 from) {
  const PointHit& hit = hits_[number];
  const Int3 to = from + direction_;
  const bool starts_here = tile_.contains(from), ends_here = tile_.contains(to);
  if (!starts_here && !ends_here) return;
  const bool starts_in_fluid = (*near_cell(from).fluid)[hit.point];
  const bool ends_in_fluid = (*near_cell(to).fluid)[hit.point];
  const bool is_walled = starts_in_fluid && ends_in_fluid;
  if (is_walled && (!hit.wall || is_hidden(hit))) return;
  if (starts_here && starts_in_fluid) file_at_end(number, from, 0, is_walled);
  if (ends_here && ends_in_fluid) file_at_end(number, to, 1, is_walled);
}

inline void PointTracer::file_at_end(std::uint32_t number, Int3 cell, int end, bool is_walled) {
  int& place = near_cell(cell).links[end];
  if (place < 0) {
    place = int(used_++);
    if (links_.size() < used_) links_.emplace_back();
    BlockedLinks& fresh = links_[place];
    fresh.cell = cell;
    fresh.step = end == 0 ? direction_ : -direction_;
    fresh.blocked = fresh.walled = {};
    fresh.is_layered = false;
  }
  BlockedLinks& links = links_[place];
  const PointHit& hit = hits_[number];
  if (links.blocked[hit.point]) {
    // A wall wins over a lid, and of two flush walls the first one stays.
    const PointHit& best = hits_[links.first_hits[hit.point]];
    const float lead = fraction_of(best, links) - fraction_of(hit, links);
    const bool is_apart = std::abs(lead) > on_surface;
    links.is_layered = links.is_layered || is_apart;
    const bool wins =
        hit.wall != best.wall ? hit.wall : is_apart && (lead > 0 ? !is_hidden(hit) : is_hidden(best));
    if (!wins) return;
  }
  links.blocked.set(hit.point);
  if (is_walled) links.walled.set(hit.point);
  links.first_hits[hit.point] = number;
}

}  // namespace ostro
