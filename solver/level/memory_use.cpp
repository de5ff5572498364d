// A run holds the grid and its links throughout. Its phases come one after another, and each adds arrays of
// its own, so the peak is what is held plus the largest phase. Each term below names the arrays that it
// stands for, and tests/memory holds the sum against measured peaks.
#include "solver/level/memory_use.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "backend/grid/average_tasks.hpp"
#include "backend/grid/poisson.hpp"
#include "backend/moments/shell.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/placement.hpp"
#include "geometry/wall_fit.hpp"
#include "geometry/wall_gauges.hpp"
#include "setup/capabilities.hpp"
#include "solver/level/block_links.hpp"

namespace ostro {
namespace {

double cells_in(Int3 extents) { return double(extents.x) * extents.y * extents.z; }

MemoryUse larger_use(std::initializer_list<MemoryUse> uses) {
  return {std::ranges::max_element(uses, {}, &MemoryUse::device)->device,
          std::ranges::max_element(uses, {}, &MemoryUse::host)->host};
}

class MemoryModel {
 public:
  MemoryModel(const Case& flow, const Machine& machine, const StoragePlan& plan,
              const GeometryCounts& geometry, double device_free)
      : flow_(flow),
        machine_(machine),
        plan_(plan),
        geometry_(geometry),
        device_free_(device_free),
        is_cpu_(machine.device->backend() == "cpu"),
        ranks_(flow.execution.ranks->count()),
        cell_bytes_(double(machine.values) * machine.stored_bytes),
        links_of_face_cell_(double(std::ranges::count(machine.velocities, 1, &Int3::x))),
        places_(population_bytes(flow, plan, geometry.porosity) / (2 * cell_bytes_)) {
    for (const BlockExtent& block : plan.extents) {
      if (block.rank == flow.execution.ranks->rank()) count_block(block);
    }
    cut_links_ = geometry.cut_links / ranks_ * stored_cells_ / own_cells_;
    if (geometry.cut_links > 0) modelled_share_ = geometry.modelled_links / geometry.cut_links;
    // Averaged over the directions of a surface, a cell beside it has about this many of its links cut.
    const double links_of_wall_cell = (machine.directions + 1) / 4.5;
    wall_cells_ = std::min(cut_links_ / links_of_wall_cell, geometry.porosity * stored_cells_);
    driven_links_ += (1 - modelled_share_) * geometry.sliding_links / ranks_;
    for (const Opening& opening : flow.openings) {
      const double radius = opening.radius / flow.domain.spacing;
      const double cells = flow.domain.dimensions == 2 ? 2 * radius : std::numbers::pi * radius * radius;
      driven_links_ += std::min(cells * links_of_face_cell_, geometry.cut_links) / ranks_;
    }
  }

  [[nodiscard]] MemoryUse peak(const RunDemands& demands) const {
    const MemoryUse linked = grid() + links() + on_host(demands.earlier_flow_bytes);
    const auto [tuning, shell] = shells(linked);
    const MemoryUse ready = linked + shell + halos() + field_reader(demands) + scalars(demands) + motion();
    // The last snapshot may still be on its way to the disk while pictures and surfaces are made.
    const MemoryUse running = held(demands);
    const MemoryUse with_stream_function = running + stream_function(demands) + on_host(demands.writer_bytes);
    return larger_use({on_device(demands.earlier_run.device) + on_host(demands.earlier_run.host),
                       linked + linking(), linked + tuning, ready + start(demands, ready),
                       running + stream_function_solve(demands, running) + snapshots(demands),
                       with_stream_function + checkpoint(demands),
                       with_stream_function + snapshots(demands) + on_host(demands.picture_bytes),
                       with_stream_function + snapshots(demands) + surface_file(demands)});
  }

  /// What stays for the whole run.
  [[nodiscard]] MemoryUse held(const RunDemands& demands) const {
    const MemoryUse shell = shells(grid() + links() + on_host(demands.earlier_flow_bytes)).second;
    return grid() + links() + shell + halos() + field_reader(demands) + averages(demands) +
           surface_means(demands) + scalars(demands) + motion();
  }

