// The real `ostro` program as a child process.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/output/scratch.hpp"

namespace ostro::test {

struct Outcome {
  int code = -1;  ///< The exit code, or minus the number of the signal that killed it.
  std::string out, err;
};

class Program {
 public:
  /// Runs in `folder`. `prepare` is called in the child, before the program starts.
  Program(const fs::path& folder, std::vector<std::string> arguments,
          const std::function<void()>& prepare = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Reads standard error until it holds `words`. Returns false if it ends first.
  bool await(const std::string& words);
  /// Returns false if the program ends first.
  bool await_file(const fs::path& file);
  void send(int signal) const;
  Outcome finish();

 private:
  pid_t child_ = -1;
  int out_ = -1, err_ = -1;
  Outcome outcome_;
};

}  // namespace ostro::test
