#include <cstdio>

#include "backend/mpi/launcher.hpp"
#include "backend/mpi/placement.hpp"
#include "backend/mpi/world.hpp"

namespace ostro {

World::World() {
  take_all_cores();
  if (launched_processes() <= 1) return;
  throw Error(ExitCode::bad_input,
              "a launcher started several processes, but this build has no MPI. Set OSTRO_USE_MPI=0 to let "
              "each run by itself, or install MPI (sudo apt "
              "install libopenmpi-dev) and build again");
}

World::~World() = default;

int World::fail(ExitCode code, const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  return int(code);
}

bool built_with_mpi() { return false; }

}  // namespace ostro
