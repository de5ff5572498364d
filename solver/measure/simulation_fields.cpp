// Reading whole fields, and totals over them.
#include <fmt/format.h>

#include <algorithm>

#include "solver/level/engine.hpp"
#include "solver/measure/analysis.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {

int components_of_field(const std::string& name, int dimensions) {
  std::string names;
  for (const FieldKind& kind : field_kinds()) {
    if (kind.components(dimensions) == 0) continue;
    if (kind.name == name) return kind.components(dimensions);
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

/// The points of a region that lie in a box, counted within the region.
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

/// Collective. Its one readout lacks a place for the values.
FieldRecipe recipe_for(Analysis& analysis, const std::string& name, const Domain& domain,
                       const Units& units) {
  const auto plain = [&](const FieldSource& source, const Readout& readout) {
    return FieldRecipe{.source = analysis.with_plates(source), .readouts = {readout}};
  };
  const auto derived = [&](Derived quantity, int components, double unit) {
    FieldRecipe recipe = plain(analysis.flow_source(), {1, components, unit});
    recipe.derived = quantity;
    return recipe;
  };
  const double rate = 1 / units.time_step;
  if (name == "velocity") return plain(analysis.flow_source(), velocity_readout(units));
  if (name == "pressure")
    return plain(analysis.flow_source(), pressure_readout(units, domain, FlowPlane::density));
  if (name == "solid") return plain(analysis.average_source({}), {FlowPlane::walls});
  if (name == "vorticity" && units.dimensions == 2) return derived(Derived::plane_vorticity, 1, rate);
  if (name == "vorticity") return derived(Derived::vorticity, 3, rate);
  if (name == "q_criterion") return derived(Derived::q_criterion, 1, rate * rate);
  if (name == "strain_rate") return derived(Derived::strain_rate, 1, rate);
  if (name == "enstrophy") return derived(Derived::enstrophy, 1, rate * rate);
  if (name == "stream_function") return plain(analysis.stream_function_source(), {1, 1, units.viscosity()});

  using Plane = AveragePlane;
  if (name == "mean_velocity")
    return plain(analysis.average_source({Plane::u, Plane::v, Plane::w}), velocity_readout(units));
  if (name == "mean_pressure")
    return plain(analysis.average_source({Plane::density}),
                 analysis.samples > 0 ? pressure_readout(units, domain, 1) : Readout{});
  return plain(
      analysis.average_source({Plane::uu, Plane::vv, Plane::ww, Plane::uv, Plane::vw, Plane::uw}),
      {1, 6, units.velocity() * units.velocity() / double(std::max<std::int64_t>(1, analysis.samples))});
}

template <class Value>
Readout into(Readout readout, Value* values) {
  readout.value_bytes = sizeof(Value);
  readout.values = values;
  return readout;
}

/// For other libraries. It has a handle of its own on the device, since it may outlive the simulation.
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

FieldSums Simulation::Engine::sums() const {
  Analysis& tools = analysis_of(*this);
  const FieldSource source = tools.flow_source();
  return tools.reader.sums(flow.numerics.derivative_order > 2 ? tools.with_plates(source) : source);
}

template <class Real>
FlowField<Real> Simulation::field(const Region& region) {
  const std::size_t count = count_points(region, flow().domain);
  FlowField<Real> field{region, std::vector<Real>(3 * count), std::vector<Real>(count),
                        std::vector<std::uint8_t>(count)};
  Analysis& analysis = analysis_of(*engine_);
  const Units& units = scaling().units;
  FieldRecipe recipe{
      .source = analysis.flow_source(),
      .readouts = {into(velocity_readout(units), field.velocity.data()),
                   into(pressure_readout(units, flow().domain, FlowPlane::density), field.pressure.data())}};
  if (!flow().bodies.empty()) recipe.readouts.push_back(into({FlowPlane::walls}, field.solid.data()));
  analysis.reader.read(recipe, region);
  return field;
}

template <class Real>
NamedField<Real> Simulation::field(const std::string& name, const Region& region, Filter filter) {
  const int components = components_of_field(name, flow().domain.dimensions);
  NamedField<Real> field{name, region, components,
                         std::vector<Real>(components * count_points(region, flow().domain))};
  Analysis& analysis = analysis_of(*engine_);
  FieldRecipe recipe = recipe_for(analysis, name, flow().domain, scaling().units);
  recipe.readouts[0] = into(recipe.readouts[0], field.values.data());
  recipe.filter = name == "solid" ? Filter::none : filter;
  analysis.reader.read(recipe, region);
  return field;
}

template <class Real>
NamedField<Real> Simulation::gather_field(const std::string& name, const Region& region, Filter filter) {
  Ranks& ranks = engine_->ranks();
  if (ranks.count() == 1) return field<Real>(name, region, filter);
  const std::size_t count = count_points(region, flow().domain);
  const CellBox own = points_within(region, engine_->share());
  const Region part{
      moved_by({times(own.begin, region.stride), times(own.end, region.stride)}, region.box.begin),
      region.stride};
  NamedField<Real> whole = field<Real>(name, part, filter);
  const std::vector<Real> parts = ranks.gather<Real>(whole.values);
  whole.region = region;
  whole.values.assign(ranks.is_first() ? count * whole.components : 0, Real(0));
  const Real* next = parts.data();
  for (int rank = 0; ranks.is_first() && rank < ranks.count(); ++rank) {
    const CellBox points = points_within(region, shares()[rank]);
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
std::shared_ptr<Real> Simulation::device_field(const std::string& name) {
  if (engine_->ranks().count() > 1)
    throw Error(ExitCode::bad_input, "no rank holds a whole field when several share the run");
  const Domain& domain = flow().domain;
  const std::size_t count = components_of_field(name, domain.dimensions) * volume(domain.cells);

  Device& device = *engine_->machine.device;
  const auto owner = std::make_shared<LentMemory>(identify_gpu(device), count * sizeof(Real));
  const auto values = reinterpret_cast<Real*>(owner->bytes.data());

  Analysis& analysis = analysis_of(*engine_);
  FieldRecipe recipe = recipe_for(analysis, name, domain, scaling().units);
  recipe.readouts[0] = into(recipe.readouts[0], values);
  recipe.stays_on_device = true;
  analysis.reader.read(recipe, {{{}, domain.cells}});
  device.wait();
  return {owner, values};
}

template FlowField<float> Simulation::field(const Region&);
template FlowField<double> Simulation::field(const Region&);
template NamedField<float> Simulation::field(const std::string&, const Region&, Filter);
template NamedField<double> Simulation::field(const std::string&, const Region&, Filter);
template NamedField<float> Simulation::gather_field(const std::string&, const Region&, Filter);
template NamedField<double> Simulation::gather_field(const std::string&, const Region&, Filter);
template std::shared_ptr<float> Simulation::device_field(const std::string&);
template std::shared_ptr<double> Simulation::device_field(const std::string&);

}  // namespace ostro
