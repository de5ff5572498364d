// What the host has.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ostro::cpu {

/// The instruction sets that Ostro has kernels for and this processor can run, best first.
std::vector<std::string> supported_targets();
std::string processor_name();
/// Of the last level.
std::int64_t cache_bytes();
/// What can be allocated without swapping, within the limits of the process's container.
std::int64_t available_memory();
/// What this process holds now, and the most that it has held.
std::int64_t resident_memory();
std::int64_t peak_resident_memory();

}  // namespace ostro::cpu
