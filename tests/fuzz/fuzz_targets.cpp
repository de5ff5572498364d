#include "tests/fuzz/fuzz_targets.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "io/case/table_file.hpp"
#include "io/case/text_file.hpp"
#include "io/job.hpp"
#include "io/shapes/mesh_file.hpp"
#include "io/shapes/voxel_file.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {
namespace {

/// Whether the call went through, rather than refusing its input.
template <class Call>
bool accepts(const Call& call) {
  try {
    call();
    return true;
  } catch (const Error& error) {
    if (error.code() != ExitCode::bad_input) throw;
    return false;
  }
}

void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

/// Keeps the fuzzer from opening files: relative paths lead into a folder that does not exist.
bool may_name_a_real_file(std::string_view text) {
  for (std::size_t at = text.find('/'); at != std::string_view::npos; at = text.find('/', at + 1)) {
    if (at == 0 || (std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0 && text[at - 1] != ')'))
      return true;
  }
  return text.find('\\') != std::string_view::npos || text.find("..") != std::string_view::npos;
}

}  // namespace

void fuzz_case(std::string_view bytes) {
  if (may_name_a_real_file(bytes)) return;
  std::string text;
  std::vector<std::string> overrides;
  for (const std::string_view line : split_text(bytes, '\n')) {
    if (line.starts_with("--set ")) {
      overrides.emplace_back(line.substr(6));
    } else {
      text.append(line) += '\n';
    }
  }
  Job job;
  if (!accepts([&] { job = parse_job(text, "no such folder/case.yaml", overrides); })) return;
  const Job again = parse_job(job.resolved_yaml, "no such folder/again.yaml");
  require(again.physics == job.physics && again.flow.name == job.flow.name &&
              again.description == job.description,
          "the resolved case differs:\n" + job.resolved_yaml);
  accepts([&] {
    const Scaling scaling = derive_scaling(job.flow);
    require(scaling.tau > 0.5 && scaling.units.time_step > 0 && std::isfinite(scaling.mach),
            "the scaling is impossible");
  });
}

void fuzz_expression(std::string_view bytes) {
  Expression expression;
  if (!accepts([&] { expression = Expression(std::string(bytes), {{"a", -1.5}, {"H", 2}}); })) return;
  if (bytes.size() < 60)
    require(Expression(expression.text(), {}).uses_time() == expression.uses_time(), "the text differs");
  const std::optional<Expression::Factors> factors = expression.factors();
  require(!factors || (!factors->space.uses_time() && !factors->time.uses_position()),
          "the factors are mixed");
  accepts([&] { require(std::isfinite(expression({0.3, 0.7, 1.1}, 0.4)), "the value is not finite"); });
}

void fuzz_table(std::string_view bytes) {
  accepts(
      [&] { require(std::ranges::is_sorted(parse_waveform_table(bytes, "table")), "times do not rise"); });
  accepts([&] { require(!parse_outline_table(bytes, "table").empty(), "the outline is empty"); });
}

void fuzz_shape(std::string_view bytes) {
  const std::size_t line_end = bytes.find('\n');
  if (line_end == std::string_view::npos) return;
  std::istringstream header{std::string(bytes.substr(0, line_end))};
  std::string extension;
  Int3 cells;
  header >> extension >> cells.x >> cells.y >> cells.z;
  const bool is_mesh = extension == "stl" || extension == "obj" || extension == "ply";
  if (!is_mesh && extension != "raw" && extension != "npy" && extension != "png" && extension != "tif")
    return;

  VoxelFile file{std::filesystem::temp_directory_path() /
                 ("ostro_fuzz_" + std::to_string(getpid()) + "." + extension)};
  if (std::min({cells.x, cells.y, cells.z}) > 0 && std::max({cells.x, cells.y, cells.z}) <= 1'000'000)
    file.cells = cells;
  std::ofstream(file.path, std::ios::binary) << bytes.substr(line_end + 1);
  accepts([&] {
    require(
        is_mesh ? !read_mesh(file.path).mesh.triangles.empty() : read_voxels(file).voxels.solid->count() > 0,
        "the shape is empty");
  });
  std::filesystem::remove(file.path);
}

}  // namespace ostro