 private:
  void count_block(const BlockExtent& block) {
    const Int3 size = block.layout.cells;
    stored_cells_ += cells_in(size);
    own_cells_ += cells_in(block.owned.extents());
    own_extents_ = block.owned.extents();
    for (int number = 0; number < 2 * flow_.domain.dimensions; ++number) {
      const int axis = number / 2;
      const Face& face = flow_.faces[number];
      const bool touches = number % 2 == 0 ? block.stored.begin[axis] <= 0
                                           : block.stored.end[axis] >= flow_.domain.cells[axis];
      if (!touches || face.kind().is_periodic()) continue;
      const double cells = geometry_.porosity * cells_in(size) / size[axis];
      bounding_cells_ += cells;
      const bool is_modelled = has_wall_model(flow_, face);
      if (is_modelled) modelled_face_cells_ += cells;
      if (!is_modelled && !face.kind().is_slip()) unmirrored_face_cells_ += cells;
      if (is_modelled || face.is_resting_wall()) continue;
      face_cells_ += cells;
      if (!face.kind().is_slip()) driven_links_ += cells * links_of_face_cell_;
      if (face.turbulence && face.turbulence->intensity > 0) eddy_links_ += cells * links_of_face_cell_;
    }
  }

  [[nodiscard]] static MemoryUse on_device(double bytes) { return {bytes, 0}; }
  [[nodiscard]] MemoryUse on_host(double bytes) const {
    return is_cpu_ ? on_device(bytes) : MemoryUse{0, bytes};
  }
  [[nodiscard]] MemoryUse on_both(double bytes) const { return on_device(bytes) + on_host(bytes); }
  [[nodiscard]] double planes(double count) const { return count * sizeof(double) * own_cells_; }
  /// The same with a margin of cells on every side.
  [[nodiscard]] double patch(double count, int margin) const {
    const Int3 margins{margin, margin, flow_.domain.dimensions == 3 ? margin : 0};
    return planes(count) * cells_in(flow_.domain.cells + 2 * margins) / cells_in(flow_.domain.cells);
  }
  [[nodiscard]] double listed_cell_bytes() const {
    return sizeof(CellKey) + (wall_cells_ + face_cells_ > 0 ? sizeof(RestingLinks) : 0);
  }
  [[nodiscard]] double listed_cells() const { return plan_.sparse ? places_ : wall_cells_ + face_cells_; }
  /// The values of a zone for each cell, as if it were everywhere.
  [[nodiscard]] double zone_values() const {
    const bool has_force = std::ranges::any_of(flow_.acceleration, &Expression::uses_position);
    return (has_force ? flow_.domain.dimensions : 0) + (flow_.viscosity_field ? 2 : 0);
  }

  /// The populations, the list of cells, the zone, and the masks of one bit a cell.
  [[nodiscard]] MemoryUse grid() const {
    const double mask = stored_cells_ / 8;
    return on_device(2 * cell_bytes_ * places_ + listed_cells() * listed_cell_bytes() +
                     places_ * zone_values() * machine_.real_bytes) +
           on_both(2 * mask) + (plan_.sparse ? on_both(mask) : MemoryUse{});
  }

  /// The cells and links whose walls are interpolated, which those of an image or a wall model are not.
  [[nodiscard]] double interpolated_share() const {
    return geometry_.cut_links > 0 ? 1 - geometry_.image_links / geometry_.cut_links - modelled_share_ : 0;
  }

  /// The values in BoundaryMemory.
  [[nodiscard]] double remembered_values() const {
    return driven_links_ +
           interpolated_share() * (wall_cells_ + (geometry_.remembers_curvature ? cut_links_ : 0));
  }

