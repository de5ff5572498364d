#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "geometry/box_tree.hpp"
#include "io/case/read_tunnel.hpp"
#include "io/case/sections.hpp"
#include "io/case/setup_picks.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/levels/refinements.hpp"
#include "setup/tunnel/tunnel_levels.hpp"
#include "setup/tunnel/tunnel_run.hpp"

namespace ostro {
namespace {

/// More bodies than this share one wake.
constexpr std::size_t most_own_wakes = 16;

std::string yaml_text(const std::string& text) {
  return write_value({.kind = CaseNode::Kind::scalar, .text = text});
}
std::string yaml_number(double value) { return fmt::format("{:.12g}", value + 0.0); }

class TunnelPicker {
 public:
  TunnelPicker(const CaseNode& root, const StatedTunnel& stated, Reading& reading)
      : root_(root),
        stated_(stated),
        tunnel_(stated.tunnel),
        reading_(reading),
        all_(joint_size(stated.models, tunnel_)),
        main_(largest_model(stated.models)) {}

  TunnelPicks pick() {
    if (!pick_grid()) return {};
    pick_faces();
    pick_reference();
    pick_run();
    warn_of_doubtful_scales();
    return {picks_, warnings_, stated_.models[main_].wake_width()};
  }

 private:
  using Entries = std::vector<std::pair<std::string, std::string>>;

  /// Picks the keys that the section does not give. A section that the case leaves out is one pick.
  void pick_entries(const std::string& section, Entries entries, const std::string& reason) {
    std::erase_if(entries, [&](const auto& entry) { return root_[section][entry.first].exists(); });
    std::vector<std::string> pairs;
    for (const auto& [key, value] : entries) {
      if (root_[section].exists()) picks_.push_back({section + "." + key, value, reason});
      pairs.push_back(key + ": " + value);
    }
    if (!root_[section].exists())
      picks_.push_back({section, fmt::format("{{{}}}", fmt::join(pairs, ", ")), reason});
  }

  [[nodiscard]] std::string yaml_vector(Vec3 vector, double noise) const {
    std::vector<std::string> components;
    components.reserve(tunnel_.dimensions);
    for (int axis = 0; axis < tunnel_.dimensions; ++axis)
      components.push_back(yaml_number(std::abs(vector[axis]) < 1e-12 * noise ? 0 : vector[axis]));
    return fmt::format("[{}]", fmt::join(components, ", "));
  }
  [[nodiscard]] const std::string& name_of_body(std::size_t body) const {
    return root_["bodies"].children[body]["name"].text;
  }

  /// The spacing that the case's own `refine` gives to the whole of a body, if it does.
  [[nodiscard]] std::optional<double> given_spacing(std::size_t body) const {
    const Box& bounds = stated_.models[body].bounds;
    std::optional<double> finest;
    for (const CaseNode& entry : root_["refine"].children) {
      bool holds_body = entry["min"].exists();
      for (int axis = 0; axis < tunnel_.dimensions; ++axis)
        holds_body = holds_body && entry["min"].vector()[axis] <= bounds.min[axis] &&
                     entry["max"].vector()[axis] >= bounds.max[axis];
      if (holds_body || entry["around"].word() == name_of_body(body))
        finest = std::min(finest.value_or(HUGE_VAL), entry["spacing"].number());
    }
    return finest;
  }

