#include "io/shapes/input_file.hpp"

#include <fstream>

#include "core/spelling.hpp"

namespace ostro {

void InputFile::refuse(std::string_view problem) const {
  throw Error(ExitCode::bad_input, "'" + path.string() + "' " + std::string(problem), where);
}

std::uint64_t InputFile::checked_size() const {
  std::error_code failure;
  if (!std::filesystem::exists(path, failure)) refuse("does not exist. Paths are relative to the case file");
  if (!std::filesystem::is_regular_file(path, failure)) refuse("is not a plain file");
  const std::uint64_t size = std::filesystem::file_size(path, failure);
  if (failure || !std::ifstream(path)) refuse("cannot be read; check its permissions");
  if (size == 0) refuse("is empty (0 bytes)");
  if (bytes(0, 23) == "version https://git-lfs")
    refuse("is a Git LFS pointer, not the data. Run `git lfs pull`");
  return size;
}

std::string InputFile::bytes(std::uint64_t offset, std::size_t count) const {
  std::ifstream stream(path, std::ios::binary);
  std::string data(count, '\0');
  stream.seekg(std::streamoff(offset));
  stream.read(data.data(), std::streamsize(count));
  data.resize(std::size_t(stream.gcount()));
  return data;
}

std::string InputFile::extension() const { return lower_case(path.extension().string()); }

}  // namespace ostro
