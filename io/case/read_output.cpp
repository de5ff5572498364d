#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/spelling.hpp"
#include "io/case/sections.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {

/// The cells whose centres lie in the box. Finer levels may fill a box that is too small for that, so a
/// refined case takes all the cells that it meets.
void cut_to_box(const CaseNode& box, const Domain& domain, Reading& reading, CellBox& cells) {
  if (!box["min"].valid || !box["max"].valid) return;
  const Vec3 low = (box["min"].vector() - domain.origin) / domain.spacing;
  const Vec3 high = (box["max"].vector() - domain.origin) / domain.spacing;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const auto clamped = [&](double index) {
      return int(std::clamp(index, 0.0, double(domain.cells[axis])));
    };
    cells.begin[axis] = clamped(std::ceil(low[axis] - 0.5 - rounding_margin));
    cells.end[axis] = clamped(std::floor(high[axis] + 0.5 + rounding_margin));
    if ((reading.sections.contains("refine") || reading.sections.contains("tunnel")) &&
        low[axis] < high[axis]) {
      cells.begin[axis] = clamped(std::floor(low[axis] + rounding_margin));
      cells.end[axis] = clamped(std::ceil(high[axis] - rounding_margin));
    }
    if (cells.end[axis] <= cells.begin[axis]) {
      reading.faults.add(
          box.where,
          fmt::format("holds no cell of the domain along {}; for a plane use 'slice'", "xyz"[axis]));
    }
  }
}

Region read_region(const CaseNode& section, const Domain& domain, Reading& reading) {
  Region region{{{}, domain.cells}};
  cut_to_box(section["box"], domain, reading, region.box);
  for (const CaseNode& cut : section["slice"].children) {
    if (!cut.valid) continue;
    const int axis = cut.key[0] - 'x';
    Vec3 point = domain.origin;
    point[axis] = cut.number();
    if (axis >= domain.dimensions) {
      reading.faults.add(cut.where, "a 2D case has no z; remove it");
    } else if (check_inside(cut, point, domain, rounding_margin, reading)) {
      const auto cell = int((point[axis] - domain.origin[axis]) / domain.spacing + rounding_margin);
      region.box.begin[axis] = std::min(cell, domain.cells[axis] - 1);
      region.box.end[axis] = region.box.begin[axis] + 1;
    }
  }
  const CaseNode& stride = section["stride"];
  region.stride = read_counts(stride, stride.kind == CaseNode::Kind::scalar ? int(stride.number(1)) : 1);
  if (domain.dimensions == 2) region.stride.z = 1;
  return region;
}

/// The same part of the domain, in metres.
Box read_cutout(const CaseNode& section, const Domain& domain) {
  Box cutout{domain.origin, domain.origin + domain.spacing * to_real(domain.cells)};
  const CaseNode& box = section["box"];
  for (int axis = 0; box["min"].valid && box["max"].valid && axis < domain.dimensions; ++axis) {
    cutout.min[axis] = std::max(cutout.min[axis], box["min"].vector()[axis]);
    cutout.max[axis] = std::min(cutout.max[axis], box["max"].vector()[axis]);
  }
  for (const CaseNode& cut : section["slice"].children)
    if (cut.valid) cutout.min[cut.key[0] - 'x'] = cutout.max[cut.key[0] - 'x'] = cut.number();
  return cutout;
}

Filter read_filter(const CaseNode& node) {
  const std::string word = node.word();
  return word == "binomial3"   ? Filter::binomial3
         : word == "binomial5" ? Filter::binomial5
         : word == "box7"      ? Filter::box7
                               : Filter::none;
}

/// The field that the node names. There is none, and a fault, if the case has no such field.
std::optional<FieldKind> read_field(const CaseNode& field, const Case& flow, Reading& reading) {
  if (!field.valid) return std::nullopt;
  const std::vector<FieldKind> kinds = field_kinds(flow);
  auto kind = std::ranges::find(kinds, field.text, &FieldKind::name);
  if (kind == kinds.end()) kind = std::ranges::find(kinds, plain_key(field.text), &FieldKind::name);
  if (kind != kinds.end() && kind->components(reading.dimensions) > 0) return *kind;
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &FieldKind::name);
  if (kind != kinds.end()) {
    reading.faults.add(field.where, fmt::format("a {}D flow has no {}; try vorticity or q_criterion",
                                                reading.dimensions, kind->name));
  } else if (!flow.heat && field.text.ends_with("temperature")) {
    if (!reading.sections.contains("heat"))
      reading.faults.add(field.where, "the case has no temperature; add 'heat', or remove it");
  } else {
    reading.faults.add(field.where, "cannot be " + in_quotes(field.text) +
                                        suggest_keyword(field.text, names, "the choices are"));
  }
  return std::nullopt;
}

