#include "solver/transport/scalar_drive.hpp"

#include <fmt/format.h>

#include "backend/grid/exact_sum.hpp"

namespace ostro {
namespace {

/// What an amount a second comes to in the mesh's units.
double per_flow(const DeviceMesh& mesh, const ScalarModel& model, double scale) {
  return 1 / (model.capacity * scale * mesh.units().flow_rate());
}

/// Collective. Gives the area or the volume over which a body's power is spread.
double room_for_power(const DeviceMesh& mesh, const FixedSum& sum, std::size_t body) {
  if (sum.value() > 0) return sum.value();
  const Body& own = mesh.levels().flow().bodies[body];
  throw Error(
      ExitCode::bad_input,
      fmt::format("body '{}' has a power, but the grid holds none of it; refine around it, or move it out "
                  "of the bodies that come after it",
                  own.name),
      own.where);
}

FaceRule rule_of(const TransportMesh& mesh, const MeshFace& face, const ScalarModel& model) {
  const bool is_wet = mesh.nodes[face.first].filling == filled_with_fluid;
  if (!is_wet && model.solids.empty()) return FaceRule::closed;
  if (face.boundary < 0) return is_wet ? FaceRule::within_fluid : FaceRule::within_solids;
  if (!is_wet && !model.boundaries[face.boundary].reaches_solids) return FaceRule::closed;
  const FaceRule rule = model.boundaries[face.boundary].rule;
  if (rule == FaceRule::conjugate && face.second != no_node) return rule;
  // A conducting wall with no thickness holds no volume.
  return rule == FaceRule::conjugate || face.first >= mesh.own_nodes ? FaceRule::closed : rule;
}

}  // namespace

ScalarSource ScalarSource::of(const DeviceMesh& mesh, const ScalarModel& model, double scale) {
  const std::optional<Expression::Factors> factors = model.source.factors();
  if (model.source.is_zero() || !factors) return {};
  const double unit = mesh.units().time_step / (model.capacity * scale);
  const std::vector<double> values =
      mesh.evaluate([unit, space = factors->space](Vec3 position, Filling filling) {
        return filling == filled_with_fluid ? unit * space(position) : 0;
      });
  std::vector<float> rates(values.begin(), values.end());
  const TransportMesh& host = mesh.host();
  ExactSum total;
  for (std::uint32_t number = 0; number < host.fluid_nodes; ++number) {
    const MeshNode& node = host.nodes[number];
    rates[node.place] = float(values[node.place] * node.volume / mesh.capacity_of(number));
    total.add(rates[node.place] * mesh.capacity_of(number));
  }
  for (int level = 0; level < mesh.levels().size(); ++level) {
    const double cell_volume = mesh.cell_volume(level);
    for_each_cell(host.boxes[level].owned, [&](Int3 cell) {
      const Place place = host.boxes[level].place_of(cell);
      if (host.roles[place] == PlaceRole::plain_fluid) total.add(cell_volume * rates[place]);
    });
  }
  mesh.ranks().sum(total.words);
  return {{mesh.device(), rates}, total.value(), factors->time};
}

ScalarDrive::ScalarDrive(const DeviceMesh& mesh, const ScalarModel& model, double scale,
                         const ScalarSource& source)
    : mesh_(mesh) {
  if (source.rates.size() > 0) {
    if (source.in_time.uses_time())
      source_signal_ = signals_.add([in_time = source.in_time](double time) { return in_time({}, time); });
    generators_.push_back({source.total, source_signal_});
  }
  drive_faces(model, scale);
  drive_solids(model, scale);
  if (has_moving_bodies(mesh.levels().flow())) drive_moving_walls(model, scale);
}

void ScalarDrive::drive_faces(const ScalarModel& model, double scale) {
  const TransportMesh& mesh = mesh_.host();
  std::vector<FixedSum> areas(model.boundaries.size());
  for (const MeshFace& face : mesh.faces) {
    if (face.boundary >= 0 && model.boundaries[face.boundary].is_total && face.first < mesh.own_nodes)
      areas[face.boundary].add(face.wetted);
  }
  mesh_.add_over_ranks(areas);

  std::vector<BoundaryValue> values;
  std::vector<double> per_flux;
  std::vector<std::uint32_t> slots;
  for (const ScalarModel::Boundary& boundary : model.boundaries) {
    const std::size_t number = values.size();
    values.emplace_back(signals_, VectorExpression{boundary.value}, Waveform{});
    const bool is_spread = boundary.is_total && !mesh_.levels().flow().bodies[number].moves();
    per_flux.push_back(per_flow(mesh_, model, scale) *
                       (is_spread ? 1 / room_for_power(mesh_, areas[number], number) : mesh_.units().area()));
    slots.push_back(2 * tallied_.size());
    if (boundary.rule != FaceRule::closed) tallied_.push_back(int(number));
  }

  std::vector<FaceCondition> conditions(mesh.faces.size());
  std::vector<TallyFaces::Face> wet, dry;
  for (std::uint32_t number = 0; number < mesh.faces.size(); ++number) {
    const MeshFace& face = mesh.faces[number];
    const FaceRule rule = rule_of(mesh, face, model);
    const bool is_wet = number < mesh.fluid_faces;
    conditions[number].rule = rule;
    if (face.boundary < 0 || rule == FaceRule::closed || face.first >= mesh.own_nodes) continue;
    (is_wet ? wet : dry).push_back({number, slots[face.boundary] + (is_wet ? 0 : 1)});
    if (rule == FaceRule::conjugate) continue;
    const double unit = rule == FaceRule::given_flux ? per_flux[face.boundary] * face.wetted : 1 / scale;
    const SignalTerm term = values[face.boundary].term(face.position, {1, 0, 0}, 0, unit);
    conditions[number] = {term.amplitude, term.signal, rule};
  }
  for (auto* faces : {&wet, &dry}) std::ranges::stable_sort(*faces, {}, &TallyFaces::Face::slot);
  conditions_ = {mesh_.device(), conditions};
  wet_faces_ = {mesh_.device(), wet};
  dry_faces_ = {mesh_.device(), dry};
}

void ScalarDrive::drive_moving_walls(const ScalarModel& model, double scale) {
  const std::vector<Body>& bodies = mesh_.levels().flow().bodies;
  std::vector<MovingWall> walls(bodies.size());
  for (std::uint32_t entry = 0; entry < tallied_.size(); ++entry) {
    const std::size_t number = tallied_[entry];
    if (number >= bodies.size() || !bodies[number].moves()) continue;
    const ScalarModel::Boundary& boundary = model.boundaries[number];
    if (boundary.value.uses_position())
      throw Error(
          ExitCode::bad_input,
          fmt::format("body '{}' moves, so its values may use t, but not x, y or z", bodies[number].name),
          bodies[number].where);
    const double unit = boundary.rule == FaceRule::fixed
                            ? 1 / scale
                            : per_flow(mesh_, model, scale) * (boundary.is_total ? 1 : mesh_.units().area());
    const SignalTerm term =
        BoundaryValue(signals_, VectorExpression{boundary.value}, Waveform{}).term({}, {1, 0, 0}, 0, unit);
    walls[number] = {term.amplitude, term.signal, 2 * entry, boundary.rule, boundary.is_total};
  }
  moving_walls_ = {mesh_.device(), walls};
}

void ScalarDrive::drive_solids(const ScalarModel& model, double scale) {
  if (model.solids.empty()) return;
  const TransportMesh& mesh = mesh_.host();
  std::vector<FixedSum> volumes(model.solids.size());
  for (std::uint32_t node = mesh.fluid_nodes; node < mesh.own_nodes; ++node)
    volumes[mesh.nodes[node].filling].add(float(mesh.nodes[node].volume));
  for (const auto& cell : mesh.plain_solids) volumes[cell.body].add(mesh_.cell_volume(cell.level));
  mesh_.add_over_ranks(volumes);

  const double diffusivity = model.diffusivity / mesh_.units().viscosity();
  std::vector<SolidRecord> records(model.solids.size());
  for (std::size_t body = 0; body < records.size(); ++body) {
    const std::optional<ScalarModel::Solid>& solid = model.solids[body];
    if (!solid) continue;
    const double least_capacity = 2 * mesh.dimensions * solid->conductivity * diffusivity;
    records[body] = {solid->conductivity,
                     model.has_steady_solids ? steady_cell_margin * least_capacity : solid->capacity};
    if (solid->power.is_zero()) continue;
    BoundaryValue power(signals_, VectorExpression{solid->power}, Waveform{});
    const SignalTerm term =
        generators_.emplace_back(power.term({}, {1, 0, 0}, 0, per_flow(mesh_, model, scale)));
    records[body].heating = term.amplitude / room_for_power(mesh_, volumes[body], body);
    records[body].signal = term.signal;
  }
  solids_ = {mesh_.device(), records};
}

void ScalarDrive::upload(double first_time, double interval, int steps) {
  const bool varies = signals_.size() > 1;
  if (!varies && !host_rows_.empty()) return;
  host_rows_.resize(first_of(steps - 1) + signals_.size());
  const int samples = std::max(int(std::lround(interval / mesh_.levels().coarsest().units().time_step)), 1);
  // The times count in whole steps from 0, so that their rounding does not depend on where a batch begins.
  const double first = std::round(first_time / interval);
  std::vector<double> sampled(signals_.size());
  for (int row = 0; row < (varies ? steps : 1); ++row) {
    const std::span means = std::span(host_rows_).subspan(first_of(row), sampled.size());
    std::ranges::fill(means, 0);
    for (int sample = 0; sample < samples; ++sample) {
      signals_.evaluate((first + row + (sample + 0.5) / samples) * interval, sampled);
      for (std::size_t k = 0; k < means.size(); ++k) means[k] += (sampled[k] - means[k]) / (sample + 1);
    }
  }
  if (rows_.size() < host_rows_.size()) {
    rows_ = {mesh_.device(), host_rows_.size()};
    mesh_.device().forget_repeats();
  }
  rows_.upload(host_rows_);
}

void ScalarDrive::describe(int row, ScalarStep& step) const {
  step.conditions = conditions_.data();
  step.solids = solids_.data();
  step.moving_walls = moving_walls_.data();
  step.signals = rows_.data() + first_of(row);
}

double ScalarDrive::generation(int row) const {
  double sum = 0;
  for (const SignalTerm& term : generators_) sum += term.amplitude * host_rows_[first_of(row) + term.signal];
  return sum;
}

}  // namespace ostro
