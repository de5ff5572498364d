#include "solver/transport/scalar_field.hpp"

#include "setup/estimate/prescribed.hpp"
#include "solver/heat/solid_stages.hpp"

namespace ostro {
namespace {

/// These two are the shares of ScalarStep, for the decay rate times the step.
float decayed_share(double decay) { return float(-std::expm1(-decay)); }
float surviving_share(double decay) { return decay > 0 ? float(-std::expm1(-decay) / decay) : 1; }

double greatest_magnitude(std::span<const double> values) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(value));
  return most;
}

/// The greatest magnitude that a formula takes at any time. One that grows for ever is followed for five
/// reference times, or for twice as long as it takes to begin.
class PeakMagnitude {
 public:
  PeakMagnitude(const Expression& value, double reference_time)
      : value_(value), horizon_(5 * reference_time) {
    if (const std::optional<Expression::Factors> factors = value.factors()) {
      value_ = factors->space;
      factor_ = over_time(factors->time, {});
    }
  }

  [[nodiscard]] double at(Vec3 position) const { return factor_ * over_time(value_, position); }

 private:
  [[nodiscard]] double over_time(const Expression& value, Vec3 position) const {
    if (!value.uses_time()) return std::abs(value(position));
    double ever = 0, early = 0, doubled = 0, doubled_at = 0, end = 0, horizon = horizon_;
    scan_times([&](double time) {
      if (ever == 0) horizon = std::max(horizon, 2 * time);
      ever = std::max(ever, std::abs(value(position, time)));
      if (ever > 2 * doubled) doubled = ever, doubled_at = time;
      if (time <= horizon) early = ever;
      end = time;
      return true;
    });
    return doubled_at > end / 4 ? early : ever;
  }

  Expression value_;
  double horizon_, factor_ = 1;
};

}  // namespace

ScalarField::ScalarField(const DeviceMesh& mesh, const MovingWalls* walls, ScalarModel model, bool is_first)
    : mesh_(mesh),
      walls_(walls),
      model_(std::move(model)),
      is_first_(is_first),
      values_{{mesh.device(), mesh.host().places}, {mesh.device(), mesh.host().places}},
      gains_(mesh.device(), 2 * mesh.host().faces.size()),
      changes_{{mesh.device(), mesh.host().places}, {mesh.device(), mesh.host().places}},
      states_(mesh.device(), mesh.host().nodes.size()) {
  set_values(0, model_.release > 0 ? std::vector<double>(mesh.host().places) : initial_values());
}

std::vector<double> ScalarField::initial_values() const {
  return mesh_.evaluate([initial = model_.initial, solids = model_.solids](Vec3 position, Filling filling) {
    if (filling == filled_with_fluid) return initial(position);
    return solids.empty() ? 0 : solids[filling].value_or(ScalarModel::Solid{}).initial(position);
  });
}

double ScalarField::amount_unit() const {
  return model_.capacity * scale_ * mesh_.units().area() * mesh_.units().spacing;
}

// A power of two scales exactly. The sums resolve values a million times smaller, and hold as many times
// larger.
double ScalarField::fitting_scale(std::span<const double> values) const {
  const double long_time = mesh_.levels().coarsest().scaling().reference_time();
  std::vector<PeakMagnitude> given;
  given.reserve(model_.boundaries.size());
  for (const ScalarModel::Boundary& boundary : model_.boundaries)
    given.emplace_back(boundary.value, long_time);
  double most = greatest_magnitude(values);
  if (model_.release > 0) most = std::max(most, greatest_magnitude(initial_values()));
  const std::vector<Body>& bodies = mesh_.levels().flow().bodies;
  for (std::size_t body = 0; body < bodies.size(); ++body) {
    if (bodies[body].moves()) most = std::max(most, given[body].at({}));
  }
  for (const MeshFace& face : std::span(mesh_.host().faces).first(mesh_.host().fluid_faces)) {
    if (face.boundary >= 0) most = std::max(most, given[face.boundary].at(face.position));
  }
  if (!model_.source.is_zero()) {
    const auto rate = [source = PeakMagnitude(model_.source, long_time)](Vec3 position, Filling filling) {
      return filling == filled_with_fluid ? source.at(position) : 0;
    };
    most = std::max(most, long_time * greatest_magnitude(mesh_.evaluate(rate)));
  }
  most = std::ranges::max(mesh_.ranks().each(most));
  return most > 0 ? std::ldexp(1.0, std::ilogb(most)) : 1;
}