std::optional<int> read_component(const CaseNode& image, const FieldKind& kind, Reading& reading) {
  const int components = kind.components(reading.dimensions);
  const CaseNode& node = image["component"];
  const std::string& field = kind.name;
  if (components == 0 || node.is_faulty()) return std::nullopt;
  if (components == 1) {
    if (node.exists() && (field != "vorticity" || node.text != "z"))
      reading.faults.add(node.where,
                         fmt::format("{} is a single number in {}D; remove it", field, reading.dimensions));
    return std::nullopt;
  }
  const bool is_tensor = components == 6;
  if (!is_tensor && node.word("magnitude") == "magnitude") return std::nullopt;
  const std::vector<std::string> names = is_tensor
                                             ? std::vector<std::string>{"xx", "yy", "zz", "xy", "yz", "xz"}
                                             : std::vector<std::string>{"x", "y", "z"};
  std::string choices;
  for (int component = 0; component < components; ++component) {
    const std::string& name = names[component];
    if (reading.dimensions == 2 && name.ends_with('z')) continue;
    if (name == node.text) return component;
    choices += (choices.empty() ? "" : ", ") + name;
  }
  if (!is_tensor) choices += ", magnitude";
  if (node.exists()) {
    reading.faults.add(node.where, fmt::format("{} has no component '{}' in {}D; the choices are {}", field,
                                               node.text, reading.dimensions, choices));
  } else {
    reading.faults.add(image.where,
                       fmt::format("{} is a tensor; give its 'component', one of {}", field, choices));
  }
  return std::nullopt;
}

/// Sets the image's plane: the one that its slice names, or else the middle one across z.
void read_image_plane(const CaseNode& node, const Domain& domain, Reading& reading, ImageSeries& image) {
  const CaseNode& slice = node["slice"];
  image.region = read_region(node, domain, reading);
  CellBox& cells = image.region.box;
  Box& cutout = image.cutout.emplace(read_cutout(node, domain));
  if (slice.children.empty()) {
    cutout.min.z = cutout.max.z = (cutout.min.z + cutout.max.z) / 2;
    cells.begin.z = (cells.begin.z + cells.end.z) / 2;
    cells.end.z = cells.begin.z + 1;
  } else if (domain.dimensions == 2 && !slice["z"].exists()) {
    reading.faults.add(slice.where,
                       "a picture of a 2D case shows its whole plane; remove it, or zoom with 'box'");
  } else if (slice.children.size() > 1) {
    reading.faults.add(slice.where, "a picture needs a plane, so give one of x, y and z");
  } else {
    image.normal = slice.children[0].key[0] - 'x';
  }
}

ImageSeries read_image_series(const CaseNode& node, const Domain& domain, const Case& flow,
                              const Span& usual_period, Reading& reading) {
  const std::string colors = node["colors"].word();
  const FieldKind kind = read_field(node["field"], flow, reading).value_or(FieldKind());
  ImageSeries image{.name = node["name"].word(),
                    .field = kind.name,
                    .component = read_component(node, kind, reading),
                    .every = read_period(node, usual_period),
                    .colors = colors == "sequential"  ? ColorMap::sequential
                              : colors == "diverging" ? ColorMap::diverging
                                                      : ColorMap::automatic,
                    .width = int(node["width"].number()),
                    .where = node.where};
  read_image_plane(node, domain, reading, image);
  if (const CaseNode& range = node["range"]; range.valid && !range.children.empty()) {
    const Vec3 ends = range.vector();
    image.range = {ends.x, ends.y};
    if (ends.x >= ends.y)
      reading.faults.add(
          range.where, fmt::format("must rise, as [low, high], but goes from {:g} to {:g}", ends.x, ends.y));
  }
  return image;
}

}  // namespace

void read_output(const CaseNode& section, const Domain& domain, const Case& flow, Reading& reading,
                 OutputSettings& output) {
  output.every = read_period(section);
  output.history_every = read_period(section["history"]);
  output.surfaces = section["surfaces"].number() != 0;
  output.report = section["report"].number() != 0;
  output.region = read_region(section, domain, reading);
  output.cutout = read_cutout(section, domain);
  output.filter = read_filter(section["filter"]);
  std::ranges::copy(scalar_names(flow), std::back_inserter(output.fields));
  if (section["fields"].valid) output.fields.clear();
  for (const CaseNode& field : section["fields"].children) {
    const std::optional<FieldKind> kind = read_field(field, flow, reading);
    if (kind && std::ranges::count(output.fields, kind->name) == 0) output.fields.push_back(kind->name);
  }
  for (const CaseNode& view : section["views"].children) {
    output.views.push_back({view["name"].word(), read_region(view, domain, reading),
                            read_period(view, output.every), read_filter(view["filter"]),
                            read_cutout(view, domain)});
  }
  for (const CaseNode& image : section["images"].children) {
    if (image.valid) output.images.push_back(read_image_series(image, domain, flow, output.every, reading));
  }
}

}  // namespace ostro
