// Standard output holds a command's result, so a failure to write it is an error.
#pragma once

#include <string_view>

namespace ostro {

/// Holds the descriptors of streams that the caller closed. A file of results could otherwise get one, and
/// with it the program's messages.
void reserve_standard_streams();

/// Both throw Error (machine failure). The second covers all that was printed, by whatever means.
void print_result(std::string_view text);
void finish_standard_output();

}  // namespace ostro
