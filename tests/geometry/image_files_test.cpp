// Image files, whole and damaged, and how their values become solid and fluid.
#include <png.h>
#include <tiffio.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <random>

#include "io/shapes/voxel_file.hpp"
#include "tests/geometry/fixtures.hpp"

namespace ostro::testing {
namespace {

constexpr Int3 scan_size{37, 5, 12};

bool scan_is_solid(Int3 voxel) { return (voxel.x + 2 * voxel.y * voxel.y + 3 * voxel.z) % 7 < 3; }

CellMask mask_of(const VoxelFile& file) { return *read_voxels(file).voxels.solid; }

/// Checks the image both when it is read whole and when it is left in its file.
void expect_scan(const VoxelFile& file) {
  const CellMask mask = mask_of(file);
  ASSERT_TRUE(mask.extents() == scan_size);
  int wrong = 0;
  for_each_cell(scan_size, [&](Int3 voxel) { wrong += mask[voxel] == scan_is_solid(voxel) ? 0 : 1; });
  const Voxels image = read_voxels(file, {}, 600).voxels;
  ASSERT_TRUE(image.file && image.solid->words().empty());
  EXPECT_EQ(image.file->digest, XXH3_64bits(mask.words().data(), mask.words().size_bytes()));
  const auto part = rows_of(image, {{0, 3, -1}, {scan_size.x, 6, 2}});
  EXPECT_EQ(part->words().size(), 2 * 3 * 3);
  for_each_cell(scan_size,
                [&](Int3 voxel) { wrong += part->holds(voxel) && (*part)[voxel] != mask[voxel] ? 1 : 0; });
  EXPECT_EQ(wrong, 0);
}

std::string scan_bytes(const std::string& solid, const std::string& fluid) {
  std::string bytes;
  for_each_cell(scan_size, [&](Int3 voxel) { bytes += scan_is_solid(voxel) ? solid : fluid; });
  return bytes;
}

void write_scan_tiff(const std::filesystem::path& file, int first, int pages, int bits, bool tiled = false) {
  TIFF* tiff = TIFFOpen(file.c_str(), "w");
  for (int z = first; z < first + pages; ++z) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, scan_size.x);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, scan_size.y);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    const int width = tiled ? 16 : 40;
    if (tiled) {
      TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
      TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
    }
    for (int left = 0; left < scan_size.x; left += width) {
      std::vector<std::uint8_t> bytes(std::size_t{2} * width * bits);
      for_each_cell({width, scan_size.y, 1}, [&](Int3 pixel) {
        const int bit = (pixel.y * width + pixel.x) * bits;
        if (scan_is_solid({left + pixel.x, pixel.y, z})) bytes[bit / 8] |= 0x80U >> unsigned(bit % 8);
      });
      if (tiled) TIFFWriteTile(tiff, bytes.data(), left, 0, 0, 0);
      for (int y = 0; y < scan_size.y && !tiled; ++y)
        TIFFWriteScanline(tiff, &bytes[y * width * bits / 8], y, 0);
    }
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
}

TEST(VoxelFile, Raw) {
  const ScratchFolder folder;
  expect_scan({folder.write("a.raw", scan_bytes("\xFF", std::string(1, 0))), scan_size});
  expect_scan({folder.write("a.raw", scan_bytes("\1\2", "\1\1")), scan_size, {513}});
  const auto file = folder.write("a.raw", scan_bytes("\2", "\1"));
  expect_scan({file, scan_size, {2}});
  EXPECT_TRUE(refuses([&] { read_voxels({file, Int3{37, 5, 13}}); }, {"wrong length", "2220", "2405"}));
  EXPECT_TRUE(refuses([&] { read_voxels({file}); }, {"cells"}));
  EXPECT_TRUE(refuses([&] { read_voxels({file, scan_size, {255}}); }, {"no solid voxel", "1, 2"}));
  EXPECT_TRUE(refuses([&] { read_voxels({file, scan_size, {255}}, {}, 600); }, {"no solid voxel", "1, 2"}));
}

