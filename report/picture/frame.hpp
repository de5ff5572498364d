// One picture: the field, the bodies, axes, a colour bar and the time.
#pragma once

#include <string>

#include "report/picture/body_layer.hpp"
#include "report/picture/png_file.hpp"
#include "report/picture/slice_values.hpp"

namespace ostro::picture {

struct FrameLabels {
  std::string title;     ///< It gives the case's name and the plane.
  std::string quantity;  ///< It includes the unit.
};

/// The picture's notes "Title" and "Description" say what it shows.
Png draw_frame(const SliceLayout& layout, const BodyLayer& bodies, const SliceValues& values,
               const ColorScale& scale, const FrameLabels& labels);

}  // namespace ostro::picture
