#include "solver/physics/boundaries.hpp"

#include <algorithm>

#include "setup/capabilities.hpp"
#include "setup/picks/wall_rules.hpp"

namespace ostro {
namespace {

/// The largest power of two by which a sum of at most `bound` still fits a signed 64-bit count.
double count_scale(double bound) { return std::ldexp(1.0, 61 - std::ilogb(std::max(bound, 64.0))); }

double value_of(Tally::Count count, double scale) { return double(std::int64_t(count)) / scale; }

/// The first face besides its own that a face's link passes and that has the trait, or -1.
int other_face_on(const Case& flow, const Crossing& crossing, Int3 c, bool (BoundaryKind::*trait)() const) {
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) {
    const int upstream = crossing.cell[axis] - c[axis], face = 2 * axis + (upstream < 0 ? 0 : 1);
    if (axis == crossing.owner / 2 || (upstream >= 0 && upstream < flow.domain.cells[axis])) continue;
    if ((flow.faces[face].kind().*trait)()) return face;
  }
  return -1;
}

/// Whether a wall's link also crosses another wall or a slip face. Such an edge must rest, or it would pump
/// mass.
bool passes_closed_edge(const Case& flow, const Crossing& crossing, Int3 c) {
  return other_face_on(flow, crossing, c, &BoundaryKind::is_impermeable) >= 0;
}

}  // namespace

Boundaries::Boundaries(const Case& flow, const Scaling& scaling, const Crossings& crossings,
                       const Share& share)
    : flow_(flow),
      scaling_(scaling),
      lattice_{lattice_velocities(flow.numerics.lattice)},
      edges_rest_(wall_edges_rest(flow, scaling)),
      wall_rule_(choose_wall_rule(flow, scaling)) {
  Lattices::for_each([&]<class L>() {
    if (flow.numerics.lattice != L::name) return;
    for (const Int3 c : lattice_.velocities) lattice_.weights.push_back(weight_of<L>(c));
  });
  add_bodies(crossings, share);
  add_faces_and_openings(make_eddies(crossings, share));
  add_inlets(crossings, share);
  scale_tallies(crossings, share);
  outlets_.prepare(drivers_, surfaces_, outlet_area(crossings, share));
}

bool Boundaries::reread(std::uint32_t driver) {
  if (driver < flow_.bodies.size()) {
    move_body(driver);
    return true;
  }
  drivers_[driver].read(boundary_of_driver(driver), signals_, units_);
  if (std::optional<FreeStream>& stream = drivers_[driver].stream) {
    stream->read(surfaces_[driver], whole_);
    outlets_.follow_inflow(drivers_, surfaces_);
    return true;
  }
  return (drivers_[driver].inlet || whole_.has_levels()) && outlets_.follow_inflow(drivers_, surfaces_);
}

void Boundaries::move_body(std::size_t number) {
  const Body& body = flow_.bodies[number];
  const auto move = [&](Surface& surface) {
    surface.velocity = body.velocity / units_.velocity();
    surface.spin = units_.time_step * body.spin;
  };
  move(surfaces_[number]);
  for (const auto& [image, surface] : image_surfaces_) {
    if (image[0] == int(number)) move(surfaces_[surface]);
  }
  if (body.slides()) drivers_[number].has_moved = true;
}

// A closed surface pumps nothing. One that ends on another wall pumps a little, where the grid cuts their
// edge. One that pumps much is meant to, as a piston is. A level's part of a surface also pumps where it
// meets another level's, and each part is made tight by itself.
double Boundaries::pumped_by(std::size_t body) const {
  const BodySums& sums = drivers_[body].sums;
  const Surface& surface = surfaces_[body];
  const double pumped = dot(sums.direction, surface.velocity) + dot(sums.moment, surface.spin);
  const double closed_radius = flow_.domain.dimensions == 2 ? sums.area / 6 : std::sqrt(sums.area / 12);
  const double radius = sums.seam_area > 0 ? sums.mean_arm : closed_radius;
  const double most =
      (0.02 * sums.area + 0.5 * sums.seam_area) * (norm(surface.velocity) + radius * norm(surface.spin));
  return std::abs(pumped) < most && sums.interpolated_links > 0 ? pumped / sums.interpolated_links : 0;
}

