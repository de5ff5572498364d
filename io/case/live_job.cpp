#include "io/case/live_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/spelling.hpp"
#include "geometry/roundness.hpp"
#include "io/case/sections.hpp"
#include "io/case/text_file.hpp"
#include "setup/scaling.hpp"

namespace ostro {
namespace {

enum class LiveMember : std::uint8_t { velocity, pressure, flow_rate, scale, spin, acceleration };
constexpr std::array live_member_names{"velocity", "pressure", "flow_rate", "scale", "spin", "acceleration"};

/// Adds the entry to the map if it is not there.
CaseNode& entry_of(CaseNode& map, std::string_view key) {
  map.kind = CaseNode::Kind::map;
  const auto found = std::ranges::find(map.children, key, &CaseNode::key);
  return found != map.children.end() ? *found : map.children.emplace_back(CaseNode{.key = std::string(key)});
}

void put_entry(CaseNode& map, const std::string& key, CaseNode value) {
  value.key = key;
  entry_of(map, key) = std::move(value);
}

void drop_entry(CaseNode& map, std::string_view key) {
  std::erase_if(map.children, [&](const CaseNode& entry) { return entry.key == key; });
}

CaseNode node_of_numbers(std::span<const Expression> numbers) {
  if (numbers.size() == 1) return {.kind = CaseNode::Kind::scalar, .text = numbers[0].text()};
  CaseNode list{.kind = CaseNode::Kind::list};
  for (const Expression& number : numbers) list.children.push_back(node_of_numbers({&number, 1}));
  return list;
}

/// The map in the document that describes the part.
CaseNode& section_of_part(CaseNode& root, ChangedPart part) {
  using enum ChangedPart::Kind;
  if (part.kind == forcing) return entry_of(root, "forcing");
  if (part.kind == face) return entry_of(entry_of(root, "boundaries"), face_names.at(part.number));
  return entry_of(root, part.kind == body ? "bodies" : "openings").children.at(part.number);
}

/// Spells all steps as the table does, but for the name of a body or an opening.
std::string plain_path(std::string_view path) {
  const std::vector<std::string_view> steps = split_text(path, '.');
  std::string plain;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool is_name = plain == "bodies" || plain == "openings";
    plain += (i == 0 ? "" : ".") + (is_name ? std::string(steps[i]) : plain_key(steps[i]));
  }
  return plain;
}

}  // namespace

/// One key that can change.
struct LiveJob::Setting {
  std::string path;
  ChangedPart part;
  LiveMember member = LiveMember::velocity;
  const Key* key = nullptr;
  std::size_t components = 1;

  [[nodiscard]] Error fault(const std::string& message) const {
    return {ExitCode::bad_input, message, {.key = path}};
  }
};

/// What the copies of a LiveJob share, and never change.
struct LiveJob::Origin {
  Job job;
  CaseNode root;
  Scope scope;
  std::map<std::string, Setting, std::less<>> settings;

  explicit Origin(Job first) : job(std::move(first)), root(parse_document(job.resolved_yaml, {})) {
    using enum ChangedPart::Kind;
    Faults none;
    scope = resolve_parameters(root["parameters"], none);
    const Case& flow = job.flow;
    for (std::size_t i = 0; i < 2 * std::size_t(flow.domain.dimensions); ++i) {
      const std::string name = face_names.at(i);
      add("boundaries." + name, *case_keys().find("boundaries")->find(name), root["boundaries"][name],
          {face, i});
    }
    for (std::size_t i = 0; i < flow.openings.size(); ++i)
      add("openings." + flow.openings[i].name, *case_keys().find("openings"), root["openings"].children.at(i),
          {opening, i});
    for (std::size_t i = 0; i < flow.bodies.size(); ++i)
      add("bodies." + flow.bodies[i].name, *case_keys().find("bodies"), {}, {body, i});
    add("forcing", *case_keys().find("forcing"), {}, {forcing, 0});
  }

  /// Adds the section's keys that go with the type of its node.
  void add(const std::string& prefix, const Key& section, const CaseNode& node, ChangedPart part) {
    const auto dimensions = std::size_t(job.flow.domain.dimensions);
    for (std::size_t member = 0; member < live_member_names.size(); ++member) {
      const Key* key = section.find(live_member_names.at(member));
      if (key == nullptr ||
          (!key->variants.empty() && std::ranges::count(key->variants, node["type"].text) == 0))
        continue;
      const bool is_vector =
          key->form == Key::Form::vector || (key->form == Key::Form::rotation && dimensions == 3);
      const std::string path = prefix + "." + key->name;
      settings[path] = {path, part, LiveMember(member), key, is_vector ? dimensions : 1};
    }
  }

