// What is read from a scalar, or copied, without changing it.
#pragma once

#include "backend/transport/loops.hpp"
#include "backend/transport/node_tasks.hpp"
#include "backend/transport/solid_tasks.hpp"

namespace ostro {

/// All that enters a face's first side in a step, counted from the scalar's offset.
OSTRO_INLINE double inflow_of(const TransportJob& job, std::uint32_t face, double gain) {
  return gain - job.carrier.flows[face] * job.scalar.states[job.mesh.faces[face].sides[0].node].value;
}

struct TallyFaces {
  static constexpr int sums = 1;
  struct Face {
    std::uint32_t number, slot;
  };

  TransportJob job;
  const Face* faces;
  double weight = 1;

  [[nodiscard]] OSTRO_INLINE std::uint32_t slot(std::uint32_t item) const { return faces[item].slot; }
  OSTRO_INLINE void add(std::uint32_t item, FixedSum* sum) const {
    const std::uint32_t face = faces[item].number;
    sum->add(weight * inflow_of(job, face, job.scalar.gains[2 * std::size_t{face}]));
  }
};

struct ReadFace {
  struct Reading {
    double value, inflow, volume_inflow;
  };

  TransportJob job;
  const std::uint32_t* faces;
  Reading* readings;

  OSTRO_INLINE void operator()(std::uint32_t item) const {
    const FaceFlux flux(job, faces[item]);
    readings[item] = {flux.value, inflow_of(job, faces[item], flux.gains[0]),
                      -job.carrier.flows[faces[item]]};
  }
};

/// The sums of ScalarContent, over one kind of volume.
struct SumContent {
  static constexpr int amount = 0, magnitude = 1, real = 2, numerical = 3, displaced = 4, sums = 5;
  enum class Over { places_of_box, fluid_nodes, solid_volumes };

  TransportJob job;
  Over over;
  PaddedBox box;
  SolidVolumes solids;

  [[nodiscard]] static OSTRO_INLINE std::uint32_t slot(std::uint32_t /*item*/) { return 0; }
  OSTRO_INLINE void add(std::uint32_t item, FixedSum* sum) const {
    Place place = box.first + item;
    double capacity = double(box.size) * box.size * (job.mesh.dimensions == 3 ? box.size : 1);
    if (over == Over::places_of_box) {
      if (job.mesh.roles[place] != PlaceRole::plain_fluid) return;
      if (job.carrier.clearances == nullptr || job.carrier.excess[place] > -0.25F)
        add_smoothing(place, capacity, sum);
    } else if (over == Over::fluid_nodes) {
      place = job.mesh.nodes[item].place, capacity = job.mesh.nodes[item].capacity;
    } else {
      const SolidVolumes::Volume solid = solids.at(job, item);
      place = solid.place, capacity = solid.capacity;
    }
    if (job.carrier.clearances != nullptr) sum[displaced].add(-capacity * job.carrier.excess[place]);
    capacity *= 1.0 + job.carrier.excess[place];
    const double held = capacity * job.scalar.values[place];
    sum[amount].add(held), sum[magnitude].add(::fabs(held));
  }

 private:
  /// A face that carried the mean of its two values would smooth nothing.
  OSTRO_INLINE void add_smoothing(Place place, double volume, FixedSum* sum) const {
    const PlainGrid grid(box, job.carrier.duration);
    double by_diffusion = 0, by_scheme = 0;
    const auto add_face = [&](const auto& face) OSTRO_LAMBDA {
      const double diffused = double{face.conductance} * face.rise;
      by_diffusion += diffused * face.rise;
      by_scheme += (0.5 * ::fabs(face.flow) * face.rise - face.upward - diffused) * face.rise;
    };
    unroll<3>([&]<int axis>() OSTRO_LAMBDA {
      if (axis >= job.mesh.dimensions) return;
      if (job.carrier.eddy_viscosity != nullptr)
        return add_face(PlainFace<true>(job, grid, axis, place, false));
      add_face(PlainFace<false>(job, grid, axis, place, false));
    });
    sum[real].add(0x1p12 * volume * by_diffusion), sum[numerical].add(0x1p12 * volume * by_scheme);
  }
};

/// Items are places. It finds the greatest sum of a velocity's components.
struct FindFastest {
  TransportJob job;
  float* fastest;

  OSTRO_INLINE void operator()(Place place) const {
    if (job.mesh.roles[place] != PlaceRole::plain_fluid) return;
    const Floats u = velocity_at(job.carrier, job.mesh.dimensions, place);
    const float speed = ::fabsf(u.x) + ::fabsf(u.y) + ::fabsf(u.z);
    if (speed < 1) raise_to(fastest, speed);
  }
};

/// Items are places. It writes the values of an earlier time within the last step to ScalarStep::next_values.
struct ShowValue {
  TransportJob job;
  double back, scale;

  OSTRO_INLINE void operator()(Place place) const {
    const ScalarStep& scalar = job.scalar;
    scalar.next_values[place] =
        job.mesh.roles[place] == PlaceRole::none
            ? 0
            : scale * (scalar.values[place] - back * scalar.changes[place] + scalar.offset);
  }
};

/// Items are nodes. They find their values at their cells' centres, within their neighbours' range, and in a
/// second round put them in place.
struct ShowCenter {
  TransportJob job;
  const Floats* offsets;
  double scale;
  bool is_second_round;

  OSTRO_INLINE void operator()(std::uint32_t number) const {
    double& shown = job.scalar.next_values[job.mesh.nodes[number].place];
    NodeState& state = job.scalar.states[number];
    if (is_second_round) {
      shown = state.value;
      return;
    }
    double lowest = 0, highest = 0;
    const Floats gradient = gradient_of(job.mesh, number, job.scalar.next_values, lowest, highest);
    // The state's range reaches to the walls' values.
    lowest = smaller(lowest, scale * (state.lowest + job.scalar.offset));
    highest = larger(highest, scale * (state.highest + job.scalar.offset));
    const double value = shown - dot(gradient, offsets[number]);
    state.value = number < job.mesh.fluid_nodes ? smaller(larger(value, lowest), highest) : value;
  }
};

/// Moves the entries of a few arrays between places, or to and from records that hold them side by side.
struct CopyEntries {
  struct Array {
    void* data = nullptr;
    int words = 0;  ///< Of 4 bytes, in an entry.
  };
  static constexpr int most_arrays = 3;

  Array arrays[most_arrays];
  const Place *from = nullptr, *to = nullptr;  ///< One that is null stands for the records.
  std::uint32_t* records = nullptr;
  std::uint32_t whole_items = ~0U;  ///< Later items move the first array only.

  [[nodiscard]] OSTRO_INLINE int record_words() const {
    return arrays[0].words + arrays[1].words + arrays[2].words;
  }
  OSTRO_INLINE void operator()(std::uint32_t item) const {
    std::size_t in_records = std::size_t{item} * record_words();
    unroll<most_arrays>([&]<int k>() OSTRO_LAMBDA {
      if (k > 0 && item >= whole_items) return;
      auto* data = static_cast<std::uint32_t*>(arrays[k].data);
      const std::size_t words = arrays[k].words;
      const std::uint32_t* source = from != nullptr ? data + from[item] * words : records + in_records;
      std::uint32_t* target = to != nullptr ? data + to[item] * words : records + in_records;
      if (words == 1) {
        *target = *source;
      } else if (words == 2) {
        const std::uint32_t low = source[0], high = source[1];
        target[0] = low, target[1] = high;
      } else {
        for (std::size_t word = 0; word < words; ++word) target[word] = source[word];
      }
      in_records += words;
    });
  }
};

}  // namespace ostro
