// The ranks that an MPI launcher started.
#pragma once

#include <memory>
#include <string>

#include "core/error.hpp"
#include "core/ranks.hpp"

namespace ostro {

class World {
 public:
  /// Joins the other ranks if a launcher such as mpirun started this process, and does not touch MPI
  /// otherwise. Either way it sets the number of threads that the process starts.
  /// Throws Error (bad input) if one of several processes finds that this build lacks MPI.
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  [[nodiscard]] Ranks& ranks() const { return joined_ ? *joined_ : Ranks::alone(); }

  /// For an error that ends the program, whether this rank alone met it or all did. One rank prints its
  /// message to standard error, and all end with its exit code. This one may return that code, or end at
  /// once.
  int fail(ExitCode code, const std::string& message);

 private:
  std::unique_ptr<Ranks> joined_;
};

bool built_with_mpi();

}  // namespace ostro
