// The stream function psi of a plane flow: u = d psi / dy, v = -d psi / dx, and zero at the box's low corner.
#pragma once

#include "solver/measure/flow_reader.hpp"

namespace ostro {

class StreamFunction {
 public:
  StreamFunction(const Level& level, FlowReader& reader) : level_(level), reader_(reader) {}

  /// Collective. Gives the walls and psi. It is solved for again only if the flow has changed.
  FieldSource source();

 private:
  const Level& level_;
  FlowReader& reader_;
  PatchArray kept_;  ///< It covers this rank's share and a margin.
  HashSums kept_flow_;
};

}  // namespace ostro
