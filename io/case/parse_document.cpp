// The tree is built from yaml-cpp's events, not from its nodes, which hide repeated keys, ignore merge keys
// and put no bound on aliases.
#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "core/spelling.hpp"
#include "io/case/document.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

constexpr std::size_t deepest_nesting = 32;
constexpr std::size_t most_values = 300'000;
constexpr std::size_t most_characters = 16'000'000;

std::string without_curly_quotes(const std::string& text) {
  for (const auto& [open, close] : {std::pair{"\u201c", "\u201d"}, std::pair{"\u2018", "\u2019"}}) {
    constexpr std::size_t width = 3;
    if (text.starts_with(open) && text.ends_with(close)) return text.substr(width, text.size() - 2 * width);
  }
  return text;
}

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string file) : file_(std::move(file)) {}

  CaseNode take_root() {
    for (CaseNode& section : root_.children) {
      if (!aliased_.contains(section.anchor)) section.anchor = 0;
    }
    return std::move(root_);
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    finish(start(CaseNode::Kind::empty, mark, {}), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    CaseNode node = start(CaseNode::Kind::scalar, mark, tag);
    if (!file_.empty() && !has_only_letters(value)) {
      throw fault(mark.line + 1,
                  in_quotes(value) + " has a letter that is not in UTF-8; save the file as UTF-8");
    }
    node.text = tag == "?" ? without_curly_quotes(value) : value;
    finish(std::move(node), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw fault(mark.line + 1, "an alias stands inside its own anchor");
    aliased_.insert(anchor);
    charge(found->second, open_.size(), mark.line + 1);
    finish(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(CaseNode::Kind::list, mark, tag), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(CaseNode::Kind::map, mark, tag), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    merge_keys(open_.back().node);
    close();
  }

 private:
  struct OpenNode {
    CaseNode node;
    YAML::anchor_t anchor;
    std::optional<CaseNode> key;  ///< Read, and waiting for its value.
  };

  [[nodiscard]] Location place(int line) const { return {file_, file_ == command_line ? 0 : line}; }
  [[nodiscard]] Error fault(int line, const std::string& message) const {
    return {ExitCode::bad_input, message, place(line)};
  }

  void charge(const CaseNode& node, std::size_t depth, int line) {
    if (depth > deepest_nesting) throw fault(line, "lists and maps nest deeper than the limit of 32");
    characters_ += node.key.size() + node.text.size();
    if (++values_ > most_values || characters_ > most_characters) {
      throw fault(line, "with its aliases expanded the case passes the limit of 300,000 values or 16 MB");
    }
    for (const CaseNode& child : node.children) charge(child, depth + 1, line);
  }

  CaseNode start(CaseNode::Kind kind, const YAML::Mark& mark, const std::string& tag) {
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org")) {
      throw fault(mark.line + 1, "the YAML tag " + in_quotes(tag) + " means nothing in a case; remove it");
    }
    CaseNode node{.kind = kind, .where = place(mark.line + 1), .column = mark.column};
    charge(node, open_.size(), mark.line + 1);
    return node;
  }

  void close() {
    OpenNode done = std::move(open_.back());
    open_.pop_back();
    finish(std::move(done.node), done.anchor);
  }

  void finish(CaseNode node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      if (!node.children.empty()) charge(node, 0, node.where.line);
      anchors_[anchor] = node;
      node.anchor = anchor;
    }
    if (open_.empty()) {
      if (node.kind == CaseNode::Kind::empty && root_.exists()) return;
      if (root_.exists() && root_.kind != CaseNode::Kind::empty) {
        throw fault(node.where.line,
                    "a second YAML document starts here, but a file holds one case; remove the '---'");
      }
      root_ = std::move(node);
      return;
    }
    OpenNode& parent = open_.back();
    if (parent.node.kind == CaseNode::Kind::map && !parent.key) {
      if (node.kind != CaseNode::Kind::scalar) {
        throw fault(node.where.line,
                    "a key must be a word; look for a stray comma or bracket, and put expressions in quotes");
      }
      parent.key = std::move(node);
      return;
    }
    if (parent.key) {
      node.key = parent.key->text;
      node.where.line = parent.key->where.line;
      parent.key.reset();
    }
    parent.node.children.push_back(std::move(node));
  }

  /// A map's own keys win over merged ones, and earlier merged maps over later ones.
  void merge_keys(CaseNode& map) const {
    if (!map["<<"].exists()) return;
    std::vector<CaseNode> sources;
    std::set<std::string> taken;
    for (CaseNode& child : std::exchange(map.children, {})) {
      if (child.key != "<<") {
        taken.insert(child.key);
        map.children.push_back(std::move(child));
      } else if (child.kind == CaseNode::Kind::list) {
        std::ranges::move(child.children, std::back_inserter(sources));
      } else {
        sources.push_back(std::move(child));
      }
    }
    for (CaseNode& source : sources) {
      if (source.kind != CaseNode::Kind::map)
        throw fault(source.where.line, "'<<' merges maps only, as in <<: *name");
      std::erase_if(source.children, [&](const CaseNode& child) { return taken.contains(child.key); });
      for (CaseNode& child : source.children) {
        taken.insert(child.key);
        map.children.push_back(std::move(child));
      }
    }
  }

  std::string file_;
  CaseNode root_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, CaseNode> anchors_;
  std::set<YAML::anchor_t> aliased_;
  std::size_t values_ = 0, characters_ = 0;
};

