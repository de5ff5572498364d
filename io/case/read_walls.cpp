// The keys that only `collision: moments` can serve: the wall model, roughness and Vreman's eddy viscosity.
#include <fmt/format.h>

#include "collision/operators.hpp"
#include "io/case/sections.hpp"
#include "setup/capabilities.hpp"

namespace ostro {
namespace {

/// A key that asks for stored moments, and what it asks for.
struct MomentDemand {
  Location where;
  const char* what;
};

bool is_rough(const CaseNode& wall) { return wall["roughness"].number() > 0; }

void check_image_wall(const CaseNode& body, const std::string& usual_model, Reading& reading) {
  const char* why = "a voxel image has no surface on which to model the boundary layer";
  const std::string own = body["wall_model"].word("auto");
  if (is_rough(body)) reading.faults.add(body["roughness"].where, fmt::format("{}; remove it", why));
  if (own == "log_law")
    reading.faults.add(body["wall_model"].where, fmt::format("{}; remove it, or use a mesh", why));
  if (own == "auto" && usual_model == "log_law") {
    reading.faults.add(
        body["voxels"].where,
        fmt::format("numerics.wall_model is log_law, but {}; give this body wall_model: none", why));
  }
}

void check_wall(const CaseNode& wall, const std::string& usual_model, Reading& reading,
                std::vector<MomentDemand>& demands) {
  const std::string own = wall["wall_model"].word("auto");
  if (own == "log_law") demands.push_back({wall["wall_model"].where, "the wall model"});
  if (!is_rough(wall) || own == "log_law") return;
  if (own == "auto" && usual_model != "none")
    return demands.push_back({wall["roughness"].where, "roughness"});
  reading.faults.add(wall["roughness"].where,
                     fmt::format("acts through the wall model, but {} is none; remove the roughness, or give "
                                 "this wall wall_model: log_law",
                                 own == "none" ? "this wall's wall_model" : "numerics.wall_model"));
}

std::vector<MomentDemand> check_walls(const CaseNode& root, Reading& reading) {
  const CaseNode& numerics = root["numerics"];
  const std::string usual_model = numerics["wall_model"].word("auto");
  std::vector<MomentDemand> demands;
  if (numerics["les"]["model"].word() == "vreman")
    demands.push_back({numerics["les"]["model"].where, "Vreman's eddy viscosity"});
  if (usual_model == "log_law") demands.push_back({numerics["wall_model"].where, "the wall model"});
  for (const CaseNode& face : root["boundaries"].children) {
    const BoundaryKind* kind = boundary_kind_named(face["type"].word());
    if (kind != nullptr && kind->is_wall()) check_wall(face, usual_model, reading, demands);
  }
  for (const CaseNode& body : root["bodies"].children) {
    if (body["voxels"].exists()) {
      check_image_wall(body, usual_model, reading);
    } else {
      check_wall(body, usual_model, reading, demands);
    }
  }
  return demands;
}

}  // namespace

WallFinish read_wall_finish(const CaseNode& wall) {
  const std::string model = wall["wall_model"].word("auto");
  return {model == "auto" ? std::nullopt : std::optional(model == "log_law"), wall["roughness"].number()};
}

void check_moment_keys(const CaseNode& root, const Numerics& numerics, Reading& reading) {
  const std::vector<MomentDemand> demands = check_walls(root, reading);
  const Automatic& automatic = numerics.automatic;
  if (!automatic.collision && !stores_moments(numerics)) {
    for (const MomentDemand& demand : demands) {
      reading.faults.add(demand.where,
                         fmt::format("{} needs the moments collision, but numerics.collision is {}; remove "
                                     "one of the two keys",
                                     demand.what, numerics.collision));
    }
    return;
  }
  if (automatic.collision && demands.empty()) return;

  const std::string subject = automatic.collision
                                  ? fmt::format("{} ({}) needs the moments collision, which",
                                                demands.front().what, demands.front().where.key)
                                  : "the moments collision";
  if (!automatic.precision && numerics.precision == "fp64") {
    reading.faults.add(root["numerics"]["precision"].where,
                       subject + " has no fp64; set numerics.precision to fp32");
  }
  // The lattice of a collision that the case names has been checked with it.
  const Numerics wanted{.lattice = numerics.lattice, .collision = StoredMoments::name};
  if (automatic.collision && !automatic.lattice && !why_unsuited(wanted).empty()) {
    reading.faults.add(
        root["numerics"]["lattice"].where,
        fmt::format("{} cannot run on {}; remove numerics.lattice", subject, numerics.lattice));
  }
}

}  // namespace ostro