void ScalarField::replace_model(ScalarModel model) {
  auto drive = std::make_unique<ScalarDrive>(mesh_, model, scale_, source_);
  mesh_.device().wait();
  drive_ = std::move(drive);
  model_ = std::move(model);
  mesh_.device().forget_repeats();
}

void ScalarField::set_scale(double scale) {
  if (std::exchange(scale_, scale) == scale) return;
  source_ = ScalarSource::of(mesh_, model_, scale);
  replace_model(model_);
}

void ScalarField::set_values(int buffer, std::vector<double> values) {
  const TransportMesh& mesh = mesh_.host();
  set_scale(model_.scale ? *model_.scale : fitting_scale(values));
  for (std::size_t place = 0; place < values.size(); ++place) {
    const double stored = (values[place] - model_.offset) / scale_;
    values[place] = mesh.roles[place] == PlaceRole::none ? 0 : std::rint(stored * 0x1p64) * 0x1p-64;
  }
  values_[buffer].upload(values);
  mesh_.device().zero(changes_[buffer].data(), changes_[buffer].bytes());
  mesh_.fill_halos(state(buffer));
}

void ScalarField::open_books(const Carrier& carrier, int buffer) {
  ledger_ = {.boundaries = std::vector<ScalarLedger::Boundary>(model_.boundaries.size())};
  ledger_.initial_amount = content(job(carrier, buffer, 0)).amount;
}

void ScalarField::release(const Carrier& carrier, int buffer) {
  const double before = content(job(carrier, buffer, 0)).amount;
  const std::vector<double> added = initial_values();
  std::vector<double> values = values_[buffer].to_host();
  for (std::size_t place = 0; place < values.size(); ++place)
    values[place] += std::rint(added[place] / scale_ * 0x1p64) * 0x1p-64;
  values_[buffer].upload(values);
  mesh_.fill_halos(state(buffer));
  ledger_.generated += content(job(carrier, buffer, 0)).amount - before;
}

void ScalarField::prepare(double time, double duration, int steps) {
  const double seconds = duration * mesh_.units().time_step;
  drive_->upload(time, seconds, steps);
  if (tallies_.size() < steps * slots()) {
    tallies_ = {mesh_.device(), steps * slots()};
    mesh_.device().forget_repeats();
  }
  if (slots() > 0) mesh_.device().zero(tallies_.data(), steps * slots() * sizeof(FixedSum));
}

TransportJob ScalarField::job(const Carrier& carrier, int buffer, int row) const {
  const Units& units = mesh_.units();
  const Vec3 buoyancy = scale_ / units.acceleration() * model_.buoyancy;
  const double decay = model_.decay * carrier.duration * units.time_step;
  ScalarStep step{
      .values = values_[buffer].data(),
      .next_values = values_[1 - buffer].data(),
      .changes = changes_[buffer].data(),
      .next_changes = changes_[1 - buffer].data(),
      .states = states_.data(),
      .gains = gains_.data(),
      .offset = model_.offset / scale_,
      .diffusivity = model_.diffusivity / units.viscosity(),
      .solid_capacity = model_.has_steady_solids ? carrier.duration : 1,
      .eddy_share = float(model_.eddy_share),
      .decayed = decayed_share(decay),
      .surviving = surviving_share(decay),
      .kader_offset = kader_offset(mesh_.levels().flow().viscosity / (model_.diffusivity + 1e-100)),
      .buoyancy = {float(buoyancy.x), float(buoyancy.y), float(buoyancy.z)},
      .is_first = is_first_};
  drive_->describe(row, step);
  return {mesh_.tables(), carrier, step};
}

void ScalarField::find_states(const TransportJob& job) const {
  mesh_.kernels().for_each(model_.solids.empty() ? job.mesh.fluid_nodes : job.mesh.own_nodes, FindState{job});
  mesh_.share_states(states_.data());
}

void ScalarField::step(const TransportJob& job, int row) const {
  TransportKernels& kernels = mesh_.kernels();
  const TransportMesh& mesh = mesh_.host();
  find_states(job);
  kernels.for_each(model_.solids.empty() ? mesh.fluid_faces : mesh.faces.size(), PassFace{job});
  tally(job, true, row, 1);
  for (const PlainCells& cells : mesh_.plain_cells()) kernels.step(cells, job);
  kernels.for_each(mesh.fluid_nodes, StepFluidNode{job});
  if (source_.rates.size() > 0)
    kernels.for_each(mesh.places, AddSource{job, source_.rates.data(), drive_->source_signal()});
  if (walls_ != nullptr)
    walls_->step(job, {{},
                       nullptr,
                       tallies_.data() + row * slots(),
                       source_.rates.data(),
                       drive_->source_signal(),
                       std::uint32_t(slots() - 1)});
  if (!model_.solids.empty()) step_solids(job, row);
}

