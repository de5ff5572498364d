#include "setup/tunnel/tunnel_run.hpp"

#include "setup/estimate/prescribed.hpp"

namespace ostro {

TunnelRun tunnel_run(const Tunnel& tunnel, const ModelSize& all, const ModelSize& main) {
  // The layers settle while the stream passes the bodies a few times, and the wake while it sheds a few
  // eddies.
  const auto time_for = [&](double passes, double wake_widths) {
    return round_to_digits((passes * all.length + wake_widths * main.wake_width()) / tunnel.speed, 2);
  };
  // What diffuses slowly takes longer to cross into a closed wake.
  const double slowness = tunnel.layer_thinning();
  const bool is_planar = tunnel.is_planar();
  switch (main.regime(tunnel)) {
    case WakeRegime::laminar:
      return {.longest = is_planar ? time_for(40, 360 * slowness) : time_for(20, 280 * slowness),
              .drag_percent = 0.2,
              .steady = 1e-3};
    case WakeRegime::turbulent_wake:
      return {.longest = is_planar ? time_for(30, 270) : time_for(10, 140), .drag_percent = 1.5};
    case WakeRegime::turbulent_layer:
      break;
  }
  // A section's lift is still about 2 % short after 30 chords (Wagner 1925), so it waits longer.
  if (is_planar) return {.longest = time_for(40, 200), .drag_percent = 1.5, .start_up = time_for(30, 30)};
  return {.longest = time_for(2, 62), .drag_percent = 1.5, .start_up = time_for(2, 12)};
}

}  // namespace ostro
