// How the pictures of a TIFF file make a stack. TIFF itself does not say: ImageJ, OME and tifffile each write
// it into the first page's description.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/shapes/input_file.hpp"

namespace ostro {

struct TiffStack {
  int slices = 1;
  int channels = 1;
  bool channels_first = true;  ///< Whether the channels of one slice follow each other.

  [[nodiscard]] std::int64_t pictures() const { return std::int64_t{slices} * channels; }
  [[nodiscard]] std::int64_t picture_of(int slice, int channel) const {
    return channels_first ? std::int64_t{slice} * channels + channel : std::int64_t{channel} * slices + slice;
  }
};

/// What the file's directories hold.
struct TiffContents {
  std::int64_t pictures = 1;
  int samples = 1;             ///< The number of samples in a pixel.
  bool wants_channel = false;  ///< Whether the case names a channel.
};

/// If the file has a single directory, the stack's other pictures may follow that one's data, as ImageJ
/// writes large stacks. Refuses a series of stacks, and a file that has lost pages.
TiffStack describe_tiff_stack(std::string_view description, const TiffContents& contents,
                              const InputFile& file);

}  // namespace ostro