void Boundaries::add_bodies(const Crossings& crossings, const Share& share) {
  for (const BodySums& sums : sum_body_links(flow_, whole_, units_, lattice_, crossings, share)) {
    const auto number = std::uint32_t(drivers_.size());
    drivers_.push_back({.sums = sums});
    surfaces_.push_back({.pivot = (flow_.bodies[number].center - flow_.domain.center_of({})) / units_.spacing,
                         .tally = number});
    move_body(number);
  }
}

std::vector<std::optional<InletEddies>> Boundaries::make_eddies(const Crossings& crossings,
                                                                const Share& share) {
  std::vector<std::optional<InletEddies>> eddies(flow_.faces.size() + flow_.openings.size());
  for (const BoundaryView& inlet : boundaries_with(flow_, &BoundaryKind::is_inlet)) {
    if (inlet.turbulence == nullptr) continue;
    std::vector<Crossing> links;
    std::ranges::copy_if(crossings.links, std::back_inserter(links), [&](const Crossing& link) {
      return driver_of(link) == flow_.bodies.size() + inlet.number;
    });
    const auto is_active = [&](const Crossing& link) { return whole_.plan().is_active(link.cell); };
    if (whole_.has_levels() && !share.ranks->any(std::ranges::any_of(links, is_active))) continue;
    const std::uint32_t first_column = signals_.leave_to_device(links.size());
    eddies[inlet.number].emplace(flow_, scaling_, lattice_, inlet, std::move(links), crossings, share,
                                 first_column);
  }
  return eddies;
}

std::vector<const InletEddies*> Boundaries::inlet_eddies() const {
  std::vector<const InletEddies*> found;
  for (const Driver& driver : drivers_) {
    if (driver.eddies) found.push_back(&*driver.eddies);
  }
  return found;
}

double Boundaries::first_value(Link link, const LinkTerms& terms) const {
  const Driver& driver = drivers_[link.surface];
  if (driver.eddies) {
    const EddyLink& own = driver.eddies->links()[terms.signal - driver.eddies->first_column()];
    return own.mean * signals_.value_of(own.signal, 0);
  }
  if (LinkRule(link.rule) != LinkRule::far_field) return terms.amplitude * signals_.value_of(terms.signal, 0);
  const Int3 c = lattice_.velocities[link.direction];
  double inward = 0;
  for (int axis = 0; axis < 3; ++axis) inward += c[axis] * signals_.value_of(terms.signal + axis, 0);
  return terms.amplitude * inward;
}

void Boundaries::add_faces_and_openings(std::vector<std::optional<InletEddies>> eddies) {
  const double magic =
      std::min(effective_magic(flow_.numerics.collision, scaling_.tau, scaling_.magic), 0.25);
  for (std::size_t number = 0; number < flow_.faces.size() + flow_.openings.size(); ++number) {
    const BoundaryView boundary = boundary_of(flow_, number);
    Driver& driver =
        drivers_.emplace_back(Driver{.kind = boundary.kind, .eddies = std::move(eddies[number])});
    const bool exists = boundary.opening != nullptr || int(number / 2) < flow_.domain.dimensions;
    if (exists && boundary.kind->is_port()) {
      driver.port = int(port_names_.size());
      port_names_.push_back(boundary.name);
    }
    driver.read(boundary, signals_, units_);
    surfaces_.push_back({.normal = boundary.normal,
                         .tally = std::uint32_t(flow_.bodies.size() + std::max(driver.port, 0)),
                         .is_port = true,
                         .magic = float(magic)});
    if (boundary.kind->is_far_field())
      driver.stream.emplace(flow_, scaling_, int(number), signals_).read(surfaces_.back(), whole_);
  }
}

