#include "study/generated_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>
#include <random>

#include "io/support/files.hpp"
#include "setup/estimate/prescribed.hpp"
#include "study/tube_mesh.hpp"

namespace ostro {
namespace {

enum class GeneratedKind : std::uint8_t { straight, bent, narrowing, branching, channel, stream };
constexpr std::array generated_kinds{"straight", "bent", "narrowing", "branching", "channel", "stream"};

/// Returns the flow under a pressure gradient exp(i omega t), over that under a steady one (Womersley 1955).
std::complex<double> womersley_response(double alpha, bool is_round) {
  const std::complex<double> square(0, alpha * alpha), root = std::sqrt(square);
  if (!is_round) return 3.0 / square * (1.0 - std::tanh(root) / root);
  std::complex<double> term = 1, zeroth = 0, first = 0;  // The series of I0(root) and 2 I1(root) / root.
  for (int k = 0; k < 80; ++k) {
    zeroth += term;
    first += term / double(k + 1);
    term *= square / (4.0 * (k + 1) * (k + 1));
  }
  return 8.0 / square * (1.0 - first / zeroth);
}

/// Lengths are in diameters, until they are written.
class CaseGenerator {
 public:
  explicit CaseGenerator(std::uint64_t seed) : random_(seed), seed_(seed) {
    kind_ = GeneratedKind(seed % generated_kinds.size());
    dimensions_ = chance(0.5) ? 2 : 3;
    // The cost in 3D goes with the fourth power, so there the fine grids are the rarer.
    cells_ = int(std::lround(10 * std::pow(4, std::pow(between(0, 1), dimensions_ - 1))));
    // Half of all cases lie where most laminar work does.
    reynolds_ = round_to_digits(chance(0.5) ? spread(0.01, 1e7) : spread(20, 2000), 2);
    diameter_ = round_to_digits(spread(1e-3, 1), 2);
    viscosity_ = round_to_digits(spread(1e-6, 1e-4), 2);
    density_ = chance(0.5) ? 1000 : 1.2;
    speed_ = reynolds_ * viscosity_ / diameter_;
    by_pressure_ = kind_ != GeneratedKind::stream && chance(0.4);
    if (chance(0.4)) {
      swing_ = round_to_digits(between(0.3, 2), 2);
      const double alpha = between(2, 10);
      period_ = round_to_digits(std::min(std::numbers::pi / 2 * diffusion_time() / (alpha * alpha),
                                         between(8, 20) * diameter_ / speed_),
                                2);
    }
  }

  void write(const std::filesystem::path& folder) {
    const std::string name = fmt::format("{:04}_{}", seed_, generated_kinds.at(std::size_t(kind_)));
    const std::string shape = kind_ == GeneratedKind::channel  ? channel()
                              : kind_ == GeneratedKind::stream ? stream()
                                                               : vessel(folder, name + ".obj");
    const double end = end_time();
    std::string text = fmt::format(
        "description: {}D, Re {:g}, {} cells across, {} {}\nfluid: {{viscosity: {}, density: {}}}\n{}"
        "run: {{until: {:.9g}}}\n",
        dimensions_, reynolds_, cells_, period_ > 0 ? "pulsing" : "steady",
        by_pressure_ ? "pressure" : "flow", viscosity_, density_, shape, end);
    if (!settles())
      text += fmt::format("statistics: {{from: {:.9g}}}\noutput: {{history: {{every: {:.9g}}}}}\n", end / 2,
                          end / 200);
    write_text_file(folder / (name + ".yaml"), text + "expect:\n" + balance() + exact_answer());
  }

