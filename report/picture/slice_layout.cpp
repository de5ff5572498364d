#include "report/picture/slice_layout.hpp"

#include <cmath>

namespace ostro::picture {

SliceLayout::SliceLayout(const ImageSeries& series, const Domain& domain)
    : region(series.region), normal(series.normal), position(domain.center_of(region.box.begin)[normal]) {
  across.axis = normal == 0 ? 1 : 0;
  up.axis = normal == 2 ? 1 : 2;
  const Int3 cells = region.box.extents();
  const double aspect = double(cells[across.axis]) / cells[up.axis];

  constexpr int least_labelled_width = 240;
  width = series.width > 0 ? series.width : int(std::clamp(112 + 520 * aspect, 560.0, 1000.0));
  if (width >= least_labelled_width) em = std::max(std::clamp(width / 40.0, 9.0, 14.0), width / 72.0);
  const double margin_left = 5.5 * em, margin_right = 2.5 * em, margin_below = 9 * em;
  const double room = width - margin_left - margin_right;
  const double true_height = std::min(room / aspect, series.width > 0 ? 1.5 * room : 640);
  const double least = std::max(room / 12, 4 * em);
  stretched = std::min(true_height, true_height * aspect) < least;
  across.pixels = int(std::lround(std::max(true_height * aspect, least)));
  up.pixels = int(std::lround(std::max(true_height, least)));
  left = int(std::lround(margin_left + (room - across.pixels) / 2));
  top = int(std::lround(3.8 * em));
  height = top + up.pixels + int(margin_below);

  for (PlotAxis* side : {&across, &up}) {
    const int axis = side->axis;
    region.stride[axis] = std::max(region.stride[axis], cells[axis] / side->pixels);
    side->low = domain.origin[axis] + region.box.begin[axis] * domain.spacing;
    side->high = domain.origin[axis] + region.box.end[axis] * domain.spacing;
    side->samples = region.extents()[axis];
    side->first_sample = side->low + domain.spacing / 2;
    side->sample_spacing = region.stride[axis] * domain.spacing;
  }
}

}  // namespace ostro::picture
