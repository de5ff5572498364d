#include "solver/heat/steady_solids.hpp"

#include <map>
#include <numeric>

#include "solver/measure/scalar_places.hpp"

namespace ostro {
namespace {

/// A body's number, and a block's place among the blocks of the whole domain.
using GroupKey = std::array<int, 4>;

void sort_out(std::vector<GroupKey>& keys) {
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
}

GroupKey coarsened(GroupKey key, int shift) {
  return {key[0], key[1] >> shift, key[2] >> shift, key[3] >> shift};
}

}  // namespace

SteadySolids::SteadySolids(const DeviceMesh& mesh, const ScalarModel& heat) : mesh_(mesh) {
  const TransportMesh& host = mesh.host();
  std::vector<GroupKey> keys;
  std::vector<Place> places;
  const auto add_volume = [&](Place place, int body, int level, Int3 cell) {
    const Int3 finest = host.boxes[level].size * (mesh.levels()[level].plan().first + cell);
    keys.push_back({body, finest.z, finest.y, finest.x});
    places.push_back(place);
  };
  for (const MeshNode& node :
       std::span(host.nodes).subspan(host.fluid_nodes, host.own_nodes - host.fluid_nodes))
    add_volume(node.place, node.filling, node.level, node.cell);
  for (const auto& [place, body, level] : host.plain_solids)
    add_volume(place, body, level, cell_at_place(host.boxes[level], place).value_or(Int3{}));

  // The host's solution must cost little beside the steps between corrections.
  std::int64_t cells = 0;
  for (const Level& level : mesh.levels()) cells += level.fluid_cells();
  const std::size_t most = std::clamp<std::int64_t>(cells / 4000, 64, 1000) + heat.solids.size();
  std::vector<GroupKey> all;
  int shift = 1;
  do {
    ++shift;
    all.clear();
    for (const GroupKey& key : keys) {
      if (all.empty() || all.back() != coarsened(key, shift)) all.push_back(coarsened(key, shift));
    }
    sort_out(all);
    all = mesh.ranks().gather_on_all<GroupKey>(all);
    sort_out(all);
  } while (all.size() > most);

  std::vector<std::uint32_t> groups, group_at(host.places, no_node);
  for (std::size_t k = 0; k < keys.size(); ++k)
    group_at[places[k]] =
        groups.emplace_back(std::ranges::lower_bound(all, coarsened(keys[k], shift)) - all.begin());
  const DeviceArray<std::uint32_t> with_halos(mesh.device(), group_at);
  mesh.fill_halos({{entries_of(with_halos.data())}});
  diagonal_.resize(all.size());
  couple_groups(heat, with_halos.to_host());
  groups_ = {mesh.device(), groups};
  gains_ = {mesh.device(), all.size()};
  rises_ = {mesh.device(), all.size()};
}

// Each volume counts its own faces. A group's pair with itself stands for the fluid and for fixed walls.
void SteadySolids::couple_groups(const ScalarModel& heat, const std::vector<std::uint32_t>& group_at) {
  const TransportMesh& host = mesh_.host();
  const double diffusivity = heat.diffusivity / mesh_.units().viscosity();
  std::map<std::pair<std::uint32_t, std::uint32_t>, FixedSum> pairs;
  std::vector<FixedSum> capacities(diagonal_.size());
  const auto add_implied = [&](Place place, int body, int level, int faces) {
    const PaddedBox& box = host.boxes[level];
    const double conductance = heat.solids[body].value_or(ScalarModel::Solid{}).conductivity * diffusivity *
                               (host.dimensions == 3 ? box.size : 1);
    for (int side = 0; side < 2 * host.dimensions; ++side) {
      if ((faces >> side & 1) == 0) continue;
      const std::uint32_t other = group_at[place + (side % 2 == 0 ? -1 : 1) * box.step_along(side / 2)];
      if (other > group_at[place]) pairs[{group_at[place], other}].add(conductance);
    }
    return conductance;
  };
  for (const auto& [place, body, level] : host.plain_solids) {
    const double size = host.boxes[level].size;
    capacities[group_at[place]].add(steady_cell_margin * 2 * host.dimensions * size * size *
                                    add_implied(place, body, level, ~0));
  }
  for (std::uint32_t number = host.fluid_nodes; number < host.own_nodes; ++number) {
    const MeshNode& node = host.nodes[number];
    const std::uint32_t own = group_at[node.place];
    capacities[own].add(mesh_.capacity_of(number));
    add_implied(node.place, node.filling, node.level, node.implied_faces);
    for (const std::uint32_t listed : host.faces_of(node)) {
      const MeshFace& face = host.faces[listed];
      const bool is_inner = face.boundary < 0;
      const std::uint32_t other =
          is_inner ? group_at[host.nodes[face.first == number ? face.second : face.first].place] : own;
      if (!is_inner || other > own) pairs[{own, other}].add(solid_conductance(host, face, heat, diffusivity));
    }
  }

  struct Entry {
    std::uint32_t first, second;
    FixedSum sum;
  };
  std::vector<Entry> entries;
  for (const auto& [pair, sum] : std::exchange(pairs, {})) entries.push_back({pair.first, pair.second, sum});
  for (const Entry& entry : mesh_.ranks().gather_on_all<Entry>(entries))
    pairs[{entry.first, entry.second}].add(entry.sum);
  for (const auto& [pair, sum] : pairs) {
    diagonal_[pair.first] += sum.value();
    if (pair.first == pair.second) continue;
    diagonal_[pair.second] += sum.value();
    couplings_.push_back({pair.first, pair.second, sum.value()});
  }
  mesh_.add_over_ranks(capacities);
  for (std::size_t group = 0; group < diagonal_.size(); ++group) {
    capacities_.push_back(capacities[group].value());
    // A body that touches nothing that could cool it has no steady state.
    diagonal_[group] += 1e-12 * capacities_.back() + 1e-100;
  }
}

// Conjugate gradients, preconditioned by the diagonal.
std::vector<double> SteadySolids::solve(std::vector<double> residual) const {
  const std::size_t size = residual.size();
  std::vector<double> rises(size), direction(size), pushed(size);
  double first = 0, before = 1;
  for (std::size_t round = 0; round < 2 * size + 10; ++round) {
    double left = 0;
    for (std::size_t k = 0; k < size; ++k) left += residual[k] * residual[k] / diagonal_[k];
    first = round == 0 ? left : first;
    if (!(left > 1e-10 * first)) break;
    for (std::size_t k = 0; k < size; ++k) {
      direction[k] = residual[k] / diagonal_[k] + left / before * direction[k];
      pushed[k] = diagonal_[k] * direction[k];
    }
    for (const auto& [a, b, conductance] : couplings_) {
      pushed[a] -= conductance * direction[b];
      pushed[b] -= conductance * direction[a];
    }
    const double length = left / std::inner_product(direction.begin(), direction.end(), pushed.begin(), 0.0);
    for (std::size_t k = 0; k < size; ++k) {
      rises[k] += length * direction[k];
      residual[k] -= length * pushed[k];
    }
    before = left;
  }
  return rises;
}

double SteadySolids::correct(TransportJob job) const {
  if (diagonal_.empty()) return 0;
  mesh_.device().zero(gains_.data(), gains_.bytes());
  mesh_.kernels().add_up(groups_.size(), SumSolidGains{job, mesh_.solids(), groups_.data()}, gains_.data());
  std::vector<FixedSum> gains = gains_.to_host();
  mesh_.add_over_ranks(gains);
  std::vector<double> residual(gains.size());
  for (std::size_t group = 0; group < gains.size(); ++group)
    residual[group] = gains[group].value() / job.carrier.duration;
  const std::vector<double> rises = solve(std::move(residual));
  rises_.upload(rises);
  job.scalar.next_values = const_cast<double*>(job.scalar.values);
  mesh_.kernels().for_each(groups_.size(), RaiseSolids{job, mesh_.solids(), groups_.data(), rises_.data()});
  return job.carrier.duration * std::inner_product(rises.begin(), rises.end(), capacities_.begin(), 0.0);
}

}  // namespace ostro
