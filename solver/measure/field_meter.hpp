// Reads the fields of field_kinds.hpp over regions, in SI units. The calls are collective, and are those that
// Simulation describes. `Real` is float or double.
#pragma once

#include <memory>

#include "solver/measure/composite.hpp"
#include "solver/measure/field_kinds.hpp"
#include "solver/measure/stream_function.hpp"
#include "solver/measure/time_averages.hpp"

namespace ostro {

class ScalarMeter;

class FieldMeter {
 public:
  /// `scalars` is null for a case that has none.
  FieldMeter(FlowReaders& readers, const std::deque<TimeAverages>& averages, ScalarMeter* scalars);

  /// Reads the velocity, the pressure and the solid cells together.
  template <class Real>
  FlowField<Real> read_flow(const Region& region);
  template <class Real>
  NamedField<Real> read(const std::string& name, const Region& region, Filter filter, int halvings = 0);
  template <class Real>
  NamedField<Real> read_level(int level, const std::string& name, const Region& region,
                              Filter filter = Filter::none);
  template <class Real>
  NamedField<Real> gather(const std::string& name, const Region& region, Filter filter, int halvings);
  template <class Real>
  std::shared_ptr<Real> read_on_device(const std::string& name);

 private:
  /// The recipe has one readout, which the caller points at the memory for the values.
  FieldRecipe recipe_for(int level, const FieldKind& kind, Filter filter = Filter::none);
  Composite composite_of(const FieldKind& kind, const Region& region, Filter filter, int halvings);
  [[nodiscard]] const Level& coarsest() const { return readers_.front().level(); }
  [[nodiscard]] FieldKind kind_named(const std::string& name) const;
  [[nodiscard]] bool is_refined() const { return readers_.size() > 1; }

  FlowReaders& readers_;
  const std::deque<TimeAverages>& averages_;
  ScalarMeter* scalars_;
  StreamFunction stream_function_;
  DeviceArray<std::uint8_t> shows_temperature_;  ///< For each body. It is empty unless some move.
};

}  // namespace ostro
