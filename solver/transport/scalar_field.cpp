#include "solver/transport/scalar_field.hpp"

#include "solver/heat/solid_stages.hpp"

namespace ostro {

ScalarField::ScalarField(const DeviceMesh& mesh, ScalarModel model, bool is_first)
    : mesh_(mesh),
      model_(std::move(model)),
      is_first_(is_first),
      values_{{mesh.device(), mesh.host().places}, {mesh.device(), mesh.host().places}},
      gains_(mesh.device(), 2 * mesh.host().faces.size()),
      changes_{{mesh.device(), mesh.host().places}, {mesh.device(), mesh.host().places}},
      states_(mesh.device(), mesh.host().nodes.size()) {
  set_values(
      0, mesh.evaluate([initial = model_.initial, solids = model_.solids](Vec3 position, Filling filling) {
        if (filling == filled_with_fluid) return initial(position);
        return solids.empty() ? 0 : solids[filling].value_or(ScalarModel::Solid{}).initial(position);
      }));
}

double ScalarField::amount_unit() const {
  return model_.capacity * scale_ * mesh_.units().area() * mesh_.units().spacing;
}

// A power of two scales exactly. The sums resolve values a million times smaller, and hold as many times
// larger.
double ScalarField::fitting_scale(std::span<const double> values) const {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(value));
  const Hierarchy& levels = mesh_.levels();
  const double long_time = levels.coarsest().scaling().reference_time();
  for (const MeshFace& face : mesh_.host().faces) {
    if (face.boundary < 0) continue;
    const Expression& value = model_.boundaries[face.boundary].value;
    for (int k = 0; k < (value.uses_time() ? 8 : 1); ++k)
      most = std::max(most, std::abs(value(face.position, 0.013 * k * k * k * long_time)));
  }
  const Domain& domain = levels.coarsest().domain();
  most = std::max(most, long_time * std::abs(model_.source(domain.center_of(domain.cells / 2), long_time)));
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

void ScalarField::prepare(double time, double duration, int steps) {
  const double seconds = duration * mesh_.units().time_step;
  drive_->upload(time + seconds / 2, seconds, steps);
  if (tallies_.size() < steps * slots()) {
    tallies_ = {mesh_.device(), steps * slots()};
    mesh_.device().forget_repeats();
  }
  if (slots() > 0) mesh_.device().zero(tallies_.data(), steps * slots() * sizeof(FixedSum));
}

TransportJob ScalarField::job(const Carrier& carrier, int buffer, int row) const {
  const Units& units = mesh_.units();
  const Vec3 buoyancy = scale_ / units.acceleration() * model_.buoyancy;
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
      .decayed = float(-std::expm1(-model_.decay * carrier.duration * units.time_step)),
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
  const double decaying = float(-std::expm1(-model_.decay * seconds));
  auto next = tallies.begin();
  for (int row = 0; row < steps; ++row) {
    for (const int number : drive_->tallied_boundaries()) {
      const double wet = unit * (next++)->value(), dry = unit * (next++)->value();
      ScalarLedger::Boundary& boundary = ledger_.boundaries[number];
      boundary = {wet / seconds, dry / seconds, boundary.total_into_fluid + wet};
      const double outer = dry + (model_.boundaries[number].rule == FaceRule::conjugate ? 0 : wet);
      (outer > 0 ? ledger_.entered : ledger_.left) += std::abs(outer);
    }
    const double decayed = decaying * ledger_.expected_amount(),
                 generated = unit * duration * drive_->generation(row);
    ledger_.decayed += decayed;
    ledger_.generated += generated;
    ledger_.decay = decayed / seconds;
    ledger_.generation = generated / seconds;
  }
}

ScalarContent ScalarField::content(const TransportJob& job) const {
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
  if (!model_.solids.empty()) add_up(mesh_.solid_volumes(), Over::solid_volumes, {});
  std::vector<FixedSum> sums = totals.to_host();
  mesh_.add_over_ranks(sums);
  const double unit = amount_unit(), rate = unit / (job.carrier.duration * mesh_.units().time_step);
  return {unit * sums[SumContent::amount].value(),  unit * sums[SumContent::magnitude].value(),
          rate * sums[SumContent::storage].value(), rate * sums[SumContent::agitation].value(),
          sums[SumContent::real].value(),           std::max(sums[SumContent::numerical].value(), 0.0)};
}

}  // namespace ostro