  /// Picks the finest cell, the domain and the levels. Returns false after a fault.
  bool pick_grid() {
    const CaseNode& stated_spacing = root_["tunnel"]["spacing"];
    const SurfaceSpacing usual = surface_spacing(stated_.models[main_], tunnel_);
    const std::optional<double> given = given_spacing(main_);
    const double wanted = given.value_or(stated_spacing.number(usual.spacing));
    const std::optional<Domain> domain = tunnel_domain(tunnel_, all_, wanted, stated_.domain);
    if (!domain) {
      reading_.faults.add(
          root_["domain"]["size"].where,
          "no cube fits a whole number of times into each of these lengths; round them, or give "
          "domain.spacing");
      return false;
    }
    if (stated_spacing.exists() &&
        double(domain->cells.x) * domain->cells.y * domain->cells.z > most_level_cells) {
      reading_.faults.add(
          stated_spacing.where,
          fmt::format("is far too small for bodies of this size, which would get {:g} m; check the "
                      "units of both",
                      usual.spacing));
      return false;
    }
    // A spacing that the case gives is an upper limit, and a picked one may be rounded either way.
    const double halvings = std::log2(domain->spacing / wanted);
    const double spacing = std::ldexp(
        domain->spacing,
        -int(std::max(given || stated_spacing.exists() ? std::ceil(halvings - 1e-6) : std::round(halvings),
                      0.0)));
    const std::optional<double> finest = pick_levels(*domain, spacing);
    if (finest && !stated_spacing.exists())
      picks_.insert(picks_.begin(),
                    {"tunnel.spacing", yaml_number(*finest),
                     given                      ? "as `refine` has it at the largest body"
                     : *finest < spacing        ? "the smallest body needs it"
                     : spacing != usual.spacing ? "the nearest to the body's need that fits the domain"
                                                : usual.reason});
    if (!finest && stated_spacing.exists() && !has_entry_of_spacing(stated_spacing.number(), *domain))
      warn(stated_spacing,
           "has no effect, since the case's own 'domain' and 'refine' set every cell; remove those");
    pick_domain(*domain);
    return true;
  }

  [[nodiscard]] bool has_entry_of_spacing(double spacing, const Domain& domain) const {
    const auto fits = [&](double own) { return own <= 1.000001 * spacing && own > spacing / 2; };
    return fits(domain.spacing) || std::ranges::any_of(root_["refine"].children, [&](const CaseNode& entry) {
             return fits(entry["spacing"].number());
           });
  }

  /// The box fits itself to any body, so a wrong unit would show nowhere else.
  void warn_of_doubtful_scales() {
    constexpr double largest_usual_body = 10, third_of_sound_speed = 110;
    for (std::size_t number = 0; number < stated_.models.size(); ++number) {
      const CaseNode& body = root_["bodies"].children[number];
      const double size = longest_side(stated_.models[number].bounds);
      if (body["mesh"].exists() && !body["unit"].exists() && !body["scale"].exists() &&
          size >= largest_usual_body) {
        warn(body["mesh"],
             fmt::format("is {:.4g} m long. If the file is in millimetres, give `unit: mm`; `unit: m` "
                         "says that this size is meant",
                         size));
      }
    }
    if (root_["fluid"]["preset"].word() == "air" && tunnel_.speed > third_of_sound_speed)
      warn(root_["tunnel"]["velocity"],
           "is so fast that air is compressed, and Ostro takes it to be incompressible");
  }

  void warn(const CaseNode& node, const std::string& message) {
    warnings_.push_back(locate(node.where, message));
  }

