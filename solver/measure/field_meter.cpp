#include "solver/measure/field_meter.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ostro {
namespace {

FieldKind field_kind_named(const std::string& name, int dimensions) {
  std::string names;
  for (const FieldKind& kind : field_kinds()) {
    if (kind.components(dimensions) == 0) continue;
    if (kind.name == name) return kind;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", kind.name);
  }
  throw Error(ExitCode::bad_input,
              fmt::format("a {}D case has no field '{}'; it has {}", dimensions, name, names));
}

std::size_t count_points(const Region& region, const Domain& domain) {
  if (region.stride.x < 1 || region.stride.y < 1 || region.stride.z < 1)
    throw Error(ExitCode::bad_input, "the stride of a region must be at least 1");
  if (holds_no_cell(region.box)) return 0;
  const CellBox all{{}, domain.cells};
  const Int3 last = region.box.begin + times(region.extents() - Int3{1, 1, 1}, region.stride);
  if (!all.contains(region.box.begin) || !all.contains(last))
    throw Error(ExitCode::bad_input, "a region to be read reaches outside the domain");
  return volume(region.extents());
}

/// Gives the points of a region that lie in a box, counted within the region.
CellBox points_within(const Region& region, const CellBox& box) {
  const CellBox cells = moved_by(common_cells(region.box, box), -region.box.begin);
  if (holds_no_cell(cells)) return {};
  return {Region{{{}, cells.begin}, region.stride}.extents(),
          Region{{{}, cells.end}, region.stride}.extents()};
}

Readout velocity_readout(const Units& units) { return {FlowPlane::velocity, 3, units.velocity()}; }
Readout pressure_readout(const Units& units, const Domain& domain, int plane) {
  return {.first_plane = plane,
          .scale = units.stress() / 3,
          .offset = units.pressure_of(0, domain.center_of({})),
          .offset_gradient = units.density * units.spacing * units.gravity};
}

template <class Value>
Readout into(Readout readout, Value* values) {
  readout.value_bytes = sizeof(Value);
  readout.values = values;
  return readout;
}

/// This memory is lent to other libraries. It has a handle of its own on the device, since it may outlive the
/// simulation.
struct LentMemory {
  std::unique_ptr<Device> device;
  DeviceArray<std::byte> bytes;

  LentMemory(const std::optional<GpuIdentity>& gpu, std::size_t size)
      : device(gpu ? open_gpu(gpu->number) : open_cpu(1)), bytes(*device, size) {
    device->wait();
  }
  ~LentMemory() {
    try {
      device->wait_for_all();
    } catch (const Error&) {  // The device has failed or is shut down, so nothing uses the memory.
    }
  }
};

}  // namespace

FieldRecipe FieldMeter::recipe_for(const FieldKind& kind) {
  const Domain& domain = level_.domain();
  const Units& units = level_.units();
  const auto recipe = [&](const FieldSource& source, const Readout& readout,
                          Derived formula = Derived::none) {
    return FieldRecipe{.source = reader_.with_plates(source), .derived = formula, .readouts = {readout}};
  };
  using Plane = AveragePlane;
  switch (kind.origin) {
    case FieldOrigin::walls:
      return recipe(averages_.source({}), {FlowPlane::walls});  // This source reads no populations.
    case FieldOrigin::velocity:
      return recipe(reader_.flow(), velocity_readout(units));
    case FieldOrigin::pressure:
      return recipe(reader_.flow(), pressure_readout(units, domain, FlowPlane::density));
    case FieldOrigin::stream_function:
      return recipe(stream_function_.source(), {1, 1, units.viscosity()});
    case FieldOrigin::mean_velocity:
      return recipe(averages_.source({Plane::u, Plane::v, Plane::w}), velocity_readout(units));
    case FieldOrigin::mean_pressure:
      return recipe(averages_.source({Plane::density}),
                    averages_.samples() > 0 ? pressure_readout(units, domain, 1) : Readout{});
    case FieldOrigin::velocity_covariance:
      return recipe(
          averages_.source({Plane::uu, Plane::vv, Plane::ww, Plane::uv, Plane::vw, Plane::uw}),
          {1, 6,
           units.velocity() * units.velocity() / double(std::max<std::int64_t>(1, averages_.samples()))});
    case FieldOrigin::velocity_gradient:
      break;
  }
  double unit = 1;
  for (int power = 0; power < kind.rate_power; ++power) unit *= 1 / units.time_step;
  return recipe(reader_.flow(), {1, kind.components(domain.dimensions), unit},
                domain.dimensions == 2 ? kind.formula_2d : kind.formula_3d);
}