// A level fits only its active part of a face, so that the parts of all levels add up to the face's flow
// rate.
void Boundaries::add_inlets(const Crossings& crossings, const Share& share) {
  const Domain& domain = flow_.domain;
  std::vector<std::vector<Crossing>> links(drivers_.size());
  std::array<bool, 6> is_cut{};
  for (const Crossing& link : crossings.links) {
    if (!share.owned.contains(link.cell)) continue;
    if (port_of(link) >= 0 && whole_.plan().is_active(link.cell)) links[driver_of(link)].push_back(link);
    for (int face = 0; link.kind == Crossing::Kind::body && face < 2 * domain.dimensions; ++face)
      is_cut[face] |= link.cell[face / 2] == (face % 2 == 0 ? 0 : domain.cells[face / 2] - 1);
  }

  std::optional<Scene> made;
  const auto scene = [&]() -> const Scene& { return made ? *made : made.emplace(domain, flow_.bodies); };
  const auto aperture_of = [&](const BoundaryView& inlet) -> std::optional<Aperture> {
    // An image has no other surface than its voxels, and the links measure those exactly.
    if (has_image(flow_.bodies)) return std::nullopt;
    if (inlet.opening == nullptr)
      return Aperture::of_face(domain, share.ranks->any(is_cut[inlet.number]) ? &scene() : nullptr,
                               int(inlet.number), whole_.plan().is_alone() ? nullptr : &whole_.plan().active);
    const auto [height, roughness] = crossings.caps[inlet.number - flow_.faces.size()];
    return Aperture::of_disc(scene(), inlet.center + height * domain.spacing * inlet.normal, inlet.normal,
                             inlet.opening->radius, roughness * domain.spacing);
  };
  for (const BoundaryView& inlet : boundaries_with(flow_, &BoundaryKind::is_inlet)) {
    const std::size_t number = flow_.bodies.size() + inlet.number;
    Driver& driver = drivers_[number];
    driver.inlet.emplace(flow_, scaling_, lattice_, inlet, std::move(links[number]), aperture_of(inlet))
        .fit(driver.value);
    if (driver.inlet && driver.eddies) driver.eddies->fit(*driver.inlet, driver.value);
  }
}

double Boundaries::outlet_area(const Crossings& crossings, const Share& share) const {
  // Whole numbers add up alike in any order.
  constexpr double area_counts = 1 << 20;
  std::int64_t area = 0;
  for (const Crossing& link : crossings.links) {
    if (!share.owned.contains(link.cell) || !drivers_[driver_of(link)].kind->holds_pressure()) continue;
    const Int3 c = lattice_.velocities[link.direction];
    if (dot(c, c) == 1 && !link.is_off_center())
      area += std::llround(area_counts * dot(to_real(c), normal_of(link)));
  }
  return double(share.ranks->total(area)) / area_counts;
}

void Boundaries::scale_tallies(const Crossings& crossings, const Share& share) {
  const std::size_t bodies = flow_.bodies.size();
  std::vector<std::uint64_t> links(bodies + port_names_.size());
  for (const Crossing& link : crossings.links) {
    const bool is_tallied = link.kind == Crossing::Kind::body || port_of(link) >= 0;
    if (is_tallied && share.owned.contains(link.cell)) ++links[surfaces_[driver_of(link)].tally];
  }
  share.ranks->sum(links);

  // A population's deviation is well below 1, so a link hands over less than that.
  const double diagonal = norm(to_real(flow_.domain.cells));
  for (std::size_t tally = 0; tally < links.size(); ++tally) {
    const double arm = 2 * diagonal + (tally < bodies ? norm(surfaces_[tally].pivot) : 0);
    scales_.emplace_back(count_scale(double(links[tally])), count_scale(double(links[tally]) * arm));
  }
  for (Surface& surface : surfaces_) {
    if (surface.tally >= scales_.size()) continue;
    // The tallies of a level's steps within one of the coarsest's add up to their mean.
    surface.force_scale = scales_[surface.tally].first / whole_.plan().substeps();
    surface.torque_scale = scales_[surface.tally].second / whole_.plan().substeps();
  }
}

std::uint32_t Boundaries::surface_of_body(int body, Triple<std::int8_t> image) {
  if (image == Triple<std::int8_t>{}) return body;
  const auto [entry, is_new] =
      image_surfaces_.try_emplace({body, image.x, image.y, image.z}, surfaces_.size());
  if (is_new) {
    Surface moved = surfaces_[body];
    for (int axis = 0; axis < 3; ++axis) moved.pivot[axis] += double(image[axis]) * flow_.domain.cells[axis];
    surfaces_.push_back(moved);
  }
  return entry->second;
}

