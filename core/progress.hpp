#pragma once

#include <functional>
#include <string_view>

namespace ostro {

/// Told how far a long task has come, from 0 to 1. Called on the thread that started the task. May be empty.
using Progress = std::function<void(std::string_view task, double fraction)>;

}  // namespace ostro
