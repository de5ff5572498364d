#include "solver/measure/field_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "setup/levels/spacings.hpp"
#include "setup/viscosity.hpp"
#include "solver/level_places.hpp"
#include "solver/measure/scalar_meter.hpp"

namespace ostro {
namespace {

/// The walls, and the fluid's viscosity in SI units.
FieldSource viscosity_source(FlowReader& reader, FieldSource walls) {
  return {[&reader, read_walls = std::move(walls.read)](const Patch& to, const CellBox& cells) {
            read_walls(to, cells);
            const Level& level = reader.level();
            GridKernels& kernels = *reader.grid().kernels;
            if (!level.flow().viscosity_field)
              return kernels.for_each(cells, FillPlane{to.from_plane(1), level.flow().viscosity});
            std::vector<double> values;
            for_each_cell(cells, [&](Int3 cell) {
              values.push_back(
                  level.vacant()[cell] ? 0 : viscosity_at(level.flow(), level.domain().center_of(cell)));
            });
            const DeviceArray<double> uploaded(level.device(), values);
            kernels.for_each(cells, CopyPlanes{{uploaded.data(), cells}, to.from_plane(1)});
            level.device().wait();
          },
          2};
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

/// The whole domain, in cells of its spacing over 2^halvings.
Domain halved_domain(const Domain& domain, int halvings) {
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (halvings < 0 || std::ldexp(domain.cells[axis], halvings) > 0x1p30)
      throw Error(ExitCode::bad_input, fmt::format("the spacing cannot be halved {} times", halvings));
  }
  return halved(domain, halvings);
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

FieldMeter::FieldMeter(FlowReaders& readers, const std::deque<TimeAverages>& averages, ScalarMeter* scalars)
    : readers_(readers), averages_(averages), scalars_(scalars), stream_function_(readers) {
  if (!readers.front().has_motion()) return;
  std::vector<std::uint8_t> shows;
  for (const Body& body : coarsest().flow().bodies) shows.push_back(has_own_temperature(body) ? 1 : 0);
  shows_temperature_ = {coarsest().device(), shows};
}

FieldKind FieldMeter::kind_named(const std::string& name) const {
  return field_kind_named(name, whole_case(coarsest().flow()));
}

FieldRecipe FieldMeter::recipe_for(int level, const FieldKind& kind, Filter filter) {
  FlowReader& reader = readers_[level];
  const TimeAverages& averages = averages_[level];
  const Domain& domain = reader.level().domain();
  const Units& units = reader.level().units();
  // A time average has a value wherever there has been fluid, though a body may be there now.
  const auto with_bodies = [&](FieldSource source) {
    if (kind.is_time_average) return source;
    const bool is_of_heat = kind.is_temperature() || kind.origin == FieldOrigin::temperature_mask;
    return reader.with_moving_bodies(
        std::move(source), kind.origin == FieldOrigin::velocity ? Covering::body_velocity : Covering::solid,
        is_of_heat ? shows_temperature_.data() : nullptr);
  };
  const auto recipe = [&](const FieldSource& source, const Readout& readout,
                          Derived formula = Derived::none) {
    return FieldRecipe{.source = with_bodies(reader.with_plates(source)),
                       .derived = formula,
                       .filter = kind.origin == FieldOrigin::walls ? Filter::none : filter,
                       .readouts = {readout}};
  };
  const auto of_scalar = [&](FieldRecipe plain) {
    plain.source = with_bodies(std::move(plain.source));
    if (kind.scalar >= 0) plain.filter = filter;
    return plain;
  };
  const Numerics& numerics = reader.level().flow().numerics;
  using Plane = AveragePlane;
  switch (kind.origin) {
    case FieldOrigin::walls:
      return recipe(averages.walls(), {FlowPlane::walls});  // This source reads no populations.
    case FieldOrigin::velocity:
      return recipe(reader.flow(), velocity_readout(units));
    case FieldOrigin::pressure:
      return recipe(reader.flow(), pressure_readout(units, domain, FlowPlane::density));
    case FieldOrigin::stream_function:
      return recipe(stream_function_.source(level), {1, 1, units.viscosity()});
    case FieldOrigin::mean_velocity:
      return recipe(averages.source({Plane::u, Plane::v, Plane::w}), velocity_readout(units));
    case FieldOrigin::mean_pressure:
      return recipe(averages.source({Plane::density}),
                    averages.samples() > 0 ? pressure_readout(units, domain, 1) : Readout{});
    case FieldOrigin::velocity_covariance:
      return recipe(
          averages.source({Plane::uu, Plane::vv, Plane::ww, Plane::uv, Plane::vw, Plane::uw}),
          {1, 6,
           units.velocity() * units.velocity() / double(std::max<std::int64_t>(1, averages.samples()))});
    case FieldOrigin::viscosity:
      return recipe(viscosity_source(reader, averages.walls()), {});
    case FieldOrigin::eddy_viscosity:
      return recipe(reader.flow(), {1, 1, std::pow(numerics.smagorinsky.value_or(0), 2) * units.viscosity()},
                    numerics.is_vreman ? Derived::vreman_rate : Derived::strain_rate);
    case FieldOrigin::scalar:
      return of_scalar(scalars_->present_field(level, kind.scalar));
    case FieldOrigin::mean_scalar:
      return of_scalar(scalars_->mean_field(level, kind.scalar));
    case FieldOrigin::temperature_mask:
      return of_scalar(scalars_->temperature_mask(level));
    case FieldOrigin::velocity_gradient:
      break;
  }
  double unit = 1;
  for (int power = 0; power < kind.rate_power; ++power) unit *= 1 / units.time_step;
  return recipe(reader.flow(), {1, kind.components(domain.dimensions), unit},
                domain.dimensions == 2 ? kind.formula_2d : kind.formula_3d);
}

Composite FieldMeter::composite_of(const FieldKind& kind, const Region& region, Filter filter, int halvings) {
  return read_composite(
      readers_, [&](int level) { return recipe_for(level, kind, filter); }, region, halvings);
}

template <class Real>
FlowField<Real> FieldMeter::read_flow(const Region& region) {
  const Level& level = coarsest();
  const std::size_t count = count_points(region, level.domain());
  if (is_refined()) {
    const Composite pressure = composite_of(kind_named("pressure"), region, Filter::none, 0);
    std::vector<std::uint8_t> solid(count);
    for (std::size_t point = 0; point < count; ++point) solid[point] = pressure.is_solid(point) ? 1 : 0;
    return {region, read<Real>("velocity", region, Filter::none).values, pressure.fluid_means<Real>(),
            std::move(solid)};
  }
  FlowField<Real> field{region, std::vector<Real>(3 * count), std::vector<Real>(count),
                        std::vector<std::uint8_t>(count)};
  const Units& units = level.units();
  FlowReader& reader = readers_.front();
  const Readout velocity = into(velocity_readout(units), field.velocity.data());
  FieldRecipe recipe{
      .source = reader.with_moving_bodies(reader.flow()),
      .readouts = {into(pressure_readout(units, level.domain(), FlowPlane::density), field.pressure.data())}};
  if (!level.flow().bodies.empty()) recipe.readouts.push_back(into({FlowPlane::walls}, field.solid.data()));
  if (reader.has_motion()) {
    reader.pieces().read(
        {.source = reader.with_moving_bodies(reader.flow(), Covering::body_velocity), .readouts = {velocity}},
        region);
  } else {
    recipe.readouts.push_back(velocity);
  }
  reader.pieces().read(recipe, region);
  return field;
}

template <class Real>
NamedField<Real> FieldMeter::read_level(int level, const std::string& name, const Region& region,
                                        Filter filter) {
  const Domain& domain = readers_[level].level().domain();
  const FieldKind kind = kind_named(name);
  const int components = kind.components(domain.dimensions);
  NamedField<Real> field{name, region, components,
                         std::vector<Real>(components * count_points(region, domain))};
  FieldRecipe recipe = recipe_for(level, kind, filter);
  recipe.readouts[0] = into(recipe.readouts[0], field.values.data());
  readers_[level].pieces().read(recipe, region);
  if (kind.origin != FieldOrigin::walls || !is_refined()) return field;

  // The device takes all vacant cells for solid ones.
  const CellMask& solid = readers_[level].level().geometry().solid;
  auto value = field.values.begin();
  for_each_cell({{}, region.extents()}, [&](Int3 point) {
    const Int3 cell = region.box.begin + times(point, region.stride);
    if (*value != 0 && solid.holds(cell)) *value = solid[cell] || readers_[level].covers(cell) ? 1 : 0;
    ++value;
  });
  return field;
}

template <class Real>
NamedField<Real> FieldMeter::read(const std::string& name, const Region& region, Filter filter,
                                  int halvings) {
  if (!is_refined() && halvings == 0) return read_level<Real>(0, name, region, filter);
  const FieldKind kind = kind_named(name);
  const std::size_t count = count_points(region, halved_domain(coarsest().domain(), halvings));
  const Composite composite = composite_of(kind, region, filter, halvings);
  NamedField<Real> field{name, region, composite.components, composite.fluid_means<Real>()};
  for (std::size_t point = 0; kind.origin == FieldOrigin::walls && point < count; ++point)
    field.values[point] = composite.is_solid(point) ? 1 : 0;
  return field;
}

template <class Real>
NamedField<Real> FieldMeter::gather(const std::string& name, const Region& region, Filter filter,
                                    int halvings) {
  Ranks& ranks = coarsest().ranks();
  if (ranks.count() == 1) return read<Real>(name, region, filter, halvings);
  const std::size_t count = count_points(region, halved_domain(coarsest().domain(), halvings));
  if (is_refined() || halvings > 0) {
    NamedField<Real> whole = read<Real>(name, ranks.is_first() ? region : Region{}, filter, halvings);
    whole.region = region;
    return whole;
  }
  const CellBox own = points_within(region, coarsest().share());
  const Region part{
      moved_by({times(own.begin, region.stride), times(own.end, region.stride)}, region.box.begin),
      region.stride};
  NamedField<Real> whole = read<Real>(name, part, filter);
  const std::vector<Real> parts = ranks.gather<Real>(whole.values);
  whole.region = region;
  whole.values.assign(ranks.is_first() ? count * whole.components : 0, Real(0));
  const Real* next = parts.data();
  for (int rank = 0; ranks.is_first() && rank < ranks.count(); ++rank) {
    const CellBox points = points_within(region, coarsest().shares()[rank]);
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
  if (coarsest().ranks().count() > 1)
    throw Error(ExitCode::bad_input, "no rank holds a whole field when several share the run");
  const Domain& domain = coarsest().domain();
  const FieldKind kind = kind_named(name);
  const std::size_t count = kind.components(domain.dimensions) * volume(domain.cells);

  Device& device = coarsest().device();
  const auto owner = std::make_shared<LentMemory>(identify_gpu(device), count * sizeof(Real));
  const auto values = reinterpret_cast<Real*>(owner->bytes.data());

  if (is_refined()) {
    const NamedField<Real> composite = read<Real>(name, {{{}, domain.cells}}, Filter::none);
    device.upload(values, composite.values.data(), count * sizeof(Real));
    device.wait();
    return {owner, values};
  }
  FieldRecipe recipe = recipe_for(0, kind);
  recipe.readouts[0] = into(recipe.readouts[0], values);
  recipe.stays_on_device = true;
  readers_.front().pieces().read(recipe, {{{}, domain.cells}});
  device.wait();
  return {owner, values};
}

template FlowField<float> FieldMeter::read_flow(const Region&);
template FlowField<double> FieldMeter::read_flow(const Region&);
template NamedField<float> FieldMeter::read(const std::string&, const Region&, Filter, int);
template NamedField<double> FieldMeter::read(const std::string&, const Region&, Filter, int);
template NamedField<float> FieldMeter::gather(const std::string&, const Region&, Filter, int);
template NamedField<double> FieldMeter::gather(const std::string&, const Region&, Filter, int);
template NamedField<float> FieldMeter::read_level(int, const std::string&, const Region&, Filter);
template NamedField<double> FieldMeter::read_level(int, const std::string&, const Region&, Filter);
template std::shared_ptr<float> FieldMeter::read_on_device(const std::string&);
template std::shared_ptr<double> FieldMeter::read_on_device(const std::string&);

}  // namespace ostro