std::pair<Link, LinkTerms> Boundaries::make_link(const Crossing& crossing) {
  if (crossing.kind == Crossing::Kind::body) return make_body_link(crossing);
  Driver& driver = drivers_[driver_of(crossing)];
  Link link{.direction = crossing.direction,
            .rule = unsigned(driver.rule()),
            .mirrored_axes = crossing.mirrored_axes,
            .tallied = driver.port >= 0 ? 1U : 0U,
            .surface = driver_of(crossing)};
  if (driver.kind->is_wall()) {
    if (crossing.kind == Crossing::Kind::face && has_wall_model(flow_, flow_.faces[crossing.owner])) {
      link.rule = unsigned(LinkRule::specular);
      return {link, {}};
    }
    const Int3 c = lattice_.velocities[crossing.direction];
    if (passes_closed_edge(flow_, crossing, c) || (edges_rest_ && passes_closed_edge(flow_, crossing, -c)))
      return {link, {}};
    // What a moving wall drags through its edge with an outlet leaves by that outlet.
    if (const int outlet = other_face_on(flow_, crossing, c, &BoundaryKind::is_open); outlet >= 0) {
      link.tallied = 1;
      link.surface = std::uint32_t(flow_.bodies.size() + outlet);
    }
  }
  const Vec3 position = position_of(crossing, flow_.domain, lattice_.velocities);
  const SignalTerm term = driver.term(crossing, position, lattice_, units_);
  return {link, {.amplitude = term.amplitude, .signal = term.signal}};
}

std::pair<Link, LinkTerms> Boundaries::make_body_link(const Crossing& crossing) {
  const Link link{.direction = crossing.direction,
                  .rule = unsigned(LinkRule::interpolated_wall),
                  .tallied = 1,
                  .surface = surface_of_body(crossing.owner, crossing.image)};
  // A rigid motion has the same speed along the whole link.
  const Surface& surface = surfaces_[link.surface];
  const Vec3 velocity = surface.velocity + cross(surface.spin, to_real(crossing.cell) - surface.pivot);
  const Vec3 factor =
      wall_momentum_factor(lattice_.weights[crossing.direction], lattice_.velocities[crossing.direction]);
  return {link, {.amplitude = dot(factor, velocity), .interpolation = interpolation_for(crossing.fraction)}};
}

SignalTerm Boundaries::velocity_of_face(int face, Vec3 position, int axis) {
  Vec3 factor;
  factor[axis] = 1 / units_.velocity();
  return drivers_[flow_.bodies.size() + face].value.term(position, factor, axis);
}

bool Boundaries::is_at_rest(Link link) const {
  const Surface& surface = surfaces_[link.surface];
  return !surface.is_port && !has_moved(surface.tally);
}

bool Boundaries::touches_resting_face(Int3 cell) const {
  for (int face = 0; face < 2 * flow_.domain.dimensions; ++face) {
    const int axis = face / 2, outermost = face % 2 == 0 ? 0 : flow_.domain.cells[axis] - 1;
    if (cell[axis] == outermost && sticks_at_rest(flow_, flow_.faces[face])) return true;
  }
  return false;
}

BodyLoad Boundaries::load_on(int body, std::span<const Tally> tallies) const {
  const auto [force_scale, torque_scale] = scales_[body];
  BodyLoad load = drivers_[body].sums.buoyancy;
  for (int axis = 0; axis < 3; ++axis) {
    load.force[axis] += units_.force() * value_of(tallies[body].counts[Tally::force + axis], force_scale);
    load.torque[axis] +=
        units_.force() * units_.spacing * value_of(tallies[body].counts[Tally::torque + axis], torque_scale);
  }
  const BodyLoad& buoyancy = drivers_[body].sums.buoyancy;
  load.power = dot(buoyancy.force - load.force, flow_.bodies[body].velocity) +
               dot(buoyancy.torque - load.torque, flow_.bodies[body].spin);
  return load;
}

double Boundaries::flow_rate_through(int port, std::span<const Tally> tallies) const {
  const std::size_t tally = flow_.bodies.size() + port;
  return units_.flow_rate() * value_of(tallies[tally].counts[Tally::inflow], scales_[tally].first);
}

}  // namespace ostro
