#include "tools/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace ostro {
namespace {

/// A log that cannot be written is no reason to end a run.
void put(const std::string& text) { std::fputs(text.c_str(), stderr); }

bool can_redraw() {
  const char* kind = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Terminal::Terminal(bool quiet)
    : quiet_(quiet),
      interactive_(can_redraw()),
      started_(std::chrono::steady_clock::now()),
      next_draw_(started_ + std::chrono::milliseconds(interactive_ ? 200 : 1000)) {}

Terminal::~Terminal() { clear(); }

void Terminal::note(std::string_view text) {
  if (quiet_) return;
  clear();
  put(fmt::format("{}\n", text));
}

void Terminal::warn(std::string_view text) {
  clear();
  put(fmt::format("warning: {}\n", text));
}

bool Terminal::wants_progress() const { return !quiet_ && std::chrono::steady_clock::now() >= next_draw_; }

void Terminal::show(double fraction, std::string_view text) {
  using namespace std::chrono_literals;
  if (!wants_progress()) return;
  const auto now = std::chrono::steady_clock::now();
  fraction = std::clamp(fraction, 0.0, 1.0);
  std::string line = fmt::format("{:3}%  {}", int(100 * fraction), text);
  if (!interactive_) {
    // Lines come ever less often, so that the log of a long run stays short.
    next_draw_ = now + std::clamp<std::chrono::steady_clock::duration>((now - started_) / 4, 2s, 60s);
    put(line + "\n");
    return;
  }
  next_draw_ = now + 100ms;
  const std::size_t columns = terminal_columns() - 1;
  if (columns >= line.size() + 8) {
    const std::size_t width = std::min<std::size_t>((columns - line.size() - 3) / 5 * 5, 30);
    const auto filled = std::size_t(fraction * double(width));
    line = "[" + std::string(filled, '#') + std::string(width - filled, '.') + "] " + line;
  }
  put("\r" + line.substr(0, columns) + "\x1b[K");
  bar_drawn_ = true;
}

void Terminal::clear() {
  if (bar_drawn_) put("\r\x1b[K");
  bar_drawn_ = false;
}

Progress Terminal::progress() {
  return [this](std::string_view task, double fraction) { show(fraction, task); };
}

}  // namespace ostro
