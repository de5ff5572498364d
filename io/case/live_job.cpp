#include "io/case/live_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/spelling.hpp"
#include "geometry/roundness.hpp"
#include "io/case/physics.hpp"
#include "io/case/read_motion.hpp"
#include "io/case/sections.hpp"
#include "io/case/text_file.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {
namespace {

/// Adds the entry to the map if it is not there. The map then counts as given.
CaseNode& entry_of(CaseNode& map, std::string_view key) {
  map.kind = CaseNode::Kind::map;
  const auto found = std::ranges::find(map.children, key, &CaseNode::key);
  return found != map.children.end() ? *found : map.children.emplace_back(CaseNode{.key = std::string(key)});
}

/// An absent value takes the entry out of the case.
void put_entry(CaseNode& map, const std::string& key, CaseNode value) {
  value.key = key;
  entry_of(map, key) = std::move(value);
}

CaseNode node_of_numbers(std::span<const Expression> numbers) {
  if (numbers.size() == 1)
    return {.kind = CaseNode::Kind::scalar, .text = numbers[0].text(), .valid = true, .value = numbers[0]};
  CaseNode list{.kind = CaseNode::Kind::list, .valid = true};
  for (const Expression& number : numbers) list.children.push_back(node_of_numbers({&number, 1}));
  return list;
}

CaseNode node_of_change(const Change& change) {
  return change.node.exists()
             ? change.node
             : node_of_numbers(std::span(change.components).first(change.target->components));
}

/// The sections on the way then count as given.
CaseNode& section_of(CaseNode& root, const LiveKey& key) {
  CaseNode* node = &root;
  for (const std::size_t child : key.route) {
    node = &node->children.at(child);
    if (!node->exists()) node->kind = CaseNode::Kind::map;
  }
  return *node;
}

/// Spells all steps as the table does, but for the name of a list's item.
std::string plain_path(std::string_view path) {
  std::string plain;
  const Key* list = nullptr;
  for (const std::string_view step : split_text(path, '.')) {
    const bool is_name = list != nullptr && list->form == Key::Form::list;
    list = plain.empty() ? case_keys().find(step) : nullptr;
    plain += "." + (is_name ? std::string(step) : plain_key(step));
  }
  return plain.substr(1);
}

bool is_motion_key(const Key& key) {
  const Key::Member& member = key.live_member.value();
  return std::holds_alternative<Vec3 Motion::*>(member) || std::holds_alternative<Courses Motion::*>(member);
}

bool is_sliding_key(const Key& key) { return std::holds_alternative<Vec3 Body::*>(key.live_member.value()); }

std::size_t components_of(const Key& key, int dimensions) {
  const bool is_vector =
      key.form == Key::Form::vector || (key.form == Key::Form::rotation && dimensions == 3);
  return is_vector ? std::size_t(dimensions) : 1;
}

/// Writes the scaling of the first values into the case, which would otherwise derive another from the new.
void pin_scaling(const Scaling& scaling, CaseNode& root, Case& flow) {
  const auto pin = [&](const char* section, const char* key, std::optional<double>& member, double value) {
    member = value;
    put_entry(entry_of(root, section), key, node_of_numbers(std::array{Expression(value)}));
  };
  Numerics& numerics = flow.numerics;
  if (!numerics.tau) pin("numerics", "time_step", numerics.time_step, scaling.units.time_step);
  pin("numerics", "magic", numerics.magic, scaling.magic);
  pin("reference", "velocity", flow.reference.velocity, scaling.reference_velocity);
  numerics.lattice_velocity.reset();
  put_entry(entry_of(root, "numerics"), "lattice_velocity", {});
  numerics.automatic = {};
  numerics.balanced_acceleration = scaling.units.gravity;
}

}  // namespace

// A rotation in 2D is one number, about z.
void Change::write_to(Vec3& member) const {
  member = target->components == 1 ? Vec3{0, 0, components[0]()} : evaluate(components, {});
}

void Change::write_to(Waveform& member) const {
  member.scale = components[0];
  member.table = table;
  member.repeat = repeat;
}

LiveJob::LiveJob(Job loaded)
    : loaded_(std::move(loaded)),
      document_(parse_document(loaded_.resolved_yaml, {})),
      scope_(conform_resolved(document_)) {
  for_each_key(document_, case_keys(), [&](const KeyPlace& place) {
    if (place.key.live_member && place.applies) add_key(place);
  });
}