  /// CutWalls and WallTables, with the tables' copy on the device, and the cells of the modelled faces.
  [[nodiscard]] MemoryUse modelled_walls() const {
    // These were measured on spheres and circles, for a cell's area of wall.
    const bool is_flat = flow_.domain.dimensions == 2;
    const double host_bytes = is_flat ? 1000 : 10'600, device_bytes = is_flat ? 500 : 4800;
    const double area = modelled_share_ * cut_links_ / links_of_face_cell_;
    return on_host(area * host_bytes) + on_device(area * device_bytes) +
           on_both(modelled_face_cells_ * sizeof(FaceCell));
  }

  /// BlockShell. Its pool holds the populations of the listed cells, and of one more layer.
  [[nodiscard]] MemoryUse moment_shell() const {
    const double listed = wall_cells_ + unmirrored_face_cells_;
    const double pooled = std::min(2 * listed, stored_cells_);
    return on_device(listed * sizeof(ListedCell) +
                     pooled * (machine_.directions * sizeof(float) + sizeof(CellKey)) +
                     stored_cells_ / 32 * sizeof(IndexWord));
  }

  /// Voxelization::links, and BlockLinks with its copies on the device.
  [[nodiscard]] MemoryUse links() const {
    const double tables =
        driven_links_ * (sizeof(Link) + sizeof(LinkTerms)) +
        interpolated_share() * (wall_cells_ * sizeof(WallCell) + cut_links_ * sizeof(float));
    // A large turbulent inlet has the fewest rows and slices.
    const MemoryUse eddies =
        on_both(eddy_links_ * sizeof(EddyLink)) + on_host(eddy_links_ * (sizeof(Crossing) + sizeof(Vec3))) +
        on_device(eddy_links_ * sizeof(double) * (most_steps_per_pass + SliceBlend::slices + 1));
    return eddies + modelled_walls() + on_both(tables) +
           on_device(3 * sizeof(double) * (remembered_values() + driven_links_)) +
           on_host(cut_links_ * sizeof(CutLink) + driven_links_ * sizeof(DrivenLink) +
                   remembered_values() * sizeof(Remembered) +
                   (wall_cells_ + face_cells_) * (sizeof(CellKey) + sizeof(RestingLinks)));
  }

  /// The crossings, and the host's copy of the list of cells or of the zone.
  [[nodiscard]] MemoryUse linking() const {
    const double crossings = (cut_links_ + face_cells_ * links_of_face_cell_) * sizeof(Crossing);
    const double zone = places_ * zone_values() * double(sizeof(double) + sizeof(float));
    return on_host(std::max(crossings + listed_cells() * listed_cell_bytes(), zone));
  }

  /// Block::Shell for passes of `depth` steps; nothing if the block would refuse it.
  [[nodiscard]] double shell_bytes(int depth, double room) const {
    if (depth < 2) return 0;
    const double cells = std::min((wall_cells_ + face_cells_) * (2 * depth - 1), places_);
    const double bytes = cells * (std::min(2, depth - 1) * cell_bytes_ + listed_cell_bytes());
    const bool is_automatic = flow_.execution.steps_per_pass == 0;
    return bytes > 0.9 * room || (is_automatic && cells > most_listed_share * stored_cells_) ? 0 : bytes;
  }

  /// The most that is held while depths are timed, and what stays. The timing decides which shells are
  /// kept, so each one that may be counts half.
  [[nodiscard]] std::pair<MemoryUse, MemoryUse> shells(const MemoryUse& held) const {
    if (machine_.stores_moments) return {moment_shell(), moment_shell()};
    if (plan_.sparse) return {};
    const double room = device_free_ - held.device;
    if (flow_.execution.steps_per_pass > 0) {
      const MemoryUse shell = on_device(shell_bytes(plan_.halo_width, room));
      return {shell, shell};
    }
    double largest = 0, before = 0;
    for (const int depth : machine_.stepper->promising_depths()) {
      if (const double bytes = shell_bytes(depth, room); bytes > 0) before = std::exchange(largest, bytes);
    }
    return {on_device(largest + before / 2), on_device(largest / 2)};
  }

