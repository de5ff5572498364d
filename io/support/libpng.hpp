// Owns libpng's state for one file, and turns its errors into return values. Nothing is printed.
#pragma once

#include <png.h>

#include <csetjmp>
#include <cstdio>
#include <filesystem>
#include <string>

namespace ostro {

class Libpng {
 public:
  /// Reads the file. If that cannot be opened, every attempt fails.
  explicit Libpng(const std::filesystem::path& file)
      : png(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore)),
        file_(std::fopen(file.c_str(), "rb")) {
    png_init_io(png, file_);
  }
  /// Appends what is written to `bytes`.
  explicit Libpng(std::string& bytes)
      : png(png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore)), is_writer_(true) {
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
  }
  Libpng(const Libpng&) = delete;
  Libpng& operator=(const Libpng&) = delete;
  ~Libpng() {
    is_writer_ ? png_destroy_write_struct(&png, &info) : png_destroy_read_struct(&png, &info, nullptr);
    if (file_ != nullptr) std::fclose(file_);
  }

  /// Makes the calls, and returns false if libpng reports an error. It does so by jumping back here, so
  /// `calls` must create no object that has a destructor.
  template <class Calls>
  [[nodiscard]] bool attempt(const Calls& calls) {
    if (info == nullptr || (!is_writer_ && file_ == nullptr)) return false;
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    calls();
    return true;
  }

  std::string error = "it cannot be opened";  ///< This says why the last attempt failed.
  png_structp png;
  png_infop info = png_create_info_struct(png);

 private:
  [[noreturn]] static void fail(png_structp state, png_const_charp message) {
    static_cast<Libpng*>(png_get_error_ptr(state))->error = message;
    png_longjmp(state, 1);
  }
  static void ignore(png_structp /*state*/, png_const_charp /*warning*/) {}
  static void append(png_structp state, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(state))->append(reinterpret_cast<const char*>(data), size);
  }

  std::FILE* file_ = nullptr;
  bool is_writer_ = false;
};

}  // namespace ostro
