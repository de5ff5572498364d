// PNG files must give back what was written, and a damaged one must give nothing.
#include <fstream>
#include <random>

#include "report/picture/png_file.hpp"
#include "tests/picture/scratch.hpp"

namespace ostro::picture {
namespace {

/// Noise does not compress, so libpng spreads it over several chunks.
Png noisy_png() {
  Png png{150, 100};
  std::mt19937 random(1);
  for (int at = 0; at < 2 * png.width * png.height; ++at) png.pixels.push_back(std::uint8_t(random()));
  png.notes = {{"Title", "Stress (m²/s²)"}, {"Description", ""}};
  return png;
}

TEST(PngFiles, KeepPixelsAndNotesAlsoWhenCopiedWithoutDecoding) {
  const test::ScratchFolder scratch;
  const Png png = noisy_png();
  write_text_file(scratch.path / "first.png", png.bytes());
  write_text_file(scratch.path / "copy.png", read_png(scratch.path / "first.png").value_or(Png()).bytes());
  for (const char* name : {"first.png", "copy.png"}) {
    const Png found = read_png(scratch.path / name, PngContent::pixels).value_or(Png());
    EXPECT_EQ(found.width, png.width);
    EXPECT_TRUE(found.pixels == png.pixels) << name;
    EXPECT_EQ(found.notes, png.notes);
  }
}

TEST(PngFiles, ThatAreCutShortOrChangedGiveNothing) {
  const test::ScratchFolder scratch;
  const std::string whole = noisy_png().bytes();
  std::string changed = whole;
  changed[whole.size() - 100] ^= 1;
  for (const std::string& bytes : {whole.substr(0, 20), whole.substr(0, whole.size() - 100), changed}) {
    std::ofstream(scratch.path / "a.png", std::ios::binary) << bytes;
    for (const PngContent content : {PngContent::compressed, PngContent::pixels})
      EXPECT_FALSE(read_png(scratch.path / "a.png", content)) << bytes.size();
  }
  EXPECT_FALSE(read_png(scratch.path / "absent.png"));
}

}  // namespace
}  // namespace ostro::picture