  /// The lists of the halos' cells, and the messages to and from other ranks. A CPU sends whole layers as
  /// they lie.
  [[nodiscard]] MemoryUse halos() const {
    const double cells = (stored_cells_ - own_cells_) * geometry_.porosity;
    const bool packs = ranks_ > 1 && (!is_cpu_ || plan_.sparse);
    const double messages = packs ? 2 * cells * cell_bytes_ : 0;
    return on_device(2 * cells * sizeof(Place)) + (is_cpu_ ? on_device(messages) : on_both(messages));
  }

  /// The pieces of FieldReader: what is read, what is derived from it, and what is handed out.
  [[nodiscard]] MemoryUse field_reader(const RunDemands& demands) const {
    const double cells = std::min<double>(own_cells_, is_cpu_ ? 1 << 18 : 1 << 21);
    return on_device(cells * sizeof(double) * (FlowPlane::count + (demands.derives_fields ? 7 : 2)));
  }

  /// The grids of the multigrid solver, which go to the host if the device has no room for them.
  [[nodiscard]] MemoryUse poisson_solver(const MemoryUse& held) const {
    constexpr int longest = 1 << 16;  // A longer side would change little, and could overflow the count.
    const Int3 size{std::min(own_extents_.x, longest), std::min(own_extents_.y, longest),
                    std::min(own_extents_.z, longest)};
    const GridSplit split{.dimensions = flow_.domain.dimensions, .cells = size, .shares = {{{}, size}}};
    const double bytes = double(poisson_bytes(split)) * own_cells_ / cells_in(size);
    return bytes < 0.9 * (device_free_ - held.device) ? on_device(bytes) : on_host(bytes);
  }

  /// The patches of a computed start, and the moments on their way to the device.
  [[nodiscard]] MemoryUse start(const RunDemands& demands, const MemoryUse& held) const {
    const MemoryUse staged = on_both(std::min<double>(own_cells_, 1 << 20) * sizeof(Moments<double>));
    if (!flow_.potential_start && !flow_.developed_start && !flow_.consistent_pressure &&
        !flow_.perturbation) {
      const bool varies = std::ranges::any_of(flow_.initial_velocity, &Expression::uses_position) ||
                          (flow_.initial_pressure && flow_.initial_pressure->uses_position());
      return varies || demands.earlier_flow_bytes > 0 ? staged : MemoryUse{};
    }
    const Bool3 periodic = flow_.domain.periodic;
    const bool has_no_boundary =
        periodic.x && periodic.y && (periodic.z || flow_.domain.dimensions == 2) && flow_.bodies.empty();
    const bool solves = flow_.potential_start || flow_.consistent_pressure || !has_no_boundary;
    // The source of the pressure's equation is made from the acceleration, before the solver is set up.
    const double source_planes = flow_.consistent_pressure ? 2 + flow_.domain.dimensions : 0;
    return on_host(patch(FlowPlane::count, 2)) +
           larger_use({staged, on_host(patch(flow_.perturbation ? 4 : 0, 1)),
                       on_host(patch(source_planes, 1)),
                       solves ? on_host(patch(flow_.developed_start ? 5 : 2, 1)) + poisson_solver(held)
                              : MemoryUse{}});
  }

  [[nodiscard]] MemoryUse averages(const RunDemands& demands) const {
    const int values = AveragePlane::count_for(flow_.domain.dimensions) + (has_moving_bodies(flow_) ? 1 : 0);
    return on_device(demands.averages ? places_ * values * sizeof(double) : 0);
  }

  /// Transport's arrays over the whole box, its nodes along the walls, and the buoyancy of the levels.
  [[nodiscard]] MemoryUse scalars(const RunDemands& demands) const {
    if (!has_scalars(flow_)) return {};
    constexpr double place_bytes = 22, scalar_bytes = 24, node_bytes = 616, layers_at_body = 3;
    const auto count = double(scalar_names(flow_).size());
    const double nodes =
        std::min(bounding_cells_ + layers_at_body * cut_links_ / links_of_face_cell_, 2 * own_cells_);
    const double buoyancy = flow_.heat && flow_.heat->is_buoyant() ? stored_cells_ * machine_.real_bytes : 0;
    const double moving_bytes = has_moving_bodies(flow_) ? 28.5 + (buoyancy > 0 ? 8 : 0) : 0;
    return on_device(
        patch(1, 2) / sizeof(double) *
            (place_bytes + moving_bytes + count * (scalar_bytes + (demands.averages ? sizeof(double) : 0))) +
        nodes * node_bytes + buoyancy);
  }

