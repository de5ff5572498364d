// A loop over all threads that reports progress and lets exceptions out.
#pragma once

#include <functional>

namespace ostro {

/// Calls `work(0)` to `work(count - 1)` in any order, and `report(share done)`, if given, on the calling
/// thread. Of several exceptions, that of the lowest index is thrown.
void parallel_for(int count, const std::function<void(int)>& work,
                  const std::function<void(double)>& report = {});

}  // namespace ostro
