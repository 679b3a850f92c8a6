#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "core/text.hpp"
#include "data/table/decimals.hpp"
#include "data/table/layout.hpp"
#include "data/table/lines.hpp"
#include "data/table/splitter.hpp"
#include "data/table/summaries.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/data/table.hpp"

namespace skerry {

using namespace table;

namespace {

constexpr std::size_t kSampleLines = 1000;
constexpr std::size_t kFewestSampleLines = 50;
constexpr std::size_t kSampleBytes = std::size_t{1} << 18;
constexpr std::size_t kLongestFoot = 20;  // lines
constexpr Index kMostScenarios = 10;      // so few rows may well end with one named "max"

// The first lines: fewer if they are long.
std::deque<std::string> read_sample(LineSource& source) {
  std::deque<std::string> lines;
  std::size_t bytes = 0;
  while (lines.size() < (bytes < kSampleBytes ? kSampleLines : kFewestSampleLines) &&
         bytes < 2 * kLongestRow) {
    const auto line = source.next();
    if (!line) break;
    bytes += lines.emplace_back(*line).size();
  }
  return lines;
}

TableHeader name_columns(const Layout& layout, const std::string& source) {
  if (layout.width > kMostColumns) refuse("{}: more than {} columns", source, kMostColumns);
  TableHeader header{source, std::vector<std::string>(layout.width), layout.header.has_value()};
  std::map<std::string, Index> uses;
  for (std::size_t c = 0; c < layout.width; ++c) {
    std::string& name = header.names[c];
    if (layout.header) name = trim(layout.header->cells[c]);
    if (c == 0 && name.starts_with("# ")) name.erase(0, 2);
    std::ranges::replace_if(
        name, [](unsigned char byte) { return byte < ' '; }, ' ');
    if (name.empty()) name = fmt::format("column {}", c + 1);
    ++uses[name];
  }
  for (std::size_t c = 0; c < layout.width; ++c) {
    if (uses[header.names[c]] > 1) header.names[c] += fmt::format(" (column {})", c + 1);
  }
  return header;
}

std::vector<double> read_sentinels(const std::vector<std::string>& words) {
  std::vector<double> values;
  for (const std::string& word : words) {
    const Readings readings = read_number(word);
    if (!readings.any()) continue;
    values.push_back(std::isnan(readings.point) ? readings.comma : readings.point);
  }
  return values;
}

}  // namespace

struct TableReader::State {
  State(const std::string& path, const TableOptions& options)
      : source(path, options.encoding),
        ahead(read_sample(source)),
        layout(find_layout({ahead.begin(), ahead.end()})),
        header(name_columns(layout, source.name())),
        decimals(layout, header, options.decimal),
        sentinels(read_sentinels(options.missing)),
        splitter(layout.separator),
        lines_read(layout.lines_above),
        summaries(layout) {
    ahead.erase(ahead.begin(), ahead.begin() + std::min(lines_read, std::ssize(ahead)));
    if (layout.header) header_cells = layout.header->cells;
    layout.body = {};
  }

  std::optional<std::string_view> next_line() {
    ++lines_read;
    if (ahead.empty()) return source.next();
    taken = std::move(ahead.front());
    ahead.pop_front();
    return taken;
  }

  bool only_summaries_follow() {
    Splitter scout(layout.separator);
    for (std::size_t k = 0; k < kLongestFoot; ++k) {
      if (k == ahead.size()) {
        const auto text = source.next();
        if (!text) return true;
        ahead.emplace_back(*text);
      }
      if (!scout.feed(ahead[k])) return false;
      const auto& cells = scout.cells();
      if (!is_filler(cells) && !is_comment(cells[0]) && summaries.in(cells) == Summary::kNone) {
        return false;
      }
    }
    return false;
  }

  // Among labels, such a word marks a summary only at the foot, and if it was no label before.
  bool judge_summary() {
    const Summary kind = summaries.in(splitter.cells());
    if (kind == Summary::kNone) return false;
    if (!summaries.among_labels() || summary) return true;
    const bool too_early = rows <= (kind == Summary::kTotal ? 0 : kMostScenarios);
    if (too_early || (kind == Summary::kStatistic && statistics_are_labels) ||
        !only_summaries_follow()) {
      statistics_are_labels = statistics_are_labels || kind == Summary::kStatistic;
      return false;
    }
    return true;
  }

  bool split_row() {
    line = lines_read + 1;
    std::size_t bytes = 0;
    while (const auto text = next_line()) {
      if (splitter.feed(*text)) return true;
      bytes += text->size();
      if (bytes > kLongestRow) break;
    }
    if (bytes > 0) refuse_open_quote();
    return false;
  }

