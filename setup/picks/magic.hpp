// The magic number, which sets the rate of the odd moments. Walls are most exact at 3/16, and TRT is most
// stable there in a closed domain. A port grows unstable when the odd relaxation time is long, so with one
// the default falls as the cell Reynolds number rises. With MRT or an eddy viscosity it falls in a closed
// domain too.
#pragma once

#include "setup/case.hpp"

namespace ostro {

/// The magic number that keeps a port stable, with a margin, at this cell Reynolds number.
double magic_for_port(double cell_reynolds);

/// The least default. For a robust collision it gives an odd rate of 1, and for others it gives BGK's.
double least_default_magic(const std::string& collision, double tau);

struct MagicChoice {
  double magic = 0;
  const char* reason = "";
};

/// The magic number of a case that sets none. The cell Reynolds number is that of the peak speed.
MagicChoice default_magic(const Case& flow, double tau, double cell_reynolds);

}  // namespace ostro
