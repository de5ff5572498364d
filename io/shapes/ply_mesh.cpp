// PLY, as text or binary in either byte order. A header lists elements and their properties, and the values
// follow in that order.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "core/spelling.hpp"
#include "io/shapes/binary_number.hpp"
#include "io/shapes/mesh_formats.hpp"
#include "io/shapes/mesh_text.hpp"

namespace ostro {
namespace {

struct PlyProperty {
  std::string name;
  BinaryNumber type;
  std::optional<BinaryNumber> length;  ///< Only a list has a type for its length.
};

struct PlyElement {
  std::string name;
  std::int64_t count = 0;
  std::vector<PlyProperty> properties;
};

class PlyReader {
 public:
  explicit PlyReader(const InputFile& file) : file_(file), text_(file) {}

  PolygonList read() {
    for (const PlyElement& element : read_header()) {
      if (element.name == "vertex") check_coordinates(element);
      for (std::int64_t item = 0; item < element.count && !element.properties.empty(); ++item)
        read_item(element);
    }
    return std::move(polygons_);
  }

 private:
  std::vector<PlyElement> read_header() {
    if (!text_.next_line() || lower_case(text_.words()[0]) != "ply")
      file_.refuse("is not a PLY file, or is truncated: it does not start with `ply`");
    std::vector<PlyElement> elements;
    while (text_.next_line()) {
      const std::span<const std::string_view> words = text_.words();
      if (words[0] == "end_header") {
        next_word_ = words.size();
        return elements;
      }
      if (words[0] == "format" && words.size() > 1) {
        if (words[1] == "binary_little_endian") order_ = std::endian::little;
        if (words[1] == "binary_big_endian") order_ = std::endian::big;
        if (!order_ && words[1] != "ascii") text_.refuse_line("names an unknown format");
      } else if (words[0] == "element") {
        if (words.size() != 3) text_.refuse_line("does not give an element's name and count");
        elements.push_back({std::string(words[1]), whole(text_.number(words[2]), 0)});
      } else if (words[0] == "property") {
        const bool is_list = words.size() == 5 && words[1] == "list";
        if (elements.empty() || (words.size() != 3 && !is_list))
          text_.refuse_line("does not give a property of an element");
        elements.back().properties.push_back({std::string(words.back()), type_named(words[words.size() - 2]),
                                              is_list ? std::optional(type_named(words[2])) : std::nullopt});
      }
    }
    file_.refuse("is truncated: it ends without `end_header`");
  }

  [[nodiscard]] BinaryNumber type_named(std::string_view name) const {
    using enum BinaryNumber::Kind;
    static const std::map<std::string_view, BinaryNumber> types{
        {"char", {signed_integer, 1}},     {"int8", {signed_integer, 1}},
        {"uchar", {unsigned_integer, 1}},  {"uint8", {unsigned_integer, 1}},
        {"short", {signed_integer, 2}},    {"int16", {signed_integer, 2}},
        {"ushort", {unsigned_integer, 2}}, {"uint16", {unsigned_integer, 2}},
        {"int", {signed_integer, 4}},      {"int32", {signed_integer, 4}},
        {"uint", {unsigned_integer, 4}},   {"uint32", {unsigned_integer, 4}},
        {"int64", {signed_integer, 8}},    {"uint64", {unsigned_integer, 8}},
        {"float", {floating, 4}},          {"float32", {floating, 4}},
        {"double", {floating, 8}},         {"float64", {floating, 8}}};
    const auto found = types.find(name);
    if (found == types.end()) text_.refuse_line("names an unknown type of number");
    return {found->second.kind, found->second.bytes, order_.value_or(std::endian::native)};
  }

  void check_coordinates(const PlyElement& vertex) {
    for (const std::string name : {"x", "y", "z"}) {
      const auto found = std::ranges::find(vertex.properties, name, &PlyProperty::name);
      if (found == vertex.properties.end()) file_.refuse("has vertices without the property " + name);
      // Text keeps all its digits, whatever type the header names.
      if (order_ && found->type.kind == BinaryNumber::Kind::floating && found->type.bytes == 4)
        polygons_.single_precision = true;
    }
  }

  [[nodiscard]] std::int64_t whole(double value, double least) const {
    if (value >= least && value < 1e15 && value == std::floor(value)) return std::int64_t(value);
    file_.refuse(fmt::format("is damaged: it has {} where a count or an index belongs", value));
  }

  double next_value(const BinaryNumber& type) {
    if (order_) {
      std::array<char, 8> bytes{};
      if (text_.stream().read(bytes.data(), std::streamsize(type.bytes))) return type.load(bytes.data());
    } else if (next_word_ < text_.words().size()) {
      return text_.number(text_.words()[next_word_++]);
    } else if (text_.next_line()) {
      next_word_ = 1;
      return text_.number(text_.words()[0]);
    }
    file_.refuse("is truncated: it holds less than its header announces. Export or copy it again");
  }

  void read_item(const PlyElement& element) {
    Vec3 vertex;
    for (const PlyProperty& property : element.properties) {
      if (property.length) {
        read_list(element, property, whole(next_value(*property.length), 0));
        continue;
      }
      const double value = next_value(property.type);
      if (property.name == "x" || property.name == "y" || property.name == "z")
        vertex[property.name[0] - 'x'] = value;
    }
    if (element.name == "vertex") polygons_.vertices.push_back(vertex);
  }

  void read_list(const PlyElement& element, const PlyProperty& property, std::int64_t length) {
    const bool holds_corners = property.name == "vertex_indices" || property.name == "vertex_index";
    corners_.clear();
    for (std::int64_t item = 0; item < length; ++item) {
      const double value = next_value(property.type);
      if (holds_corners) corners_.push_back(whole(value, -1));
    }
    if (holds_corners && element.name == "face") polygons_.add_face(corners_, file_);
    if (holds_corners && element.name == "tristrips") polygons_.add_strips(corners_, file_);
  }

  const InputFile& file_;
  MeshText text_;
  std::optional<std::endian> order_;  ///< It is not set for a text file.
  std::size_t next_word_ = 0;
  std::vector<std::int64_t> corners_;
  PolygonList polygons_;
};

}  // namespace

PolygonList read_ply(const InputFile& file) { return PlyReader(file).read(); }

}  // namespace ostro
