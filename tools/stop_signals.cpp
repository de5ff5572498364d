#include "tools/stop_signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace ostro::signals {
namespace {

std::atomic<int> noted = 0;
std::atomic<bool> is_deferred = false;

void note(int signal) {
  if (!is_deferred) ::_exit(128 + signal);
  noted = signal;
}

}  // namespace

void catch_stops() {
  struct sigaction action {};
  action.sa_handler = note;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) ::sigaction(signal, &action, nullptr);
  // Under nohup a closed terminal must not stop the run.
  struct sigaction hangup {};
  ::sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);  // A closed pipe must not stop the run either.
}

void defer_stops() { is_deferred = true; }

int noted_stop() { return noted; }

}  // namespace ostro::signals
