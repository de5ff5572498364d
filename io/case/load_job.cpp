// bytes -> text -> tree -> overrides -> checked against the table of keys -> structs
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/spelling.hpp"
#include "io/case/override.hpp"
#include "io/case/picked_job.hpp"
#include "io/case/read_motion.hpp"
#include "io/case/sections.hpp"
#include "io/case/setup_picks.hpp"
#include "io/case/text_file.hpp"
#include "io/job.hpp"
#include "setup/advice/motion_advice.hpp"
#include "setup/estimate/reference_directions.hpp"
#include "setup/motion/drum_box.hpp"
#include "setup/picks/motion_ramps.hpp"
#include "setup/picks/picks.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {
namespace {

constexpr int case_format = 1;
constexpr int case_limit_mebibytes = 4;
/// A probe with a shorter period is fed by the kernels, since stopping the solver for it would cost more.
constexpr double shortest_pause_steps = 50;

CaseNode read_document(std::string_view bytes, const std::filesystem::path& file) {
  CaseNode root = parse_document(decode_text(bytes, {file.string()}), file.string());
  if (root.kind == CaseNode::Kind::map) {
    root.where.line = 0;
    return root;
  }
  const bool is_empty = root.kind == CaseNode::Kind::absent || root.kind == CaseNode::Kind::empty;
  throw Error(ExitCode::bad_input,
              std::string(is_empty ? "the file is empty" : "this is not a case") +
                  "; a case is a YAML map with the keys domain, fluid, boundaries and run, each followed by "
                  "a colon and a space",
              {file.string()});
}

/// A newer format's keys would only bring misleading faults.
void refuse_newer_format(const CaseNode& root) {
  const CaseNode& format = root["format"];
  if (parse_plain_number(format.text).value_or(format.number()) <= case_format) return;
  throw Error(ExitCode::bad_input,
              fmt::format("this case has format {}, but this version of Ostro reads format {}; update Ostro",
                          in_quotes(format.text), case_format),
              {format.where.file, format.where.line, "format"});
}

/// A parameter that --set adds and nothing uses is a misspelling.
void check_added_parameters(const CaseNode& parameters, Reading& reading) {
  std::vector<std::string> names;
  for (const CaseNode& parameter : parameters.children) {
    if (!parameter.is_new) names.push_back(parameter.key);
  }
  for (const CaseNode& parameter : parameters.children) {
    if (!parameter.is_new || reading.scope.used.contains(parameter.key)) continue;
    reading.faults.add(parameter.where, "the case has no such parameter" +
                                            suggest(parameter.key, names, "its parameters are"));
  }
}

void check_potential_start(const CaseNode& root, const Case& flow, Reading& reading) {
  const bool has_inflow = any_boundary(flow, &BoundaryKind::brings_flow);
  // A faulty boundary may have been meant as the inflow.
  if (!flow.potential_start || has_inflow || !reading.faults.empty()) return;
  reading.faults.add(root["initial"]["velocity"].where,
                     "potential flow follows from a prescribed inflow, and no face or opening has one; give "
                     "a velocity, or remove it to start from rest");
}

void mark_frequent_probes(Job& job) {
  std::optional<double> time_step;
  for (std::size_t i = 0; i < job.flow.probes.size(); ++i) {
    const Span& own = job.output.probe_every[i];
    const Span& period = own.seconds || own.steps ? own : job.output.history_every;
    if (period.seconds && !time_step) time_step = derive_scaling(job.flow).units.time_step;
    const double steps =
        period.seconds && time_step ? *period.seconds / *time_step : double(period.steps.value_or(INT64_MAX));
    job.flow.probes[i].every_step = steps < shortest_pause_steps;
  }
}

/// A `spin` lets a case leave out its length, but only the body's shape tells whether it turns or slides.
void require_length_without_motion(const CaseNode& root, const Job& job, Reading& reading) {
  const CaseNode& run = root["run"];
  const bool has_length = run["until"].exists() || run["steps"].exists() || job.flow.is_tunnel;
  if (has_length || has_moving_bodies(job.flow) || !reading.faults.empty()) return;
  const Location& where = (run.exists() ? run : root).where;
  reading.faults.add({where.file, where.line, "run.until"},
                     "is missing; give it (seconds of flow time) or 'steps'");
}

void warn_of_paths(const Job& job, Reading& reading) {
  if (!has_moving_bodies(job.flow)) return;
  const Scaling scaling = derive_scaling(job.flow);
  const Span& length = job.run.length;
  const double until = length.seconds.value_or(double(length.steps.value_or(0)) * scaling.units.time_step);
  std::ranges::move(advise_on_paths(job.flow, scaling, until), std::back_inserter(reading.warnings));
}

void name_after_file(CaseNode& root, const std::filesystem::path& file) {
  if (root["name"].exists()) return;
  std::string stem = file.stem().string();
  if (!fault_of_name(stem).empty()) stem = "case";
  CaseNode name{.kind = CaseNode::Kind::scalar,
                .key = "name",
                .text = replaced(text_of_bytes(stem), unreadable_letter, "_"),
                .valid = true};
  if (!fault_of_name(name.text).empty()) name.text = "case";
  root.children.insert(root.children.begin(), name);
}

/// Conforms the document, and returns it with the keys written in that its fluid's preset and its tunnel
/// stand for. The given document is left without those.
CaseNode conform_and_expand(CaseNode& given, const std::vector<Pick>& box_picks, Reading& reading,
                            Case& flow) {
  const Reading unread = reading;
  CaseNode written = given;
  conform(given, reading);
  refuse_newer_format(given);
  CaseNode root = given;
  const auto write_in = [&](const std::vector<Pick>& picks, const Location& origin) {
    if (picks.empty()) return;
    for (const Pick& pick : picks) {
      apply_override(written, pick.key + "=" + pick.value, origin);
      flow.numerics.setup_picks.push_back(pick);
    }
    reading = unread;
    conform(root = written, reading);
  };
  if (reading.faults.empty()) write_in(pick_fluid(root, reading), given["fluid"].where);
  write_in(box_picks, given["domain"].where);
  if (!given["tunnel"].exists()) return root;

  // Nothing more can be checked of a case that has no domain yet.
  reading.faults.throw_if_any();
  const TunnelPicks tunnel = pick_tunnel(root, reading);
  reading.faults.throw_if_any();
  write_in(tunnel.picks, given["tunnel"].where);
  reading.warnings.insert(reading.warnings.end(), tunnel.warnings.begin(), tunnel.warnings.end());
  flow.is_tunnel = true;
  flow.wake_width = tunnel.wake_width;
  return root;
}

std::vector<Pick> picks_for_box(const CaseNode& section, const Domain& box) {
  const auto pick = [&](const char* key, Vec3 value) {
    const std::array parts{value.x, value.y, value.z};
    return Pick{fmt::format("domain.{}", key),
                fmt::format("[{:.15g}]", fmt::join(std::span(parts).first(box.dimensions), ", ")),
                "a vessel that moves needs seven cells round it"};
  };
  std::vector<Pick> picks{pick("origin", box.origin), pick("size", box.spacing * to_real(box.cells))};
  if (section["cells"].exists()) picks.push_back(pick("cells", to_real(box.cells)));
  return picks;
}

/// A case whose box proves too tight for a moving vessel is read again, with `box_picks`.
Job parse_in_box(std::string_view bytes, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides, Ranks& ranks,
                 const std::vector<Pick>& box_picks) {
  CaseNode given = read_document(bytes, file);
  refuse_newer_format(given);
  std::error_code ignored;
  Reading reading{.folder = std::filesystem::weakly_canonical(
                      std::filesystem::absolute(file, ignored).parent_path(), ignored),
                  .several_ranks = ranks.count() > 1};
  for (const std::string& assignment : overrides) {
    try {
      apply_override(given, assignment);
    } catch (const Error& error) {
      reading.faults.add({}, error);
    }
  }
  Job job;
  const CaseNode root = conform_and_expand(given, box_picks, reading, job.flow);
  name_after_file(given, file);

  job.description = root["description"].word();
  const std::optional<Domain> domain = read_domain(root, reading);
  job.flow.name = given["name"].word();
  read_settings(root, domain, reading, job.flow);
  read_scalars(root, reading, job.flow);
  job.flow.execution.ranks = &ranks;
  job.flow.faces = read_faces(root["boundaries"], domain, reading);
  const std::optional<Domain> finest = read_finest_grid(root["refine"], domain, reading);
  job.flow.bodies = read_bodies(root["bodies"], finest, reading);
  read_refine(root, finest, reading, job.flow);
  job.flow.openings = read_openings(root["openings"], finest, reading);
  read_forcing(root, domain, reading, job.flow);
  read_plan(root, domain, reading, job);
  check_potential_start(root, job.flow, reading);
  check_added_parameters(root["parameters"], reading);
  require_length_without_motion(root, job, reading);
  reading.faults.throw_if_any();

  complete_motions(root, finest.value(), reading, job);
  if (const std::optional<Domain> box = box_picks.empty() ? box_round_drums(job.flow) : std::nullopt)
    return parse_in_box(bytes, file, overrides, ranks, picks_for_box(root["domain"], *box));
  const bool has_seconds = job.run.length.seconds.has_value();
  // A jump would only confuse the picks. Where the length is in steps or picked, it is known after them.
  check_paths(root, job.flow, job.run.length.seconds.value_or(0));
  pick_motion_ramps(
      job.flow, [&](std::size_t body) { return !root["bodies"].children[body]["motion"]["ramp"].exists(); });
  Reference& reference = job.flow.reference;
  if (!root["reference"]["drag_direction"].exists())
    reference.drag_direction = usual_drag_direction(job.flow);
  if (!root["reference"]["lift_direction"].exists())
    reference.lift_direction = usual_lift_direction(job.flow);
  complete_heat(root, reading, job);
  pick_numerics(job.flow);
  pick_motion_run(root, job);
  if (const Span& length = job.run.length; !has_seconds && has_moving_bodies(job.flow))
    check_paths(
        root, job.flow,
        length.seconds.value_or(double(length.steps.value_or(0)) * derive_scaling(job.flow).units.time_step));
  warn_of_paths(job, reading);
  mark_frequent_probes(job);
  job.warnings = std::move(reading.warnings);
  job.given_yaml =
      (root["format"].exists() ? "" : fmt::format("format: {}\n", case_format)) + write_document(given);
  record_picks(job);
  return job;
}

}  // namespace

Job parse_job(std::string_view bytes, const std::filesystem::path& file,
              const std::vector<std::string>& overrides, Ranks& ranks) {
  return parse_in_box(bytes, file, overrides, ranks, {});
}

Job load_job(const std::filesystem::path& file, const std::vector<std::string>& overrides, Ranks& ranks) {
  return parse_job(read_small_file(file, case_limit_mebibytes, {}), file, overrides, ranks);
}

}  // namespace ostro