TEST(VoxelFile, TiffPagesAndNumberedSlices) {
  const ScratchFolder folder;
  ::testing::internal::CaptureStderr();
  for (const int bits : {1, 8, 16}) {
    for (const bool tiled : {false, true}) {
      write_scan_tiff(folder / "scan.tif", 0, scan_size.z, bits, tiled);
      expect_scan({folder / "scan.tif"});
    }
  }
  EXPECT_TRUE(refuses([&] { read_voxels({folder / "scan.tif", Int3{37, 5, 11}}); }, {"37 x 5 x 12"}));
  std::filesystem::resize_file(folder / "scan.tif", std::filesystem::file_size(folder / "scan.tif") / 2);
  EXPECT_TRUE(refuses([&] { read_voxels({folder / "scan.tif"}); }, {"truncated"}));

  for (int z = 0; z < scan_size.z; ++z)
    write_scan_tiff(folder / ("s2_" + std::to_string(z + 1) + ".tif"), z, 1, 8);
  expect_scan({folder / "s2_*.tif"});
  expect_scan({folder / ""});
  std::filesystem::remove(folder / "s2_7.tif");
  EXPECT_TRUE(refuses([&] { read_voxels({folder / "s2_*.tif"}); }, {"lacks slice 7"}));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST(VoxelFile, VtkImageOfCellsOrPoints) {
  const ScratchFolder folder;
  const auto image = [](const std::string& extent, const std::string& kind) {
    return "<VTKFile type=\"ImageData\"><ImageData WholeExtent=\"" + extent +
           "\" Origin=\"0 0 0\" Spacing=\"1 1 1\"><Piece Extent=\"" + extent + "\"><" + kind +
           "><DataArray type=\"UInt8\" Name=\"phase\" format=\"ascii\">" + scan_bytes("1 ", "0 ") +
           "</DataArray></" + kind + "></Piece></ImageData></VTKFile>";
  };
  ::testing::internal::CaptureStderr();
  expect_scan({folder.write("a.vti", image("0 37 0 5 0 12", "CellData"))});
  expect_scan({folder.write("a.vti", image("0 36 0 4 0 11", "PointData"))});
  EXPECT_TRUE(refuses(
      [&] { read_voxels({folder.write("a.vti", image("0 37 0 5 0 12", "CellData").substr(0, 900))}); },
      {"truncated"}));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST(VoxelFile, PictureStandsUpright) {
  const ScratchFolder folder;
  for (const png_uint_32 format : {png_uint_32{PNG_FORMAT_GRAY}, png_uint_32{PNG_FORMAT_RGBA}}) {
    png_image picture{.version = PNG_IMAGE_VERSION, .width = 3, .height = 2, .format = format};
    std::vector<png_byte> pixels(PNG_IMAGE_SIZE(picture), 255);
    std::fill_n(pixels.begin(), format == PNG_FORMAT_GRAY ? 1 : 3, 0);  // Black at the top left
    ASSERT_NE(png_image_write_to_file(&picture, (folder / "a.png").c_str(), 0, pixels.data(), 0, nullptr), 0);
    const CellMask mask = mask_of({folder / "a.png", {}, {0}});
    EXPECT_EQ(mask.count(), 1);
    EXPECT_TRUE((mask[{0, 1, 0}]));
    EXPECT_EQ(
        rows_of(read_voxels({folder / "a.png", {}, {0}}, {}, 3).voxels, {{0, 1, 0}, {3, 2, 1}})->count(), 1);
  }
  std::filesystem::resize_file(folder / "a.png", 60);
  ::testing::internal::CaptureStderr();
  EXPECT_TRUE(refuses([&] { read_voxels({folder / "a.png"}); }, {"truncated"}));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

/// Returns one byte a voxel, from whether it is solid and its number.
std::string scan_values(const std::function<int(bool, int)>& value_of) {
  std::string bytes;
  for_each_cell(scan_size,
                [&](Int3 voxel) { bytes += char(value_of(scan_is_solid(voxel), int(bytes.size()))); });
  return bytes;
}

TEST(VoxelFile, GreyScanNeedsAThreshold) {
  const ScratchFolder folder;
  const auto file =
      folder.write("a.raw", scan_values([](bool solid, int at) { return (solid ? 190 : 0) + at % 20; }));
  EXPECT_TRUE(refuses(
      [&] {
        read_voxels({file, scan_size});
      },
      {"40 or more grey levels", "0 to 209", "threshold"}));
  EXPECT_TRUE(refuses(
      [&] {
        read_voxels({file, scan_size, {200}}, {}, 600);
      },
      {"grey levels", "In place of `solid`"}));
  expect_scan({file, scan_size, {}, 20});
  expect_scan({file, scan_size, {}, 190});
  EXPECT_TRUE(refuses([&] { read_voxels({file, scan_size, {}, 210}); }, {"no solid voxel", "0 to 209"}));
  const VoxelFile automatic{.path = file, .cells = scan_size, .picks_threshold = true};
  expect_scan(automatic);
  EXPECT_EQ(read_voxels(automatic).voxels.picked_threshold, 105);  // The middle of the gap from 19 to 190
  EXPECT_TRUE(read_voxels(automatic).warnings.empty());
}

TEST(VoxelFile, PickedThresholdLiesBetweenTwoEqualPeaks) {
  const ScratchFolder folder;
  std::mt19937 random(1);
  const auto read_peaks = [&](int distance) {
    std::string bytes(40'000, 0);
    for (std::size_t at = 0; at < bytes.size(); ++at)  // A binomial spread about 30, with a deviation of 3.9
      bytes[at] =
          char(std::popcount(random() >> 2U) + std::popcount(random() >> 2U) + int(at % 2) * distance);
    return read_voxels(
        {.path = folder.write("a.raw", bytes), .cells = Int3{200, 200, 1}, .picks_threshold = true});
  };
  const SegmentedImage apart = read_peaks(21);
  EXPECT_EQ(apart.voxels.picked_threshold, 41);
  EXPECT_NEAR(double(apart.voxels.solid->count()), 20'000, 50);
  EXPECT_TRUE(apart.warnings.empty());
  EXPECT_EQ(read_peaks(0).warnings.size(), 1);
}

TEST(VoxelFile, ListOfLabels) {
  const ScratchFolder folder;
  const auto file =
      folder.write("a.raw", scan_values([](bool solid, int at) { return solid ? 1 + at % 2 : 0; }));
  expect_scan({file, scan_size, {2, 1}});
  EXPECT_TRUE(read_voxels({file, scan_size, {2, 1}}).warnings.empty());
  const auto warning = [&](const std::vector<double>& solid) {
    return read_voxels({file, scan_size, solid}, {}, 600).warnings.at(0);
  };
  EXPECT_NE(warning({1}).find("0, 2 of the image are all taken as fluid"), std::string::npos);
  EXPECT_NE(warning({}).find("0, 1, 2"), std::string::npos);
  EXPECT_NE(warning({1, 2, 7}).find("lists 7"), std::string::npos);
}

std::string npy_bytes(const std::string& type, bool fortran, const std::string& shape,
                      const std::string& data) {
  std::string header = "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
                       ", 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\1\0\x76\0", 10) + header + "\n" + data;
}

TEST(VoxelFile, NumpyArrayInEitherOrder) {
  const ScratchFolder folder;
  const auto array = [&](const std::string& type, const std::string& shape, const std::string& data) {
    return folder.write("a.npy", npy_bytes(type, false, shape, data));
  };
  const std::string flags = scan_bytes("\1", std::string(1, 0));
  expect_scan({array("|b1", "(12, 5, 37)", flags)});
  expect_scan({array("|u1", "(12, 5, 37, 1)", flags)});
  expect_scan({array(">i2", "(12, 5, 37)", scan_bytes("\xFF\xFE", "\xFE\xFF")), {}, {-2}});
  // The two values are 0.747 and 0.187, which differ only in their highest byte.
  expect_scan(
      {.path = array("<f4", "(12, 5, 37)", scan_bytes("????", "\x3F\x3F\x3F\x3E")), .picks_threshold = true});
  std::string transposed;
  for_each_cell({scan_size.z, scan_size.y, scan_size.x}, [&](Int3 at) {
    transposed += char(scan_is_solid({at.z, at.y, at.x}));
  });
  expect_scan({folder.write("f.npy", npy_bytes("|u1", true, "(12, 5, 37)", transposed))});
  EXPECT_TRUE(refuses([&] { read_voxels({array("|u1", "(13, 5, 37)", flags)}); }, {"truncated"}));
  EXPECT_TRUE(refuses([&] { read_voxels({array("|u1", "(2, 6, 5, 37)", flags)}); }, {"4 axes"}));
  EXPECT_TRUE(refuses([&] { read_voxels({array("|O", "(12, 5, 37)", flags)}); }, {"type"}));
  EXPECT_TRUE(
      refuses([&] { read_voxels({array("<f4", "(12, 5, 37)", scan_bytes("\xFF\xFF\xFF\x7F", "????"))}); },
              {"not finite"}));
}

TEST(VoxelFile, VtkImageWithAppendedData) {
  const ScratchFolder folder;
  // The tag is tried on either side of the end of VTK's first block of 4,096 bytes, and across it.
  for (const std::size_t tag_at : {400, 4060, 4078, 4090, 4100}) {
    std::string bytes =
        R"(<VTKFile type="ImageData" byte_order="LittleEndian"><ImageData WholeExtent="0 36 0 4 0 11" Origin="0 0 0" )"
        R"(Spacing="1 1 1"><Piece Extent="0 36 0 4 0 11"><PointData><DataArray type="UInt8" Name="phase" )"
        R"(format="appended" offset="0"/></PointData></Piece></ImageData>)";
    bytes.resize(tag_at, ' ');
    bytes += "<AppendedData encoding=\"raw\">_" + std::string("\xAC\x08\0\0", 4) +
             scan_bytes("\xFF", std::string(1, 0));
    expect_scan({folder.write("a.vti", bytes + std::string(5000, 1) + "</AppendedData></VTKFile>")});
    bytes.resize(bytes.size() - 100);
    EXPECT_TRUE(refuses([&] { read_voxels({folder.write("a.vti", bytes)}); }, {"truncated"}));
  }
}

using TiffHandle = std::unique_ptr<TIFF, void (*)(TIFF*)>;

TiffHandle create_tiff(const std::filesystem::path& file, const char* mode = "w") {
  return {TIFFOpen(file.c_str(), mode), TIFFClose};
}

void describe_page(const TiffHandle& tiff, int bits, const std::string& description = {}) {
  TIFFSetField(tiff.get(), TIFFTAG_IMAGEWIDTH, scan_size.x);
  TIFFSetField(tiff.get(), TIFFTAG_IMAGELENGTH, scan_size.y);
  TIFFSetField(tiff.get(), TIFFTAG_BITSPERSAMPLE, bits);
  TIFFSetField(tiff.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  if (!description.empty()) TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, description.c_str());
}

TEST(VoxelFile, TiffStackBehindOneDirectory) {
  const ScratchFolder folder;
  const auto file = folder / "a.tif";
  const auto write = [&](const std::string& description, int depth, std::size_t lost_bytes = 0) {
    const TiffHandle tiff = create_tiff(file, "wb");  // Big-endian, as ImageJ writes.
    describe_page(tiff, 16, description);
    if (depth > 1) TIFFSetField(tiff.get(), TIFFTAG_IMAGEDEPTH, depth);
    std::string bytes = scan_bytes("\1\2", "\2\1");
    TIFFWriteRawStrip(tiff.get(), 0, bytes.data(), tmsize_t(bytes.size() - lost_bytes));
    return VoxelFile{file, {}, {258}};
  };
  expect_scan(write("ImageJ=1.54f\nimages=12\nslices=12\n", 1));
  expect_scan(write(R"({"shape": [12, 5, 37], "truncated": true})", 1));
  expect_scan(write("", 12));
  const VoxelFile cut = write("ImageJ=1.54f\nimages=12\nslices=12\n", 1, 1000);
  EXPECT_TRUE(refuses([&] { read_voxels(cut); }, {"truncated"}));
}

TEST(VoxelFile, TiffWithTilesThatHaveDepth) {
  const ScratchFolder folder;
  TiffHandle tiff = create_tiff(folder / "a.tif");
  describe_page(tiff, 8);
  TIFFSetField(tiff.get(), TIFFTAG_IMAGEDEPTH, scan_size.z);
  TIFFSetField(tiff.get(), TIFFTAG_TILEWIDTH, 16);
  TIFFSetField(tiff.get(), TIFFTAG_TILELENGTH, 16);
  TIFFSetField(tiff.get(), TIFFTAG_TILEDEPTH, 5);
  for_each_cell({3, 1, 3}, [&](Int3 tile) {
    const Int3 corner{16 * tile.x, 0, 5 * tile.z};
    std::string bytes;
    for_each_cell({16, 16, 5}, [&](Int3 voxel) { bytes += char(scan_is_solid(corner + voxel)); });
    TIFFWriteRawTile(tiff.get(), 3 * tile.z + tile.x, bytes.data(), std::ssize(bytes));
  });
  tiff.reset();
  expect_scan({folder / "a.tif"});
}

TEST(VoxelFile, TiffWithChannels) {
  const ScratchFolder folder;
  const auto file = folder / "a.tif";
  // The first channel is the inverse of the second.
  const auto write = [&](const std::string& description, bool channels_first) {
    const TiffHandle tiff = create_tiff(file);
    for (int page = 0; page < 2 * scan_size.z; ++page) {
      const int z = channels_first ? page / 2 : page % scan_size.z;
      const bool is_second = (channels_first ? page % 2 : page / scan_size.z) == 1;
      describe_page(tiff, 8, page == 0 ? description : "");
      std::string bytes;
      for_each_cell({scan_size.x, scan_size.y, 1}, [&](Int3 pixel) {
        bytes += char(scan_is_solid({pixel.x, pixel.y, z}) == is_second);
      });
      TIFFWriteRawStrip(tiff.get(), 0, bytes.data(), tmsize_t(bytes.size()));
      TIFFWriteDirectory(tiff.get());
    }
    return VoxelFile{.path = file, .channel = 2};
  };
  expect_scan(write(
      R"(<OME><Pixels DimensionOrder="XYZCT" PhysicalSizeZ="3" SizeC="2" SizeT="1" SizeZ="12">)", false));
  expect_scan(write(R"({"shape": [12, 2, 5, 37], "axes": "ZCYX"})", true));
  expect_scan(write("ImageJ=1.54f\nimages=24\nchannels=2\nslices=12\nhyperstack=true\n", true));
  EXPECT_TRUE(refuses([&] { read_voxels({file}); }, {"2 channels", "`channel: 1`"}));
  EXPECT_TRUE(refuses([&] { read_voxels({.path = file, .channel = 3}); }, {"2 channels", "says 3"}));
  write("ImageJ=1.54f\nimages=24\nslices=12\nframes=2\n", false);
  EXPECT_TRUE(refuses([&] { read_voxels({file}); }, {"2 x 12", "series of stacks"}));
  write("ImageJ=1.54f\nimages=30\nslices=30\n", false);
  EXPECT_TRUE(refuses([&] { read_voxels({file}); }, {"truncated"}));
}

TEST(VoxelFile, PaletteIsReadAlikeInPngAndTiff) {
  const ScratchFolder folder;
  std::string entries(std::size_t(scan_size.x) * scan_size.y, 0);
  std::fill_n(entries.begin(), 10, 1);
  std::fill_n(entries.begin() + 50, 30, 2);
  const auto expect_count = [&](const std::vector<png_byte>& colors, const std::vector<double>& solid,
                                int count) {
    png_image picture{.version = PNG_IMAGE_VERSION,
                      .width = scan_size.x,
                      .height = scan_size.y,
                      .format = PNG_FORMAT_RGB_COLORMAP,
                      .colormap_entries = 3};
    ASSERT_NE(
        png_image_write_to_file(&picture, (folder / "a.png").c_str(), 0, entries.data(), 0, colors.data()),
        0);
    TiffHandle tiff = create_tiff(folder / "a.tif");
    describe_page(tiff, 8);
    std::array<std::array<std::uint16_t, 256>, 3> map{};
    for (std::size_t at = 0; at < colors.size(); ++at) map.at(at % 3).at(at / 3) = 257 * colors[at];
    TIFFSetField(tiff.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
    TIFFSetField(tiff.get(), TIFFTAG_COLORMAP, map[0].data(), map[1].data(), map[2].data());
    TIFFWriteRawStrip(tiff.get(), 0, entries.data(), tmsize_t(entries.size()));
    tiff.reset();
    const CellMask png = mask_of({folder / "a.png", {}, solid});
    const CellMask tif = mask_of({folder / "a.tif", {}, solid});
    EXPECT_EQ(png.count(), count);
    EXPECT_TRUE(std::ranges::equal(png.words(), tif.words()));
  };
  const std::vector<png_byte> equally_bright{0, 0, 255, 255, 0, 0, 0, 255, 0};
  expect_count(equally_bright, {}, 40);
  expect_count(equally_bright, {2}, 30);
  expect_count({255, 255, 255, 0, 0, 0, 90, 90, 90}, {0}, 10);  // Black on white
}

}  // namespace
}  // namespace ostro::testing