  /// Adds levels for the bodies that the case's own `refine` leaves out. Returns the finest spacing, if it
  /// adds any.
  std::optional<double> pick_levels(const Domain& domain, double spacing) {
    const CaseNode& given = root_["refine"];
    if (given.exists() && given.children.empty()) return std::nullopt;
    std::vector<std::string> entries;
    for (const CaseNode& entry : given.children) entries.push_back(write_value(entry));
    const auto add_boxes = [&](const ModelSize& model, double at_surface) {
      for (const RefinedBox& part : refined_boxes(model, tunnel_, at_surface, domain))
        entries.push_back(fmt::format("{{min: {}, max: {}, spacing: {}}}",
                                      yaml_vector(part.box.min, domain.spacing),
                                      yaml_vector(part.box.max, domain.spacing), yaml_number(part.spacing)));
    };
    std::optional<double> finest;
    for (std::size_t body = 0; body < stated_.models.size(); ++body) {
      const ModelSize& model = stated_.models[body];
      const double own = root_["tunnel"]["spacing"].exists()
                             ? spacing
                             : std::ldexp(spacing, -further_halvings(model, spacing));
      if (given_spacing(body) || own == domain.spacing) continue;
      finest = std::min(finest.value_or(own), own);
      const std::optional<double> reach = layer_reach(model, tunnel_, own);
      entries.push_back(fmt::format("{{around: {}, spacing: {}{}}}", yaml_text(name_of_body(body)),
                                    yaml_number(own), reach ? ", within: " + yaml_number(*reach) : ""));
      if (stated_.models.size() <= most_own_wakes) add_boxes(model, own);
    }
    if (!finest) return std::nullopt;
    if (stated_.models.size() > most_own_wakes) add_boxes(all_, 2 * spacing);
    picks_.push_back({"refine", fmt::format("[{}]", fmt::join(entries, ", ")),
                      "the finest cells hug the bodies, and ever coarser ones follow the wake"});
    return finest;
  }

  void pick_domain(const Domain& domain) {
    Entries entries{{"origin", yaml_vector(domain.origin, domain.spacing)},
                    {"size", yaml_vector(domain.spacing * to_real(domain.cells), domain.spacing)}};
    if (!stated_.domain.cells) entries.emplace_back("spacing", yaml_number(domain.spacing));
    pick_entries(
        "domain", entries,
        fmt::format("the bodies block {:.2g} % of the stream", 100 * blockage_of(tunnel_, all_, domain)));
  }

  /// A real tunnel's floor starts a little ahead of the model, where suction has taken the old layer away.
  /// Here the floor before that line runs with the stream, and so grows none.
  [[nodiscard]] std::string velocity_of_resting_floor() const {
    const Vec3 stream = tunnel_.axis;
    double front = 0;
    std::vector<std::string> terms, components;
    for (int axis = 0; axis < tunnel_.dimensions; ++axis) {
      if (stream[axis] == 0) continue;
      front += stream[axis] * (stream[axis] > 0 ? all_.bounds.min : all_.bounds.max)[axis];
      terms.push_back((stream[axis] == 1 ? "" : yaml_number(stream[axis]) + " * ") + "xyz"[axis]);
    }
    for (int axis = 0; axis < tunnel_.dimensions; ++axis) {
      components.push_back(stream[axis] == 0
                               ? "0"
                               : fmt::format("\"{} < {:.9g} ? {} : 0\"", fmt::join(terms, " + "),
                                             front - stated_.models[main_].layer_length(),
                                             yaml_number(tunnel_.speed * stream[axis])));
    }
    return fmt::format("[{}]", fmt::join(components, ", "));
  }

  void pick_faces() {
    const Vec3 stream = tunnel_.speed * tunnel_.stream();
    const std::string velocity = yaml_vector(stream, tunnel_.speed);
    const std::optional<TunnelGround>& ground = tunnel_.ground;
    Entries entries;
    bool has_stream = false;
    for (int face = 0; face < 2 * tunnel_.dimensions; ++face) {
      const CaseNode& given = root_["boundaries"][face_names.at(face)];
      std::string value = "{type: far_field, velocity: " + velocity + "}";
      if (tunnel_.span && face / 2 == 2) value = "periodic";
      if (ground && face == 2 * ground->axis)
        value = "{type: wall, velocity: " + (ground->moves ? velocity : velocity_of_resting_floor()) + "}";
      entries.emplace_back(face_names.at(face), value);
      const VectorExpression own = given["velocity"].expressions();
      has_stream = has_stream || !given.exists() || !std::ranges::all_of(own, &Expression::is_constant) ||
                   norm(evaluate(own, {}) - stream) < 1e-6 * tunnel_.speed;
    }
    pick_entries("boundaries", entries,
                 !ground ? "the stream has no bounds"
                 : ground->moves
                     ? "the stream has no bounds but the ground, which runs with it"
                     : "the stream has no bounds but the ground, whose layer starts one length ahead");
    if (!has_stream)
      warn(root_["tunnel"]["velocity"],
           "has no effect, since the case's own 'boundaries' bring another stream; remove those");
  }