  /// LevelMotion: a value of the skin for each place, and the tables, points and rows of each body. The wider
  /// halo is in the plan.
  [[nodiscard]] MemoryUse motion() const {
    // A table holds about twelve cells along each normal, and curved or sharp parts have the most samples.
    constexpr double table_bytes_of_area = 60, marker_bytes = 30, point_bytes = 20, row_bytes = 240 * 224;
    const Domain& whole = flow_.whole != nullptr ? flow_.whole->domain : flow_.domain;
    MemoryUse use;
    for (const Body& body : flow_.bodies) {
      const Box bounds = bounds_of(body.shape, whole);
      if (!body.moves() || (body.is_free() && !touch(bounds, bounds_of(Voxels{}, flow_.domain)))) continue;
      Vec3 size{1, 1, 1};
      for (int axis = 0; axis < whole.dimensions; ++axis)
        size[axis] = std::min(bounds.max[axis] - bounds.min[axis], 2 * whole.cells[axis] * whole.spacing) /
                     flow_.domain.spacing;
      // A round body has about half of the area and of the volume of the box around it.
      const double area =
          whole.dimensions == 2 ? 2 * (size.x + size.y) : size.x * size.y + size.y * size.z + size.z * size.x;
      const double core_points =
          body.fluid_inside ? 0 : std::ldexp(size.x * size.y * size.z, -whole.dimensions - 1);
      const bool has_table =
          std::holds_alternative<Mesh>(body.shape) || std::holds_alternative<Polygon>(body.shape);
      use =
          use +
          on_both(row_bytes + (has_table ? table_bytes_of_area * area + size.x * size.y * size.z / 16 : 0)) +
          on_host(marker_bytes * area) + on_device(point_bytes * (area + core_points));
    }
    return use.device > 0 ? use + on_device((4 * sizeof(float) + 0.25) * stored_cells_) : use;
  }

  [[nodiscard]] MemoryUse stream_function(const RunDemands& demands) const {
    return on_device(demands.stream_function ? planes(2) : 0);
  }

  [[nodiscard]] MemoryUse stream_function_solve(const RunDemands& demands, const MemoryUse& held) const {
    if (!demands.stream_function) return {};
    return on_host(planes(FlowPlane::density + 2)) + poisson_solver(held);
  }

  /// Snapshots wait in a queue of limited size for the disk, and a larger one waits for all before it.
  [[nodiscard]] MemoryUse snapshots(const RunDemands& demands) const {
    constexpr double queue_bytes = 128 << 20;
    return on_host(std::max(own_cells_ * demands.largest_snapshot_bytes,
                            std::min(own_cells_ * demands.snapshot_bytes, queue_bytes)));
  }

  /// A slab of cells on its way to the file, and LinkMemory with the list that it is sorted from.
  [[nodiscard]] MemoryUse checkpoint(const RunDemands& demands) const {
    if (!demands.checkpoints) return {};
    constexpr double named_value_bytes = 4 * sizeof(int) + sizeof(double);
    const double slab = std::min<double>(own_cells_, 1 << 17) * cell_bytes_;
    const double received_slab = ranks_ > 1 ? slab : 0;
    return on_both(slab) + on_host(received_slab + 2 * named_value_bytes * remembered_values());
  }

  /// A fit has the cells of half a ball, or in 2D of half a disc.
  [[nodiscard]] double gauge_bytes() const {
    const double cells = std::numbers::pi * fit_radius * fit_radius *
                         (flow_.domain.dimensions == 3 ? 2 * fit_radius / 3 : 0.5);
    return sizeof(WallGauges::Gauge) + sizeof(WallSite) + sizeof(WallReading) +
           cells * sizeof(WallGauges::Term);
  }