  [[nodiscard]] const Setting& find(std::string_view path) const {
    auto found = settings.find(path);
    if (found == settings.end()) found = settings.find(plain_path(path));
    if (found != settings.end()) return found->second;
    constexpr std::size_t most_listed = 40;
    std::string list;
    std::size_t listed = 0;
    for (const auto& entry : settings) {
      if (listed++ < most_listed) list += (list.empty() ? "" : ", ") + entry.first;
    }
    throw Error(ExitCode::bad_input,
                fmt::format("{} cannot change between steps; in this case these can: {}{}", in_quotes(path),
                            list, listed > most_listed ? ", ..." : ""));
  }
};

LiveJob::LiveJob(Job job) : job_(std::move(job)), origin_(std::make_shared<const Origin>(job_)) {}

void LiveJob::exchange(const Setting& setting, Value& value, Case& flow) {
  const auto exchange_port = [&](auto& port) {
    if (setting.member == LiveMember::velocity) return std::swap(port.velocity, value.components);
    if (setting.member == LiveMember::pressure) return std::swap(port.pressure, value.components[0]);
    std::swap(port.waveform.scale, value.components[0]);
    std::swap(port.waveform.table, value.table);
    std::swap(port.waveform.repeat, value.repeat);
  };
  const std::size_t number = setting.part.number;
  switch (setting.part.kind) {
    case ChangedPart::Kind::face:
      return exchange_port(flow.faces.at(number));
    case ChangedPart::Kind::opening:
      if (setting.member != LiveMember::flow_rate) return exchange_port(flow.openings[number]);
      return std::swap(flow.openings[number].flow_rate, value.components[0]);
    case ChangedPart::Kind::forcing:
      return std::swap(flow.acceleration, value.components);
    case ChangedPart::Kind::body:
      break;
  }
  Vec3& motion = setting.member == LiveMember::spin ? flow.bodies[number].spin : flow.bodies[number].velocity;
  const Vec3 given = evaluate(value.components, {});
  const Vec3 old = std::exchange(motion, setting.components == 1 ? Vec3{0, 0, given.x} : given);
  value.components = {setting.components == 1 ? old.z : old.x, old.y, old.z};
}

void LiveJob::check_spin(const Setting& setting) {
  const Body& body = flow().bodies[setting.part.number];
  Vec3& known = round_axes_[setting.part.number];
  const bool is_known =
      known != Vec3{} && norm(cross(known, body.spin)) <= 1e-9 * norm(known) * norm(body.spin);
  if (is_known) return;
  require_round_if_spinning(body, flow().domain, {.key = setting.path});
  known = body.spin;
}

void LiveJob::apply(const Setting& setting, Value value, const Listener& listener) {
  const ChangedPart part = setting.part;
  if (part.kind == ChangedPart::Kind::face && setting.member == LiveMember::velocity &&
      flow().faces.at(part.number).type == FaceType::wall) {
    const std::string fault = fault_of_wall_velocity(value.components, int(part.number / 2));
    if (!fault.empty()) throw setting.fault(fault);
  }
  Value swapped = value;
  exchange(setting, swapped, job_.flow);
  try {
    if (setting.member == LiveMember::spin) check_spin(setting);
    listener(job_.flow, part);
  } catch (...) {
    exchange(setting, swapped, job_.flow);
    throw;
  }
  changes_[&setting] = std::move(value);
  is_stale_ = true;
}

void LiveJob::set(std::string_view path, std::span<const double> numbers, const Listener& listener) {
  const Setting& setting = origin_->find(path);
  if (numbers.size() != setting.components) {
    throw setting.fault(fmt::format("takes {} number{}, but was given {}", setting.components,
                                    setting.components == 1 ? "" : "s", numbers.size()));
  }
  Value value;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!(std::abs(numbers[i]) <= setting.key->range.high))
      throw setting.fault(fmt::format("must be a finite number within {:g} of 0, but is {}",
                                      setting.key->range.high, numbers[i]));
    value.components.at(i) = numbers[i];
  }
  apply(setting, std::move(value), listener);
}

void LiveJob::write_changes(CaseNode& root) const {
  for (const auto& [path, setting] : origin_->settings) {
    const auto change = changes_.find(&setting);
    if (change == changes_.end()) continue;
    const Value& value = change->second;
    CaseNode& section = section_of_part(root, setting.part);
    put_entry(section, setting.key->name,
              value.written ? *value.written
                            : node_of_numbers(std::span(value.components).first(setting.components)));
    if (setting.member == LiveMember::scale && !value.repeat) drop_entry(section, "repeat");
  }
}