  void pick_reference() {
    const ModelSize& first = stated_.models.front();
    Entries entries{{"velocity", yaml_number(tunnel_.speed)},
                    {"length", yaml_number(round_to_digits(first.reference_length, 6))}};
    // The frontal area would change with the angle, and spoil a polar.
    const bool takes_planform =
        tunnel_.dimensions == 3 && (root_["tunnel"]["angle_of_attack"].exists() ||
                                    std::holds_alternative<Polygon>(stated_.shapes.front()));
    if (takes_planform) {
      const double area = tunnel_.span ? *tunnel_.span * first.reference_length
                                       : planform_area(stated_.shapes.front(), first, tunnel_);
      if (area > 0) entries.emplace_back("area", yaml_number(round_to_digits(area, 5)));
    }
    entries.emplace_back("drag_direction", yaml_vector(tunnel_.stream(), 1));
    entries.emplace_back("lift_direction", yaml_vector(tunnel_.lift(), 1));
    pick_entries(
        "reference", entries,
        fmt::format("of the stream and {}'{}'", takes_planform ? "the planform of " : "", name_of_body(0)));
  }

  void pick_run() {
    const CaseNode& given = root_["run"];
    const TunnelRun run = tunnel_run(tunnel_, all_, stated_.models[main_]);
    // A case that gives the run's length gets all of it, and one that gives a goal gets no other.
    if (!given["until"].exists() && !given["steps"].exists()) {
      Entries entries{{"until", yaml_number(run.longest)}};
      const bool has_goal = given["steady"].exists() || given["confidence"].exists();
      if (!has_goal && run.steady) entries.emplace_back("steady", yaml_number(*run.steady));
      std::vector<std::string> goals;
      const auto add_goal = [&](std::size_t body, const char* result) {
        goals.push_back(fmt::format("{}: {:g}%", yaml_text("bodies." + name_of_body(body) + "." + result),
                                    run.drag_percent));
      };
      add_goal(main_, "cd");
      for (std::size_t body = 0; body < stated_.models.size() && goals.size() <= most_own_wakes; ++body)
        if (const char* result = heat_result_of(root_["bodies"].children[body])) add_goal(body, result);
      if (!has_goal) entries.emplace_back("confidence", fmt::format("{{{}}}", fmt::join(goals, ", ")));
      pick_entries("run", entries,
                   has_goal           ? "the longest that the goal should take"
                   : goals.size() > 1 ? "it stops once the drag and the heat transfer are known"
                                      : "it stops once the drag is known");
    }
    if (!run.start_up) return;
    if (!given["steps"].exists() && given["until"].number(run.longest) > 1.25 * *run.start_up)
      pick_entries("statistics", {{"from", yaml_number(*run.start_up)}},
                   "by then the layers and the wake have formed");
    pick_entries("initial", {{"perturbation", "0"}}, "a turbulent layer breaks any symmetry by itself");
  }

  const CaseNode& root_;
  const StatedTunnel& stated_;
  const Tunnel& tunnel_;
  Reading& reading_;
  const ModelSize all_;
  const std::size_t main_;
  std::vector<Pick> picks_;
  std::vector<std::string> warnings_;
};

}  // namespace

TunnelPicks pick_tunnel(const CaseNode& root, Reading& reading) {
  if (!root["tunnel"].exists()) return {};
  const std::optional<StatedTunnel> stated = read_tunnel(root, reading);
  return stated ? TunnelPicker(root, *stated, reading).pick() : TunnelPicks{};
}

}  // namespace ostro