  /// The triangles of the finest mesh, or those that a surface of this many cut links is divided into.
  [[nodiscard]] double surface_triangles(double links) const {
    constexpr double most_made = 6e5;
    double triangles = std::min(2 * links / links_of_face_cell_, most_made);
    for (const Body& body : flow_.bodies) {
      if (const Mesh* mesh = std::get_if<Mesh>(&body.shape))
        triangles = std::max(triangles, double(mesh->surface->triangles.size()));
    }
    return triangles;
  }

  /// The gauges of all bodies with the cells that they read, and the sums with their copy for a checkpoint.
  [[nodiscard]] MemoryUse surface_means(const RunDemands& demands) const {
    if (!demands.surface_means) return {};
    constexpr double sum_bytes = 2.0 * 6 * 5 * sizeof(double), read_cell_bytes = 200, most_sites_of_area = 6;
    const double area = geometry_.cut_links / links_of_face_cell_;
    const double sites = std::clamp(surface_triangles(0) / 2, area, most_sites_of_area * area);
    return on_host(sites * (gauge_bytes() / ranks_ + sum_bytes) +
                   fit_radius * area / ranks_ * read_cell_bytes);
  }

  /// One body's surface at a time: its triangles with their points, normals and stresses, in our arrays and
  /// in VTK's, and one batch of the gauges that give the stresses.
  [[nodiscard]] MemoryUse surface_file(const RunDemands& demands) const {
    if (!demands.surfaces || flow_.bodies.empty()) return {};
    constexpr double gauge_batch = 8192;
    // An image has more points for its triangles, since each stands once for every face that meets there.
    const double triangle_bytes = has_image(flow_.bodies) ? 340 : 260;
    const double triangles = surface_triangles(geometry_.links_of_largest_body);
    return on_host(triangles * triangle_bytes +
                   std::min(triangles / 2 / ranks_, gauge_batch) * gauge_bytes());
  }

  const Case& flow_;
  const Machine& machine_;
  const StoragePlan& plan_;
  const GeometryCounts& geometry_;
  double device_free_;
  bool is_cpu_;
  double ranks_, cell_bytes_, links_of_face_cell_;

  // These are of this rank's blocks.
  double places_;  ///< In one buffer.
  double stored_cells_ = 0, own_cells_ = 0;
  Int3 own_extents_;           ///< Of one block.
  double face_cells_ = 0;      ///< Beside faces of the domain that need links.
  double bounding_cells_ = 0;  ///< Beside all faces that are not periodic.
  double modelled_face_cells_ = 0, unmirrored_face_cells_ = 0;
  double modelled_share_ = 0;  ///< Of the cut links.
  double cut_links_ = 0, wall_cells_ = 0;
  double eddy_links_ = 0;    ///< Through turbulent faces.
  double driven_links_ = 0;  ///< Through ports and moving walls.
};

}  // namespace

double population_bytes(const Case& flow, const StoragePlan& plan, double porosity) {
  double places = 0;
  for (const BlockExtent& block : plan.extents) {
    if (block.rank != flow.execution.ranks->rank()) continue;
    const GridLayout& layout = block.layout;
    places += plan.sparse ? porosity * cells_in(layout.cells)
                          : cells_in({layout.pitch(), layout.cells.y, layout.cells.z});
  }
  return places * bytes_per_update(flow.numerics);
}

MemoryUse peak_memory_use(const Case& flow, const Machine& machine, const StoragePlan& plan,
                          const GeometryCounts& geometry, const RunDemands& demands, double device_free) {
  return MemoryModel(flow, machine, plan, geometry, device_free).peak(demands);
}

MemoryUse held_memory(const Case& flow, const Machine& machine, const StoragePlan& plan,
                      const GeometryCounts& geometry, const RunDemands& demands, double device_free) {
  return MemoryModel(flow, machine, plan, geometry, device_free).held(demands);
}

}  // namespace ostro
