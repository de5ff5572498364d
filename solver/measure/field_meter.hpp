// Reads the fields of field_kinds.hpp over regions, in SI units. The calls are collective, and are those that
// Simulation describes. `Real` is float or double.
#pragma once

#include <memory>

#include "solver/measure/field_kinds.hpp"
#include "solver/measure/stream_function.hpp"
#include "solver/measure/time_averages.hpp"

namespace ostro {

class FieldMeter {
 public:
  FieldMeter(const Level& level, FlowReader& reader, const TimeAverages& averages)
      : level_(level), reader_(reader), averages_(averages), stream_function_(level, reader) {}

  /// Reads the velocity, the pressure and the solid cells in one pass.
  template <class Real>
  FlowField<Real> read_flow(const Region& region);
  template <class Real>
  NamedField<Real> read(const std::string& name, const Region& region, Filter filter = Filter::none);
  template <class Real>
  NamedField<Real> gather(const std::string& name, const Region& region, Filter filter);
  template <class Real>
  std::shared_ptr<Real> read_on_device(const std::string& name);

 private:
  /// The recipe has one readout, which the caller points at the memory for the values.
  FieldRecipe recipe_for(const FieldKind& kind);

  const Level& level_;
  FlowReader& reader_;
  const TimeAverages& averages_;
  StreamFunction stream_function_;
};

}  // namespace ostro
