// Ctrl-C and the signals of batch systems, as a request to stop.
#pragma once

namespace ostro::signals {

/// From now on such a signal ends the program at once, with 128 + its number.
void catch_stops();
/// From now on it is only noted, since there is work to save.
void defer_stops();
/// Returns the signal that was noted, or 0.
int noted_stop();

}  // namespace ostro::signals
