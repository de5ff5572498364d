// ostro new and ostro schema: a case to start from, and what an editor needs to complete it.
#include <fmt/format.h>

#include <memory>

#include "core/error.hpp"
#include "io/case/case_schema.hpp"
#include "io/case/templates.hpp"
#include "io/support/files.hpp"
#include "run/startup_table.hpp"
#include "tools/commands.hpp"
#include "tools/standard_streams.hpp"

namespace ostro {
namespace {

/// The first line of each template names this file.
constexpr const char* schema_file_name = "ostro.schema.json";

struct NewOptions {
  std::string template_name, file;
};

int print_whole(std::string_view text) {
  print_result(text);
  return int(ExitCode::done);
}

int new_command(const NewOptions& options) {
  if (options.template_name.empty()) {
    std::vector<TableRow> rows;
    for (const CaseTemplate& entry : case_templates())
      rows.push_back({std::string(entry.name), std::string(entry.description())});
    return print_whole("Name a template, as in: ostro new cavity\n" + format_table(rows));
  }
  const CaseTemplate chosen = find_template(options.template_name);
  if (options.file == "-") return print_whole(chosen.text);

  std::filesystem::path file = options.file;
  std::error_code ignored;
  if (!file.has_filename() || std::filesystem::is_directory(file, ignored))
    file /= std::string(chosen.name) + ".yaml";
  if (!create_text_file(file, chosen.text))
    throw Error(ExitCode::bad_input, "exists already, and is left as it is; name another file",
                {file.string()});
  const std::filesystem::path schema = file.parent_path() / schema_file_name;
  const bool wrote_schema = create_text_file(schema, case_schema());
  return print_whole(
      fmt::format("Wrote {0}{1}.\nEdit it, then:\n  ostro check {0}\n  ostro run {0}\n", file.string(),
                  wrote_schema ? fmt::format(", and {} for your editor", schema.string()) : ""));
}

}  // namespace

Command describe_new() {
  const auto options = std::make_shared<NewOptions>();
  std::string names;
  for (const CaseTemplate& entry : case_templates())
    names += (names.empty() ? "" : ", ") + std::string(entry.name);
  return {
      .name = "new",
      .summary = "Write a commented case to start from",
      .options = {{"TEMPLATE", &options->template_name, "One of " + names + "; without it, they are listed"},
                  {"FILE", &options->file, "By default TEMPLATE.yaml, or - to print it. Never overwritten"}},
      .examples = {"ostro new cavity", "ostro new wind_tunnel car.yaml"},
      .run = [options](Ranks&) { return new_command(*options); }};
}

Command describe_schema() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of case files, for editors",
          .examples = {fmt::format("ostro schema > {}", schema_file_name)},
          .run = [](Ranks&) { return print_whole(case_schema()); }};
}

}  // namespace ostro