 private:
  double between(double low, double high) { return low + (high - low) * double(random_() >> 11U) * 0x1p-53; }
  double spread(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  bool chance(double share) { return between(0, 1) < share; }

  [[nodiscard]] double diffusion_time() const { return diameter_ * diameter_ / viscosity_; }
  [[nodiscard]] bool is_round() const { return dimensions_ == 3 && kind_ != GeneratedKind::channel; }
  [[nodiscard]] bool is_straight() const {
    return kind_ == GeneratedKind::straight || kind_ == GeneratedKind::channel;
  }
  [[nodiscard]] bool settles() const { return period_ == 0 && reynolds_ <= (is_straight() ? 2000 : 30); }
  [[nodiscard]] double flow_rate() const {
    return speed_ * diameter_ *
           (dimensions_ == 2 ? 1
            : is_round()     ? std::numbers::pi / 4 * diameter_
                             : 0.4 * diameter_);
  }
  /// Returns the pressure drop of a straight duct of the case's length: Poiseuille's, or with a usual
  /// friction factor for turbulence.
  [[nodiscard]] double drop() const {
    const double laminar = (is_round() ? 32 : 12) / reynolds_;
    return density_ * speed_ * speed_ * length_ * (reynolds_ > 2000 ? std::max(laminar, 0.015) : laminar);
  }
  [[nodiscard]] std::string list(Vec3 vector, double unit) const {
    vector = unit * vector;
    return dimensions_ == 2 ? fmt::format("[{:.12g}, {:.12g}]", vector.x, vector.y)
                            : fmt::format("[{:.12g}, {:.12g}, {:.12g}]", vector.x, vector.y, vector.z);
  }
  [[nodiscard]] std::string pulse() const {
    return period_ > 0 ? fmt::format(", scale: 1 + {} * sin(2 * pi * t / {})", swing_, period_) : "";
  }
  [[nodiscard]] std::string pressure_inlet() const {
    return fmt::format("type: pressure, pressure: {:.12g}{}", drop(), pulse());
  }
  [[nodiscard]] std::string grid(Vec3 origin, Vec3 size) const {
    for (int axis = 0; axis < 3; ++axis) size[axis] = std::ceil(size[axis] * cells_ - 1e-9) / cells_;
    return fmt::format("domain: {{origin: {}, size: {}, spacing: {:.12g}}}\n", list(origin, diameter_),
                       list(size, diameter_), diameter_ / cells_);
  }
  [[nodiscard]] std::string faces(const std::string& inlet, const std::string& outlet, const char* y,
                                  const char* z) const {
    return fmt::format("boundaries: {{x_min: {}, x_max: {}, y_min: {}, y_max: {}{}}}\n", inlet, outlet, y, y,
                       dimensions_ == 3 ? fmt::format(", z_min: {0}, z_max: {0}", z) : "");
  }

  std::string channel() {
    length_ = std::round(between(3, 8));
    ports_ = {"x_min", "x_max"};
    cells_ = dimensions_ == 3 ? 5 * int(std::lround(cells_ / 5.0)) : cells_;  // Its span is 0.4.
    const std::string inflow =
        fmt::format("type: velocity, velocity: [{:.12g} * y * ({} - y), 0{}]{}",
                    6 * speed_ / (diameter_ * diameter_), diameter_, dimensions_ == 3 ? ", 0" : "", pulse());
    return grid({}, {length_, 1, 0.4}) + faces("{" + (by_pressure_ ? pressure_inlet() : inflow) + "}",
                                               chance(0.7) ? "pressure" : "outflow", "wall", "periodic");
  }

  std::string stream() {
    if (dimensions_ == 3) cells_ = std::min(cells_, 20);  // The tunnel holds 160 cubes of the body's size.
    length_ = dimensions_ == 2 ? 16 : 8;
    ports_ = {"x_min", "x_max"};
    const double width = dimensions_ == 2 ? 10 : 4.5, lift = between(-0.1, 0.1), turn = between(0, 90);
    const Vec3 center{0, lift, dimensions_ == 3 ? between(-0.1, 0.1) : 0};
    const double shape = between(0, 1), half = diameter_ / 2;
    const std::string body =
        shape < 0.5 ? fmt::format("shape: {}, center: {}, radius: {}", dimensions_ == 2 ? "circle" : "sphere",
                                  list(center, diameter_), half)
        : shape < 0.75
            ? fmt::format("shape: box, min: {}, max: {}", list(center - Vec3{0.5, 0.5, 0.5}, diameter_),
                          list(center + Vec3{0.5, 0.5, 0.5}, diameter_))
            : fmt::format(
                  "shape: polygon, points: [[-{0}, 0], [0, -{1}], [{0}, 0], [0, {1}]], rotate: {2:.3g}", half,
                  half / 4, turn);
    const std::string inflow =
        fmt::format("{{type: velocity, velocity: {}{}}}", list({1, 0, 0}, speed_), pulse());
    return grid({-length_ / 3, -width / 2, -width / 2}, {length_, width, width}) +
           faces(inflow, chance(0.7) ? "pressure" : "outflow", chance(0.7) ? "slip" : "wall", "slip") +
           fmt::format("bodies: [{{name: body, {}}}]\n", body);
  }

  /// Lays the tubes in the x-y plane, from the origin along x. Each ends in an outlet.
  std::vector<Tube> lay_tubes() {
    length_ = between(4, 8);
    const double turn = kind_ == GeneratedKind::bent ? between(0.5, 3) : between(0.35, 0.7);
    const double bend = between(1, 2.5), throat = between(0.5, 0.8), exit = chance(0.5) ? throat : 1;
    const auto smooth = [](double share) {
      return std::pow(std::sin(std::numbers::pi / 2 * std::clamp(share, 0.0, 1.0)), 2);
    };
    if (kind_ == GeneratedKind::bent) length_ = std::max(length_, 3 + turn * bend);

    const auto lay = [&](double side, double end_radius) {
      Tube tube;
      const int pieces = kind_ == GeneratedKind::straight ? 1 : 80;
      const double step = length_ / pieces;
      const auto heading = [&](double along) {
        const double angle = side * std::clamp((along - 1.5) / bend, 0.0, turn);
        return Vec3{std::cos(angle), std::sin(angle), 0};
      };
      Vec3 center;
      for (int piece = 0; piece <= pieces; ++piece) {
        const double along = piece * step;
        double radius = std::lerp(0.5, end_radius, smooth(along - 1.5));
        if (kind_ == GeneratedKind::narrowing)
          radius = 0.5 * std::lerp(std::lerp(1.0, throat, smooth(along - 1)), exit, smooth(along - 2));
        tube.push_back({center, heading(along), radius});
        center += step * heading(along + step / 2);
      }
      return tube;
    };
    if (kind_ != GeneratedKind::branching) return {lay(kind_ == GeneratedKind::bent ? 1 : 0, 0.5)};
    length_ = std::max(length_, 5.5);
    Tube branch = lay(-1, 0.5 * throat);
    branch.erase(branch.begin(), branch.begin() + 10);
    for (TubeStation& station : branch) station.radius *= 0.95;
    return {lay(1, 0.4), branch};
  }

  std::string vessel(const std::filesystem::path& folder, const std::string& mesh) {
    // A third of the vessels start along an axis, as drawings do.
    const bool is_aligned = chance(0.3);
    const double azimuth = is_aligned ? 0 : between(0, 2 * std::numbers::pi);
    const double height = is_aligned || dimensions_ == 2 ? 0 : between(-1, 1),
                 roll = dimensions_ == 2 ? 0 : between(0, 3);
    const Vec3 horizontal{std::cos(azimuth), std::sin(azimuth), 0}, side = cross({0, 0, 1}, horizontal);
    const Vec3 x = std::sqrt(1 - height * height) * horizontal + Vec3{0, 0, height};
    const Vec3 y = std::cos(roll) * side + std::sin(roll) * cross(x, side);

    std::vector<Tube> tubes = lay_tubes();
    Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high = -low;
    for (Tube& tube : tubes) {
      for (auto& [center, tangent, radius] : tube) {
        center = center.x * x + center.y * y;
        tangent = tangent.x * x + tangent.y * y;
        for (int axis = 0; axis < 3; ++axis) {
          const double reach =
              radius * std::sqrt(std::max(0.0, 1 - tangent[axis] * tangent[axis])) + 1.0 / cells_;
          low[axis] = std::min(low[axis], center[axis] - reach);
          high[axis] = std::max(high[axis], center[axis] + reach);
        }
        center = diameter_ * center;
        radius *= diameter_;
      }
    }
    write_text_file(folder / mesh, tubes_as_obj(tubes, cross(x, y), dimensions_ == 2));
    for (int axis = 0; axis < 3; ++axis) low[axis] -= between(0, 1) / cells_;

    std::string text = grid(low, high - low) + faces("wall", "wall", "wall", "wall") +
                       fmt::format("bodies: [{{name: vessel, mesh: {}, inside: fluid}}]\nopenings:\n", mesh);
    const auto add_opening = [&](const TubeStation& end, double inward, const std::string& type) {
      ports_.push_back(ports_.empty() ? "in" : fmt::format("out{}", ports_.size()));
      text += fmt::format("  - {{name: {}, center: {}, normal: {}, radius: {:.6g}, {}}}\n", ports_.back(),
                          list(end.center, 1), list(end.tangent, inward), 1.001 * end.radius, type);
    };
    const bool is_developed = reynolds_ <= 2000 && (is_straight() || chance(0.5));
    add_opening(tubes[0].front(), 1,
                by_pressure_ ? pressure_inlet()
                             : fmt::format("type: flow_rate, flow_rate: {:.12g}, profile: {}{}", flow_rate(),
                                           is_developed ? "parabolic" : "uniform", pulse()));
    for (const Tube& tube : tubes) add_opening(tube.back(), -1, "type: pressure");
    return text;
  }

  /// A flow that settles runs until it has done so. A pulse runs for whole periods.
  [[nodiscard]] double end_time() const {
    const double viscous = (is_round() ? 0.3 : 0.7) * diffusion_time(),
                 passage = length_ * diameter_ / speed_;
    if (period_ > 0) return period_ * (has_exact_answer() ? 2 * std::ceil(viscous / (2 * period_)) : 2);
    const double creeping = std::max(viscous, 1500 * diffusion_time() / (cells_ * cells_));
    const double carried =
        (kind_ == GeneratedKind::stream ? (settles() ? 4 : 2) : (settles() ? 10 : 5)) * passage;
    return std::min(creeping * (kind_ == GeneratedKind::stream ? 10 : 1),
                    by_pressure_ && settles() ? std::max(carried, viscous) : carried);
  }

  [[nodiscard]] bool has_exact_answer() const {
    return is_straight() && reynolds_ <= (by_pressure_ ? 500 : 2000) && (by_pressure_ || period_ == 0);
  }

  [[nodiscard]] std::string balance() const {
    if (settles())
      return "  - {quantity: flow.imbalance, value: 0, tolerance: 0.001, source: conservation of mass}\n";
    std::string net;
    for (const std::string& port : ports_)
      net += fmt::format("{}boundaries.{}.statistics.flow_rate.mean", net.empty() ? "" : " + ", port);
    return fmt::format(
        "  - {{quantity: ({}) / boundaries.{}.statistics.flow_rate.max, value: 0, tolerance: 0.005, source: "
        "conservation of mass}}\n",
        net, ports_[0]);
  }

  [[nodiscard]] std::string exact_answer() const {
    if (!has_exact_answer()) return "";
    const double squared = cells_ * cells_;
    double bound = (5 + reynolds_ / (by_pressure_ ? 8 : 30)) / squared + 0.25 / cells_;
    if (!by_pressure_) {
      return fmt::format(
          "  - {{quantity: flow.pressure_drop, value: {:.9g}, tolerance: {:.3g}%, source: Poiseuille}}\n",
          drop(), 100 * bound);
    }
    double flow = 1, peak = 1;
    if (period_ > 0) {
      const double alpha = std::sqrt(std::numbers::pi / 2 * diffusion_time() / period_);
      const std::complex<double> response = swing_ * womersley_response(alpha, is_round());
      flow += response.imag();
      peak += std::abs(response);
      bound += 0.01;  // The time step allows a pulse this much.
    }
    return fmt::format(
        "  - {{quantity: boundaries.{}.flow_rate, value: {:.9g}, tolerance: {:.3g}, source: {}}}\n",
        ports_[0], flow * flow_rate(), bound * peak * flow_rate(), period_ > 0 ? "Womersley" : "Poiseuille");
  }

  std::mt19937_64 random_;
  std::uint64_t seed_;
  GeneratedKind kind_;
  int dimensions_, cells_;
  double reynolds_, diameter_, viscosity_, density_, speed_;
  bool by_pressure_;
  double swing_ = 0, period_ = 0;  ///< These are zero unless the inflow pulses.
  double length_ = 0;
  std::vector<std::string> ports_;
};

}  // namespace

void write_generated_case(const std::filesystem::path& folder, std::uint64_t seed) {
  CaseGenerator(seed).write(folder);
}

}  // namespace ostro
