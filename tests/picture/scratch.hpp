// A folder for one test, and pictures as libpng reads them.
#pragma once

#include <gtest/gtest.h>
#include <png.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "report/picture/color_map.hpp"

namespace ostro::test {

struct ScratchFolder {
  ScratchFolder() {
    static int count = 0;
    path = std::filesystem::temp_directory_path() /
           ("ostro_pictures_" + std::to_string(getpid()) + "_" + std::to_string(count++));
    std::filesystem::create_directories(path);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  std::filesystem::path path;
};

struct DecodedPicture {
  explicit DecodedPicture(const std::filesystem::path& file) {
    png_image image{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&image, file.c_str()) == 0) throw std::runtime_error(image.message);
    image.format = PNG_FORMAT_RGB;
    width = int(image.width);
    pixels.resize(std::size_t(image.width) * image.height);
    png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr);
    if (image.warning_or_error != 0) throw std::runtime_error(image.message);
  }

  [[nodiscard]] picture::Rgb at(int x, int y) const { return pixels.at(std::size_t(y) * width + x); }

  int width = 0;
  std::vector<picture::Rgb> pixels;
};

}  // namespace ostro::test
