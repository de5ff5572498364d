#include "tests/cli/program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

namespace ostro::test {
namespace {

bool read_more(int pipe, std::string& text) {
  std::array<char, 4096> buffer{};
  const ssize_t count = ::read(pipe, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), count);
  return count > 0;
}

}  // namespace

Program::Program(const fs::path& folder, std::vector<std::string> arguments,
                 const std::function<void()>& prepare) {
  arguments.insert(arguments.begin(), OSTRO_PROGRAM);
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t word = 0; word < arguments.size(); ++word) argv[word] = arguments[word].data();
  std::array<int, 2> out{}, err{};
  if (::pipe2(out.data(), O_CLOEXEC) != 0 || ::pipe2(err.data(), O_CLOEXEC) != 0 || (child_ = ::fork()) < 0)
    throw std::runtime_error("cannot start a process");
  if (child_ == 0) {
    ::dup2(out[1], STDOUT_FILENO);
    ::dup2(err[1], STDERR_FILENO);
    if (prepare) prepare();
    if (::chdir(folder.c_str()) == 0) ::execv(argv[0], argv.data());
    ::_exit(127);
  }
  ::close(out[1]);
  ::close(err[1]);
  out_ = out[0];
  err_ = err[0];
}

Program::~Program() {
  if (child_ > 0) {
    send(SIGKILL);
    ::waitpid(child_, nullptr, 0);
  }
  ::close(out_);
  ::close(err_);
}

bool Program::await(const std::string& words) {
  while (!has(outcome_.err, words))
    if (!read_more(err_, outcome_.err)) return false;
  return true;
}

bool Program::await_file(const fs::path& file) {
  while (!fs::exists(file)) {
    siginfo_t ended{};
    if (::waitid(P_PID, child_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) return false;
    ::usleep(1000);
  }
  return true;
}

void Program::send(int signal) const {
  if (child_ > 0) ::kill(child_, signal);
}

Outcome Program::finish() {
  // Both pipes are read at once, because a child that has filled one pipe never closes the other.
  std::array<pollfd, 2> pipes{{{err_, POLLIN, 0}, {out_, POLLIN, 0}}};
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    if (::poll(pipes.data(), pipes.size(), -1) <= 0) continue;
    for (pollfd& pipe : pipes)
      if (pipe.revents != 0 && !read_more(pipe.fd, pipe.fd == err_ ? outcome_.err : outcome_.out))
        pipe.fd = -1;
  }
  int status = 0;
  ::waitpid(std::exchange(child_, -1), &status, 0);
  outcome_.code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return outcome_;
}

}  // namespace ostro::test