// What passes between the fluid and the solids stays as the first stage has it.
void ScalarField::step_solids(TransportJob job, int row) const {
  TransportKernels& kernels = mesh_.kernels();
  const TransportMesh& mesh = mesh_.host();
  for (const SolidStage& stage : solid_stages(mesh_, model_, job.carrier.duration)) {
    if (stage.back != 0) {
      job.scalar.next_values = const_cast<double*>(std::exchange(job.scalar.values, job.scalar.next_values));
      mesh_.fill_halos({{entries_of(job.scalar.values)}});
      kernels.for_each(mesh.own_nodes - mesh.fluid_nodes, FindState{job, mesh.fluid_nodes});
      mesh_.share_states(states_.data());
      kernels.for_each(mesh.faces.size() - mesh.fluid_faces, PassFace{job, mesh.fluid_faces});
    }
    tally(job, false, row, stage.weight);
    kernels.for_each(mesh_.solid_volumes(), StepSolid{job, mesh_.solids(), stage.back, stage.share});
  }
}

void ScalarField::tally(const TransportJob& job, bool are_wet, int row, double weight) const {
  const DeviceArray<TallyFaces::Face>& faces = drive_->tallied_faces(are_wet);
  mesh_.kernels().add_up(faces.size(), TallyFaces{job, faces.data(), weight},
                         tallies_.data() + row * slots());
}

// The books never look at the field, so the balance between them checks the step.
void ScalarField::keep_books(double duration, int steps) {
  std::vector<FixedSum> tallies(steps * slots());
  tallies_.download(tallies);
  mesh_.add_over_ranks(tallies);
  const double unit = amount_unit(), seconds = duration * mesh_.units().time_step;
  const double decaying = decayed_share(model_.decay * seconds),
               lost = 1.0 - surviving_share(model_.decay * seconds);
  auto next = tallies.begin();
  for (int row = 0; row < steps; ++row) {
    for (const int number : drive_->tallied_boundaries()) {
      const double wet = unit * (next++)->value(), dry = unit * (next++)->value();
      ScalarLedger::Boundary& boundary = ledger_.boundaries[number];
      boundary = {wet / seconds, dry / seconds, boundary.total_into_fluid + wet};
      const double outer = dry + (model_.boundaries[number].rule == FaceRule::conjugate ? 0 : wet);
      (outer > 0 ? ledger_.entered : ledger_.left) += std::abs(outer);
    }
    double generated = unit * duration * drive_->generation(row);
    if (walls_ != nullptr) generated += unit * (next++)->value();
    const double decayed = decaying * ledger_.expected_amount() + lost * generated;
    ledger_.decayed += decayed;
    ledger_.generated += generated;
    ledger_.decay = decayed / seconds;
    ledger_.generation = generated / seconds;
  }
}

ScalarContent ScalarField::content(const TransportJob& job, Within within) const {
  using Over = SumContent::Over;
  const DeviceArray<FixedSum> totals(mesh_.device(), SumContent::sums);
  const auto add_up = [&](std::size_t count, Over over, const PaddedBox& box) {
    mesh_.kernels().add_up(count, SumContent{job, over, box, mesh_.solids()}, totals.data());
  };
  for (const PaddedBox& box : mesh_.host().boxes) {
    if (!holds_no_cell(box.owned))
      add_up(box.place_of(box.owned.end - Int3{1, 1, 1}) + 1 - box.first, Over::places_of_box, box);
  }
  add_up(job.mesh.fluid_nodes, Over::fluid_nodes, {});
  if (!model_.solids.empty() && within == Within::fluid_and_solids)
    add_up(mesh_.solid_volumes(), Over::solid_volumes, {});
  std::vector<FixedSum> sums = totals.to_host();
  mesh_.add_over_ranks(sums);
  return {amount_unit() * sums[SumContent::amount].value(),
          amount_unit() * sums[SumContent::magnitude].value(), sums[SumContent::real].value(),
          std::max(sums[SumContent::numerical].value(), 0.0), sums[SumContent::displaced].value()};
}

}  // namespace ostro