  [[noreturn]] void refuse_open_quote() const {
    refuse("{}:{}: a cell opens a quote (\") and does not close it", header.source, line);
  }

  // A stray quote that a later one closes would hide the rows between them in one cell.
  void check_quotes() {
    for (const std::string_view cell : splitter.cells()) {
      const Index breaks = std::ranges::count(cell, '\n');
      const Index separators = std::ranges::count(cell, layout.separator);
      const bool holds_rows = separators >= breaks * static_cast<Index>(layout.width - 1);
      const auto digits = std::ranges::count_if(cell, [](char c) { return c >= '0' && c <= '9'; });
      if (breaks > 0 && holds_rows && digits >= separators) refuse_open_quote();
    }
  }

  // Gives the row the table's width; false if it is only a remark.
  bool fit_row() {
    auto& cells = splitter.cells();
    if (is_comment(cells[0])) return false;
    while (cells.size() > layout.width && cells.back().empty()) cells.pop_back();
    if (cells.size() == layout.width) return true;

    const auto is_number = [](std::string_view cell) { return read_number(cell).any(); };
    const auto numbers = std::ranges::count_if(cells, is_number);
    if (cells.size() > layout.width || layout.separator == kSpaces) {
      if (numbers == 0) return false;
      if (cells.size() > layout.width || !at_last_line()) refuse_width();
    }
    cells.resize(layout.width);
    return true;
  }

  // Only a last line, cut short, shows which of its space-separated cells are missing.
  bool at_last_line() {
    while (const auto text = next_line()) {
      if (!trim(*text).empty()) return false;
    }
    return true;
  }

  [[noreturn]] void refuse_width() {
    const auto& cells = splitter.cells();
    const auto model = layout.header ? fmt::format("the header on line {} has", layout.header->line)
                                     : std::string("the other rows have");
    const char* advice = cells.size() < layout.width
                             ? "between spaces, write NA in a gap"
                             : "name every column, and put quotes round a cell with the separator";
    refuse("{}:{}: the row has {} cells, ending in {}, but {} {}; {}", header.source, line,
           cells.size(), quote(cells.back()), model, layout.width, advice);
  }

  LineSource source;
  std::deque<std::string> ahead;  // lines that have been read but not yet taken
  std::string taken;
  Layout layout;
  TableHeader header;
  std::vector<std::string> header_cells;
  Decimals decimals;
  std::vector<double> sentinels;
  Splitter splitter;
  Index lines_read;
  Index line = 0;
  Index rows = 0;  // before this one
  SummaryFinder summaries;
  bool statistics_are_labels = false;
  bool summary = false;
};

TableReader::TableReader(const std::string& path, const TableOptions& options)
    : state_(std::make_unique<State>(path, options)) {
  if (state_->layout.width > 0) return;
  state_->split_row();  // an open quote is the other way to have no rows
  refuse("{}: the file holds no table", header().source);
}

TableReader::~TableReader() = default;

const TableHeader& TableReader::header() const { return state_->header; }

const std::vector<std::string>& TableReader::header_cells() const { return state_->header_cells; }

const std::vector<std::string>& TableReader::notes() const { return state_->layout.notes; }

CsvStyle TableReader::style() const {
  const char separator = state_->layout.separator;
  const bool comma = state_->decimals.mark() == ',';
  if (separator == ',' || separator == ';' || separator == '\t') {
    return {separator, comma ? ',' : '.'};
  }
  return comma ? CsvStyle{';', ','} : CsvStyle{};
}

bool TableReader::next() {
  State& state = *state_;
  while (state.split_row()) {
    if (state.lines_read > state.line) state.check_quotes();
    if (is_filler(state.splitter.cells()) || !state.fit_row()) continue;
    state.summary = state.judge_summary();
    ++state.rows;
    return true;
  }
  return false;
}

Index TableReader::line() const { return state_->line; }

std::span<const std::string_view> TableReader::cells() const { return state_->splitter.cells(); }

bool TableReader::is_summary() const { return state_->summary; }

double TableReader::switch_state(Index column) const { return read_switch(cells()[column]); }

double TableReader::number(Index column) {
  State& state = *state_;
  const double value = state.decimals.read(column, state.splitter.cells()[column], state.line);
  return std::ranges::find(state.sentinels, value) == state.sentinels.end() ? value : kNaN;
}

}  // namespace skerry
