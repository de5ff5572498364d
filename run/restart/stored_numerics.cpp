#include "run/restart/stored_numerics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "io/case/document.hpp"
#include "io/case/picked_job.hpp"
#include "run/restart/resume.hpp"
#include "setup/capabilities.hpp"
#include "setup/picks/inlet_turbulence.hpp"
#include "setup/picks/magic.hpp"
#include "setup/picks/picks.hpp"
#include "setup/picks/wall_models.hpp"

namespace ostro {
namespace {

using StoredPhysics = std::map<std::string, std::string>;

constexpr const char* stored_reason = "the run so far was computed with it";

std::string stored_text(const StoredPhysics& physics, const std::string& key) {
  const auto found = physics.find(key);
  return found == physics.end() ? "" : found->second;
}

std::optional<double> leading_number(const std::string& text) {
  double number = 0;
  return std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc()
             ? std::optional(number)
             : std::nullopt;
}

/// The entries that follow from Ostro's picks.
StoredPhysics numerics_among(StoredPhysics physics) {
  std::erase_if(physics, [](const auto& entry) {
    const std::string& key = entry.first;
    return !key.starts_with("numerics.") && key.find(".turbulence.") == std::string::npos &&
           !is_wall_model_key(key) && !key.starts_with("initial.") && key != time_step_key &&
           key != balanced_acceleration_key;
  });
  return physics;
}

bool has_same_numerics(const StoredPhysics& stored, const Job& job) {
  return numerics_among(stored) == numerics_among(physics_of(job, derive_scaling(job.flow)));
}

void take_stored_wall_models(const StoredPhysics& stored, Case& flow) {
  const auto had_model = [&](const BoundaryLayer& layer) {
    const bool is_body = layer.wall < flow.bodies.size();
    return stored.contains((is_body ? "bodies." + flow.bodies[layer.wall].name : layer.key) + ".wall_model");
  };
  pick_wall_models(flow, boundary_layers(flow, estimate_flow(flow)), had_model,
                   [](const BoundaryLayer& /*layer*/) { return stored_reason; });
}

void take_stored_turbulence(const StoredPhysics& stored, Case& flow) {
  for (const BoundaryView& inlet : boundaries_with(flow, &BoundaryKind::is_inlet)) {
    const auto number_of = [&](const char* key) {
      return leading_number(stored_text(stored, inlet.key() + ".turbulence." + key));
    };
    const std::optional<InletTurbulence>& given =
        inlet.opening != nullptr ? inlet.opening->turbulence : flow.faces.at(inlet.number).turbulence;
    InletTurbulence turbulence = given.value_or(InletTurbulence{.is_picked = true});
    if (!(turbulence.is_picked && (given || number_of("intensity"))) && !turbulence.has_picked_length)
      continue;
    if (turbulence.is_picked) turbulence.intensity = number_of("intensity").value_or(0);
    if (number_of("length")) turbulence.length = number_of("length");
    note_inlet_turbulence(flow, inlet, turbulence, "the run so far was computed with it");
  }
}

void take_stored_values(const StoredPhysics& stored, Case& flow) {
  Numerics& numerics = flow.numerics;
  const Automatic& automatic = numerics.automatic;
  forget_wall_models(flow);
  numerics.picks.clear();
  const auto take = [&](const char* key, const std::string& value) {
    note_pick(numerics, {key, value, stored_reason});
    return value;
  };
  const auto text_of = [&](const char* key) { return stored_text(stored, key); };
  const auto take_text = [&](const char* key) { return take(key, text_of(key)); };

  if (automatic.time_step) {
    numerics.tau = numerics.lattice_velocity = std::nullopt;
    const std::string step = text_of(time_step_key);
    numerics.time_step = leading_number(take("numerics.time_step", step.substr(0, step.find(' '))));
  }
  if (automatic.les) {
    numerics.smagorinsky = leading_number(text_of("numerics.les.constant"));
    numerics.is_vreman = text_of("numerics.les.model") == "vreman";
    take("numerics.les", numerics.smagorinsky
                             ? fmt::format("{{model: {}, constant: {}}}", les_model_name(numerics),
                                           text_of("numerics.les.constant"))
                             : "none");
  }
  // A collision and a lattice go together, or the resume is refused for the one that the case gives.
  if (automatic.collision && (automatic.lattice || numerics.lattice == text_of("numerics.lattice")))
    numerics.collision = take_text("numerics.collision");
  if (automatic.lattice && numerics.collision == text_of("numerics.collision"))
    numerics.lattice = take_text("numerics.lattice");
  if (automatic.wall_model && stores_moments(numerics)) take_stored_wall_models(stored, flow);
  if (automatic.magic && stored.contains("numerics.magic"))
    numerics.magic = leading_number(take_text("numerics.magic"));
  if (automatic.precision) numerics.precision = take_text("numerics.precision");
  if (automatic.outlets) {
    const auto* name = std::ranges::find(outlet_names, text_of("numerics.outlets"));
    numerics.outlets = name == outlet_names.end() ? Outlets::fixed : Outlets(name - outlet_names.begin());
    take("numerics.outlets", outlet_names.at(std::size_t(numerics.outlets)));
  }
  if (automatic.start) {
    flow.potential_start = text_of("initial.velocity") == "potential";
    flow.developed_start = text_of("initial.velocity") == "developed";
    flow.consistent_pressure = text_of("initial.pressure") == "consistent";
    take("initial.velocity", flow.potential_start          ? "potential"
                             : flow.developed_start        ? "developed"
                             : flow.domain.dimensions == 2 ? "[0, 0]"
                                                           : "[0, 0, 0]");
    if (flow.consistent_pressure) take_text("initial.pressure");
  }
  if (automatic.eddies) {
    const std::string amplitude = text_of("initial.perturbation.amplitude"),
                      length = text_of("initial.perturbation.length");
    flow.perturbation.reset();
    flow.may_nudge = amplitude.empty() || length.empty();
    if (!flow.may_nudge) {
      flow.perturbation = {leading_number(amplitude).value_or(0), leading_number(length)};
      take("initial.perturbation", "{amplitude: " + amplitude + ", length: " + length + "}");
    }
  }
  take_stored_turbulence(stored, flow);

  const CaseNode balanced = parse_document(text_of(balanced_acceleration_key), {});
  Vec3& acceleration = numerics.balanced_acceleration.emplace();
  for (int axis = 0; axis < int(balanced.children.size()); ++axis)
    acceleration[axis] = leading_number(balanced.children[axis].text).value_or(0);
}

/// The pick of the solids follows from the run's goal, which a restart may change. Returns whether any
/// differed.
bool take_stored_heat(const StoredPhysics& stored, Job& job) {
  const std::optional<double> reference = leading_number(stored_text(stored, "heat.reference"));
  if (!job.flow.heat || !reference) return false;
  const bool is_steady = stored_text(stored, "heat.solids") == "steady";
  bool differs = false;
  for (Pick& pick : job.flow.numerics.setup_picks) {
    const std::string value = pick.key == "heat.reference" ? fmt::format("{}", *reference)
                              : pick.key == "heat.solids"  ? (is_steady ? "steady" : "transient")
                                                           : pick.value;
    if (value == pick.value) continue;
    pick = {pick.key, value, stored_reason};
    if (pick.key == "heat.solids") job.flow.heat->has_steady_solids = is_steady;
    if (pick.key == "heat.reference") job.flow.heat->reference = *reference;
    differs = true;
  }
  if (differs) record_picks(job);
  return differs;
}

/// Format 2 states a default magic number before its lower limit, and not at all where it came from an
/// estimated inflow.
double magic_of_format_2(const StoredPhysics& stored, const Case& flow) {
  bool has_profile =
      std::ranges::any_of(flow.openings, [](const Opening& opening) { return opening.kind().is_inlet(); });
  for (std::size_t face = 0; face < flow.faces.size(); ++face) {
    has_profile |=
        flow.faces[face].kind().is_inlet() && flow.faces[face].velocity.at(face / 2).uses_position();
  }
  const double crest = !has_profile ? 1 : flow.domain.dimensions == 2 ? 1.5 : 2;
  const double spacing = flow.domain.spacing, speed = crest * derive_scaling(flow).reference_velocity;
  const double step = leading_number(stored_text(stored, time_step_key)).value_or(0);
  const double tau = flow.numerics.automatic.time_step ? 0.5 + 3 * flow.viscosity * step / (spacing * spacing)
                                                       : derive_scaling(flow).tau;
  return std::max(leading_number(stored_text(stored, "numerics.magic"))
                      .value_or(magic_for_port(speed * spacing / flow.viscosity)),
                  least_default_magic(stored_text(stored, "numerics.collision"), tau));
}

/// False if the list has that order already, or other names.
bool put_in_order(CaseNode& list, const std::vector<std::string>& names) {
  std::map<std::string, std::size_t> places;
  for (const std::string& name : names) places.emplace(name, places.size());
  const auto is_known = [&](const CaseNode& item) { return places.contains(item["name"].text); };
  const auto place_of = [&](const CaseNode& item) { return places.at(item["name"].text); };
  if (!std::ranges::all_of(list.children, is_known) || std::ranges::is_sorted(list.children, {}, place_of))
    return false;
  std::ranges::sort(list.children, {}, place_of);
  return true;
}

/// The state and the series know a body or an opening by its place in the case, and so do some defaults.
bool adopt_order(const RunLedger& ledger, Job& job) {
  CaseNode root = parse_document(job.given_yaml, {});
  std::vector<std::string> warnings;
  for (CaseNode& list : root.children)
    if ((list.key == "bodies" && put_in_order(list, ledger.bodies)) ||
        (list.key == "openings" && put_in_order(list, ledger.openings)))
      warnings.push_back(list.key +
                         ": their order has changed, and the run goes on with that of its checkpoint");
  if (warnings.empty()) return false;
  Job ordered = parse_job(write_document(root), resolved_case_name, {}, *job.flow.execution.ranks);
  ordered.flow.execution = job.flow.execution;
  ordered.output = job.output;
  ordered.warnings.insert(ordered.warnings.end(), warnings.begin(), warnings.end());
  job = std::move(ordered);
  return true;
}

}  // namespace

bool adopt_numerics(const StoredPhysics& stored, Job& job) {
  const bool takes_heat = take_stored_heat(stored, job);
  if (has_same_numerics(stored, job)) return takes_heat;
  for (int caution = 0; caution <= most_caution; ++caution) {
    Job cautious = job;
    pick_numerics(cautious.flow, caution);
    record_picks(cautious);
    if (!has_same_numerics(stored, cautious)) continue;
    job = std::move(cautious);
    return true;
  }
  take_stored_values(stored, job.flow);
  record_picks(job);
  return true;
}

bool adopt_numerics(Checkpoint& checkpoint, Job& job) {
  const bool is_reordered = adopt_order(checkpoint.ledger, job);
  StoredPhysics& stored = checkpoint.ledger.physics;
  if (checkpoint.format < 3) {
    if (job.flow.numerics.automatic.magic)
      stored["numerics.magic"] = Expression(magic_of_format_2(stored, job.flow)).text();
    if (!has_odd_rate(stored_text(stored, "numerics.collision"))) stored.erase("numerics.magic");
    for (const char* key : {"numerics.lattice_velocity", "numerics.tau", "numerics.time_step"})
      stored.erase(key);
  }
  return adopt_numerics(stored, job) || is_reordered;
}

}  // namespace ostro