CaseNode LiveJob::conformed_port(const Setting& setting, Reading& reading) const {
  CaseNode root = origin_->root;
  write_changes(root);
  CaseNode port = section_of_part(root, setting.part);
  for (const auto& [path, other] : origin_->settings) {
    const bool is_same_part =
        other.part.kind == setting.part.kind && other.part.number == setting.part.number;
    if (is_same_part && &other != &setting && port[other.key->name].exists())
      conform_entry(entry_of(port, other.key->name), *other.key, reading);
  }
  return port;
}

void LiveJob::set(std::string_view path, std::string_view yaml, const Listener& listener) {
  const Setting& setting = origin_->find(path);
  const Location where{.key = setting.path};
  const auto node = std::make_shared<CaseNode>(parse_document(decode_text(yaml, where), setting.path));
  node->where = where;
  for (CaseNode& component : node->children) component.where = where;
  std::error_code ignored;
  Reading reading{std::filesystem::current_path(ignored), flow().domain.dimensions, origin_->scope};
  conform_entry(*node, *setting.key, reading);
  reading.faults.throw_if_any();

  Value value{.components = node->expressions(), .written = node};
  if (setting.member == LiveMember::scale && names_a_table(*node)) {
    try {
      value.table = read_scale_table(node->text, conformed_port(setting, reading), reading);
    } catch (const Error& error) {
      throw setting.fault(error.what());
    }
    value.components[0] = 1;
    const Case& first = origin_->job.flow;
    const std::size_t number = setting.part.number;
    value.repeat = (setting.part.kind == ChangedPart::Kind::face ? first.faces.at(number).waveform
                                                                 : first.openings[number].waveform)
                       .repeat;
  } else if (setting.components == 1) {
    value.components[0] = node->value;
  }
  apply(setting, std::move(value), listener);
}

void LiveJob::restore(const LiveJob& earlier, const Listener& listener) {
  if (earlier.origin_ != origin_)
    throw Error(ExitCode::bad_input, "these values were saved from another simulation");
  std::vector<const Setting*> added;
  for (const auto& change : changes_) {
    if (!earlier.changes_.contains(change.first)) added.push_back(change.first);
  }
  Case first = added.empty() ? Case{} : origin_->job.flow;
  for (const Setting* setting : added) {
    Value value;
    exchange(*setting, value, first);
    apply(*setting, std::move(value), listener);
    changes_.erase(setting);
  }
  for (const auto& [setting, value] : earlier.changes_) apply(*setting, value, listener);
}

void LiveJob::pin_first_scaling(CaseNode& root) {
  const Scaling scaling = derive_scaling(Case(origin_->job.flow));  // A copy, since threads share the origin.
  const auto pin = [&](const char* section, const char* key, std::optional<double>& member, double value) {
    member = value;
    put_entry(entry_of(root, section), key, node_of_numbers(std::array{Expression(value)}));
  };
  Numerics& numerics = job_.flow.numerics;
  if (!numerics.tau) pin("numerics", "time_step", numerics.time_step, scaling.units.time_step);
  pin("numerics", "magic", numerics.magic, scaling.magic);
  pin("reference", "velocity", job_.flow.reference.velocity, scaling.reference_velocity);
  numerics.lattice_velocity.reset();
  drop_entry(entry_of(root, "numerics"), "lattice_velocity");

  numerics.automatic = {};
  numerics.balanced_acceleration = scaling.units.gravity;

  job_.physics = describe_physics(job_.flow);
  // No key sets the level. A case that would choose another must not take over these populations.
  if (units_of(job_.flow).pressure_level != scaling.units.pressure_level)
    job_.physics["pressure level"] = Expression(scaling.units.pressure_level).text();
}

const Job& LiveJob::job() {
  if (!is_stale_) return job_;
  if (changes_.empty()) {
    job_.flow.numerics = origin_->job.flow.numerics;
    job_.flow.reference = origin_->job.flow.reference;
    job_.physics = origin_->job.physics;
    job_.resolved_yaml = origin_->job.resolved_yaml;
  } else {
    CaseNode root = origin_->root;
    write_changes(root);
    pin_first_scaling(root);
    job_.resolved_yaml = "# Values were changed between steps. These are the last.\n" + write_document(root);
  }
  is_stale_ = false;
  return job_;
}

}  // namespace ostro