// A key that has no default switches something on, so only a case that gives it can change it.
void LiveJob::add_key(const KeyPlace& place) {
  const Key& key = place.key;
  if (is_motion_key(key)) return add_motion_key(place);
  if (is_sliding_key(key) && loaded_.flow.bodies[place.part].moves()) return;
  const CaseNode& given = place.section[key.name];
  if (key.default_text.empty() && !given.exists()) return;
  if (key.type == Key::Type::amounts) {
    const std::vector<Species>& all = loaded_.flow.species;
    for (const CaseNode& entry : given.children) {
      const std::string path = place.path + "." + entry.key;
      const auto species = std::size_t(std::ranges::find(all, entry.key, &Species::name) - all.begin());
      keys_[path] = {path, &key, place.route, place.part, 1, species};
    }
    return;
  }
  keys_[place.path] = {place.path, &key, place.route, place.part,
                       components_of(key, loaded_.flow.domain.dimensions)};
}

// A body that moves does not slide, so its own `velocity` and `spin` stand for those of its motion.
void LiveJob::add_motion_key(const KeyPlace& place) {
  const Body& body = loaded_.flow.bodies[place.part];
  if (!body.moves() || body.is_free()) return;
  const Key& key = place.key;
  keys_[place.path] = {place.path, &key, place.route, place.part,
                       components_of(key, loaded_.flow.domain.dimensions)};
  if (key.type != Key::Type::course) keys_["bodies." + body.name + "." + key.name] = keys_[place.path];
}

std::size_t LiveJob::end_of_path(std::string_view setting) const {
  std::size_t end = setting.find('=');
  while (end != std::string_view::npos && !keys_.contains(setting.substr(0, end)))
    end = setting.find('=', end + 1);
  return end != std::string_view::npos ? end : setting.find('=');
}

const LiveKey& LiveJob::find(std::string_view path) const {
  auto found = keys_.find(path);
  if (found != keys_.end()) return found->second;
  const std::string plain = plain_path(path);
  if (found = keys_.find(plain); found != keys_.end()) return found->second;
  for (const Body& body : loaded_.flow.bodies) {
    const std::string prefix = "bodies." + body.name + ".";
    const bool names_motion =
        plain.starts_with(prefix + "motion") || plain == prefix + "spin" || plain == prefix + "velocity";
    if (!names_motion || (body.moves() && !body.is_free())) continue;
    throw Error(ExitCode::bad_input,
                body.moves()
                    ? "the flow moves a free body, so its motion cannot be set"
                    : "the body stays in place; to move it between steps, give it 'motion: {}' in the case",
                {.key = plain});
  }
  constexpr std::size_t most_listed = 40;
  std::string list;
  std::size_t listed = 0;
  for (const auto& entry : keys_) {
    if (listed++ < most_listed) list += (list.empty() ? "" : ", ") + entry.first;
  }
  throw Error(ExitCode::bad_input, fmt::format("{} cannot change between steps; in this case these can: {}{}",
                                               in_quotes(path), list, listed > most_listed ? ", ..." : ""));
}

// These are the reader's checks that look beyond the key's own declaration.
void LiveJob::check(const Change& change) {
  const LiveKey& target = *change.target;
  const Case& flow = loaded_.flow;
  if (target.key->live_member == Key::Member(&Face::velocity) &&
      flow.faces.at(target.part).kind().is_wall()) {
    const std::string fault = fault_of_wall_velocity(change.components, int(target.part / 2));
    if (!fault.empty()) throw target.fault(fault);
  }
  if (target.key->live_member == Key::Member(&Case::acceleration)) {
    const std::string fault = fault_of_acceleration(change.components, flow);
    if (!fault.empty()) throw target.fault(fault);
  }
  if (is_sliding_key(*target.key) && flow.bodies[target.part].material &&
      !std::ranges::all_of(change.components, &Expression::is_zero))
    throw target.fault(fault_of_moving_conductor);
  if (target.key->live_member != Key::Member(&Body::spin)) return;
  Vec3 spin;
  change.write_to(spin);
  Vec3& known = round_axes_[target.part];
  const bool is_known = known != Vec3{} && norm(cross(known, spin)) <= 1e-9 * norm(known) * norm(spin);
  if (is_known || spin == Vec3{}) return;
  Body spinning = flow.bodies[target.part];
  spinning.spin = spin;
  require_round_if_spinning(spinning, flow.domain, {.key = target.path});
  known = spin;
}

