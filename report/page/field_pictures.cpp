// The pictures of the folder, as data within the page.
#include <fmt/format.h>

#include <algorithm>

#include "io/support/files.hpp"
#include "report/page/sections.hpp"
#include "report/picture/frame_series.hpp"

namespace ostro::report {
namespace {

/// Returns a data URL in base64, as RFC 2397 and RFC 4648 define it.
std::string png_address(const std::string& bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text = "data:image/png;base64,";
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t byte = 0; byte < count; ++byte)
      group |= std::uint8_t(bytes[at + byte]) << (16 - 8 * byte);
    for (std::size_t digit = 0; digit < 4; ++digit)
      text += digit > count ? '=' : digits[group >> (18 - 6 * digit) & 63];
  }
  return text;
}

/// Returns the pictures that the case names, in its order, or else all in the folder, with the speed first
/// and the scalars next.
std::vector<std::filesystem::path> picture_files(const RunFolder& run) {
  std::vector<std::filesystem::path> files;
  for (const CaseNode& series : run.settings["output"]["images"].children)
    files.push_back(run.path / picture::SeriesNames(series["name"].text).whole());
  if (!files.empty() && std::all_of(files.begin(), files.end(), path_exists)) return files;
  files.clear();
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(run.path / picture::images_folder, absent))
    if (entry.path().extension() == ".png") files.push_back(entry.path());
  std::sort(files.begin(), files.end());
  std::stable_partition(files.begin(), files.end(),
                        [](const auto& file) { return file.stem() == "velocity"; });
  std::stable_partition(files.begin(), files.end(), [](const auto& file) {
    return file.stem() != "pressure" && file.stem() != "vorticity";
  });
  return files;
}

}  // namespace

Html pictures_section(const std::string& heading, const RunFolder& run) {
  std::uintmax_t room_for_animations = 6'000'000;  // The page should still go by mail.
  Html figures;
  for (const std::filesystem::path& file : picture_files(run)) {
    const std::optional<picture::Png> png = picture::read_png(file);
    if (!png || png->note(picture::look_keyword).empty()) continue;
    std::error_code absent;
    const std::uintmax_t bytes = std::filesystem::file_size(file, absent);
    const bool plays = png->frames > 1 && bytes <= room_for_animations;
    std::string caption = joined({png->note("Title"), png->note("Description")}, " at ") + ".";
    if (png->frames > 1)
      caption = fmt::format("{} {}/{} animates {} frames.", plays ? png->note("Title") + "." : caption,
                            picture::images_folder, file.filename().string(), png->frames);
    const auto image_of = [&](const char* style, const std::string& data) {
      return fmt::format(R"(<img class="{}" width="{}" height="{}" alt="{}" src="{}">)", style, png->width,
                         png->height, Html(png->note("Title")).markup(), png_address(data));
    };
    // Paper would show an animation's first frame, so the last comes along as a picture of its own.
    std::string image = image_of(plays ? "last" : "only", png->bytes());
    if (plays) {
      room_for_animations -= bytes;
      image += image_of("moving", file_text(file));
    }
    const bool is_wide = png->width > 1.35 * png->height;
    figures += element_if_any(is_wide ? R"(figure class="wide")" : "figure",
                              Html::raw(image) + element(R"(figcaption class="remark")", caption));
  }
  return section(heading, element_if_any(R"(div class="pictures")", figures));
}

}  // namespace ostro::report