template <class Real>
FlowField<Real> FieldMeter::read_flow(const Region& region) {
  const std::size_t count = count_points(region, level_.domain());
  FlowField<Real> field{region, std::vector<Real>(3 * count), std::vector<Real>(count),
                        std::vector<std::uint8_t>(count)};
  const Units& units = level_.units();
  FieldRecipe recipe{.source = reader_.flow(),
                     .readouts = {into(velocity_readout(units), field.velocity.data()),
                                  into(pressure_readout(units, level_.domain(), FlowPlane::density),
                                       field.pressure.data())}};
  if (!level_.flow().bodies.empty()) recipe.readouts.push_back(into({FlowPlane::walls}, field.solid.data()));
  reader_.pieces().read(recipe, region);
  return field;
}

template <class Real>
NamedField<Real> FieldMeter::read(const std::string& name, const Region& region, Filter filter) {
  const FieldKind kind = field_kind_named(name, level_.domain().dimensions);
  const int components = kind.components(level_.domain().dimensions);
  NamedField<Real> field{name, region, components,
                         std::vector<Real>(components * count_points(region, level_.domain()))};
  FieldRecipe recipe = recipe_for(kind);
  recipe.readouts[0] = into(recipe.readouts[0], field.values.data());
  recipe.filter = kind.origin == FieldOrigin::walls ? Filter::none : filter;
  reader_.pieces().read(recipe, region);
  return field;
}

template <class Real>
NamedField<Real> FieldMeter::gather(const std::string& name, const Region& region, Filter filter) {
  Ranks& ranks = level_.ranks();
  if (ranks.count() == 1) return read<Real>(name, region, filter);
  const std::size_t count = count_points(region, level_.domain());
  const CellBox own = points_within(region, level_.share());
  const Region part{
      moved_by({times(own.begin, region.stride), times(own.end, region.stride)}, region.box.begin),
      region.stride};
  NamedField<Real> whole = read<Real>(name, part, filter);
  const std::vector<Real> parts = ranks.gather<Real>(whole.values);
  whole.region = region;
  whole.values.assign(ranks.is_first() ? count * whole.components : 0, Real(0));
  const Real* next = parts.data();
  for (int rank = 0; ranks.is_first() && rank < ranks.count(); ++rank) {
    const CellBox points = points_within(region, level_.shares()[rank]);
    if (holds_no_cell(points)) continue;
    const int length = points.extents().x * whole.components;
    for_each_cell({points.begin, {points.begin.x + 1, points.end.y, points.end.z}}, [&](Int3 row) {
      std::copy_n(next, length, &whole.values[number_in(region.extents(), row) * whole.components]);
      next += length;
    });
  }
  return whole;
}

template <class Real>
std::shared_ptr<Real> FieldMeter::read_on_device(const std::string& name) {
  if (level_.ranks().count() > 1)
    throw Error(ExitCode::bad_input, "no rank holds a whole field when several share the run");
  const Domain& domain = level_.domain();
  const FieldKind kind = field_kind_named(name, domain.dimensions);
  const std::size_t count = kind.components(domain.dimensions) * volume(domain.cells);

  Device& device = level_.device();
  const auto owner = std::make_shared<LentMemory>(identify_gpu(device), count * sizeof(Real));
  const auto values = reinterpret_cast<Real*>(owner->bytes.data());

  FieldRecipe recipe = recipe_for(kind);
  recipe.readouts[0] = into(recipe.readouts[0], values);
  recipe.stays_on_device = true;
  reader_.pieces().read(recipe, {{{}, domain.cells}});
  device.wait();
  return {owner, values};
}

template FlowField<float> FieldMeter::read_flow(const Region&);
template FlowField<double> FieldMeter::read_flow(const Region&);
template NamedField<float> FieldMeter::read(const std::string&, const Region&, Filter);
template NamedField<double> FieldMeter::read(const std::string&, const Region&, Filter);
template NamedField<float> FieldMeter::gather(const std::string&, const Region&, Filter);
template NamedField<double> FieldMeter::gather(const std::string&, const Region&, Filter);
template std::shared_ptr<float> FieldMeter::read_on_device(const std::string&);
template std::shared_ptr<double> FieldMeter::read_on_device(const std::string&);

}  // namespace ostro