Change LiveJob::read(std::string_view path, std::span<const double> numbers) {
  const LiveKey& target = find(path);
  if (numbers.size() != target.components) {
    throw target.fault(fmt::format("takes {} number{}, but was given {}", target.components,
                                   target.components == 1 ? "" : "s", numbers.size()));
  }
  Change change{&target};
  const Key::Range& range = target.key->range;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!range.holds(numbers[i])) {
      throw target.fault(fmt::format("must be a finite number between {:g} and {:g}, but is {}", range.low,
                                     range.high, numbers[i]));
    }
    change.components.at(i) = numbers[i];
    // An angle in 2D is one number, about z.
    if (target.key->type == Key::Type::course)
      change.courses.at(numbers.size() == 1 ? 2 : i).formula = numbers[i];
  }
  check(change);
  return change;
}

Change LiveJob::read(std::string_view path, std::string_view yaml) {
  const LiveKey& target = find(path);
  const Location where{.key = target.path};
  Change change{.target = &target,
                .yaml = std::string(yaml),
                .node = parse_document(decode_text(yaml, where), target.path)};
  CaseNode& node = change.node;
  node.where = where;
  for (CaseNode& component : node.children) component.where = where;
  std::error_code ignored;
  Reading reading{std::filesystem::current_path(ignored), loaded_.flow.domain.dimensions, scope_};
  Key key = *target.key;
  if (key.type == Key::Type::amounts) key.type = Key::Type::number;
  conform_entry(node, key, reading);
  reading.faults.throw_if_any();

  if (key.type == Key::Type::course) {
    const CaseNode& motion = document_["bodies"].children.at(target.part)["motion"];
    change.courses = read_courses(node, key, motion["repeat"].number() != 0, reading.dimensions);
    return change;
  }
  change.components = target.components == 1 ? VectorExpression{node.value} : node.expressions();
  if (target.key->type == Key::Type::factor && names_a_table(node)) {
    change.components[0] = 1;
    CaseNode root = document_;
    change.repeat = section_of(root, target)["repeat"].number() != 0;
    // The table's unit is held against the value that it scales, as that stands now.
    root = changed_document();
    try {
      change.table = read_scale_table(node.text, section_of(root, target), reading);
    } catch (const Error& error) {
      throw target.fault(error.what());
    }
  }
  check(change);
  return change;
}

void LiveJob::keep(Change change) {
  changes_.remove_if([&](const Change& earlier) { return earlier.target == change.target; });
  changes_.push_back(std::move(change));
}

std::vector<std::string> LiveJob::settings() const {
  std::vector<std::string> lines;
  lines.reserve(changes_.size());
  for (const Change& change : changes_) {
    lines.push_back(change.target->path + "=" +
                    (change.node.exists() ? change.yaml : write_value(node_of_change(change))));
  }
  return lines;
}

CaseNode LiveJob::changed_document() const {
  CaseNode root = document_;
  for (const Change& change : changes_) {
    const Key& key = *change.target->key;
    CaseNode& section = section_of(root, *change.target);
    if (key.type == Key::Type::amounts) {
      put_entry(entry_of(section, key.name), loaded_.flow.species[change.target->species].name,
                node_of_change(change));
      continue;
    }
    put_entry(section, key.name, node_of_change(change));
    if (key.type == Key::Type::factor && !change.repeat) put_entry(section, "repeat", {});
  }
  for (const Change& change : changes_) {
    CaseNode& section = section_of(root, *change.target);
    if (change.target->key->type == Key::Type::course && !has_table(section["displacement"]) &&
        !has_table(section["angle"]))
      put_entry(section, "repeat", {});
  }
  return root;
}

Job LiveJob::changed() const {
  Job job = loaded_;
  if (changes_.empty()) return job;
  for (const Change& change : changes_) {
    std::visit([&](auto member) { change.write_to(value_in_case(job.flow, member, *change.target)); },
               change.target->key->live_member.value());
  }
  CaseNode root = changed_document();
  const Scaling first = derive_scaling(loaded_.flow);
  pin_scaling(first, root, job.flow);
  job.resolved_yaml = "# Values were changed between steps. These are the last.\n" + write_document(root);
  job.physics = describe_physics(root, job.flow);
  // No key sets the pressure level. A case that would choose another must not take over these populations.
  if (hydrostatics_of(job.flow).pressure_level != first.units.pressure_level)
    job.physics["pressure level"] = Expression(first.units.pressure_level).text();
  return job;
}

}  // namespace ostro