bool is_blank_line(std::string_view line) { return trimmed(line).empty() || trimmed(line).starts_with('#'); }

bool is_fence(std::string_view line) {
  return trimmed(line).starts_with("```") || trimmed(line).starts_with("~~~");
}

/// Blanks a Markdown fence around the case, and makes tabs spaces where their width cannot matter.
std::string clean_layout(std::string_view text, const std::string& file) {
  std::vector<std::string_view> lines = split_text(text, '\n');
  const auto first = std::ranges::find_if_not(lines, is_blank_line);
  const auto last = std::find_if_not(lines.rbegin(), lines.rend(), is_blank_line);
  if (first != lines.end() && is_fence(*first)) *first = {};
  if (last != lines.rend() && is_fence(*last)) *last = {};

  const auto opening = std::ranges::find_if_not(lines, is_blank_line);
  const bool is_json = opening != lines.end() && trimmed(*opening).starts_with('{');
  std::string cleaned;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    const Location where{file, int(i) + 1};
    if (line.starts_with("```")) {
      throw Error(ExitCode::bad_input,
                  "this is a Markdown code fence; keep only what stands between the fences", where);
    }
    if (!is_json && !is_blank_line(line) && line.find('\t') < line.find_first_not_of(" \t")) {
      throw Error(ExitCode::bad_input,
                  "this line is indented with a tab, which YAML forbids; indent with spaces", where);
    }
    cleaned += replaced(line, "\t", " ") + "\n";
  }
  return cleaned;
}

std::string describe_yaml_error(const YAML::Exception& error, std::string_view text) {
  const std::vector<std::string_view> lines = split_text(text, '\n');
  std::string message = "this is not valid YAML (" + error.msg.substr(0, error.msg.find(':')) + ")";
  const std::string_view line =
      std::size_t(error.mark.line) < lines.size() ? trimmed(lines[error.mark.line]) : "";
  if (!line.empty()) message += " at or before " + in_quotes(line);
  if (error.msg.find("escape") != std::string::npos || error.msg.find("hex") != std::string::npos) {
    return message + "; write paths with / or in single quotes";
  }
  if (error.msg.find("flow") != std::string::npos) {
    return message + "; look for a missing ], } or comma, and put expressions in quotes";
  }
  return message +
         "; check the indentation and the space after each colon, and put a value that holds ': ' in quotes";
}

/// JSON escapes a character beyond U+FFFF as two UTF-16 halves (RFC 8259, 7), which yaml-cpp refuses.
std::string join_surrogate_escapes(std::string text) {
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start == std::string::npos || text[start] != '{') return text;
  const auto half_at = [&](std::size_t at, unsigned first) -> std::optional<unsigned> {
    unsigned code = 0;
    if (at + 6 > text.size() || text.compare(at, 2, "\\u") != 0) return std::nullopt;
    std::from_chars(text.data() + at + 2, text.data() + at + 6, code, 16);
    return code >= first && code < first + 0x400 ? std::optional(code - first) : std::nullopt;
  };
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const std::optional<unsigned> high = half_at(at, 0xD800);
    const std::optional<unsigned> low = half_at(at + 6, 0xDC00);
    if (high && low) text.replace(at, 12, fmt::format("\\U{:08x}", 0x10000 + *high * 0x400 + *low));
  }
  return text;
}

}  // namespace

CaseNode parse_document(std::string_view text, const std::string& file) {
  const std::string cleaned = join_surrogate_escapes(clean_layout(text, file));
  std::istringstream stream(cleaned);
  TreeBuilder builder(file);
  try {
    YAML::Parser parser(stream);
    // At a stray comma yaml-cpp reports empty documents without end.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 8)
        throw Error(ExitCode::bad_input, "this is not valid YAML; look for a stray comma", {file});
    }
  } catch (const YAML::Exception& error) {
    throw Error(ExitCode::bad_input, describe_yaml_error(error, cleaned),
                {file, file == command_line ? 0 : error.mark.line + 1});
  }
  return builder.take_root();
}

}  // namespace ostro
