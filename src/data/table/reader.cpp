#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "core/text.hpp"
#include "data/table/decimals.hpp"
#include "data/table/gap_marks.hpp"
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

bool is_csv_separator(char letter) { return letter == ',' || letter == ';' || letter == '\t'; }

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

bool has_columns(const Layout& layout, const std::vector<std::string>& columns) {
  if (layout.width == 0 || layout.width > kMostColumns) return false;
  const TableHeader header = name_columns(layout, "");
  return std::ranges::all_of(columns,
                             [&](const auto& name) { return header.find(name).has_value(); });
}

Layout layout_of(const std::deque<std::string>& lines, const std::optional<LiveInput>& live) {
  if (!live) return find_layout({lines.begin(), lines.end()});
  return find_layout({lines.begin(), lines.end()},
                     [&](const Layout& layout) { return has_columns(layout, live->columns); });
}

bool starts_table(const Layout& layout, const std::vector<std::string>& columns) {
  // Several rows under a header that lacks a column will not get it by waiting.
  return has_columns(layout, columns) || (layout.width > 2 && layout.body.size() > 2) ||
         layout.body.size() > kLongestFoot;
}

}  // namespace

struct TableReader::State {
  State(const std::string& path, const TableOptions& options, std::optional<LiveInput> input)
      : source(path, options.encoding),
        live(std::move(input)),
        ahead(read_sample()),
        layout(layout_of(ahead, live)),
        header(name_columns(layout, source.name())),
        decimals(layout, header, options.decimal),
        gap_marks(options.missing, header),
        splitter(layout.separator),
        lines_read(layout.lines_above),
        summaries(layout) {
    ahead.erase(ahead.begin(), ahead.begin() + std::min(lines_read, std::ssize(ahead)));
    if (layout.header) header_cells = layout.header->cells;
    layout.body = {};
    if (live) source.before_waiting = live->before_waiting;
  }

  std::optional<std::string_view> read_line() {
    const auto text = source.next();
    return text ? std::optional(labview(*text)) : text;
  }

  bool would_wait() { return live && !source.has_line(); }

  // The first lines: fewer if they are long.
  std::deque<std::string> read_sample() {
    std::deque<std::string> lines;
    std::size_t bytes = 0;
    while (lines.size() < (bytes < kSampleBytes ? kSampleLines : kFewestSampleLines) &&
           bytes < 2 * kLongestRow) {
      if (would_wait() && starts_table(layout_of(lines, live), live->columns)) break;
      const auto text = read_line();
      if (!text) break;
      bytes += lines.emplace_back(*text).size();
    }
    return lines;
  }

  std::optional<std::string_view> next_line() {
    ++lines_read;
    if (ahead.empty()) return read_line();
    taken = std::move(ahead.front());
    ahead.pop_front();
    return taken;
  }

  // Without its line end, if it can stand for the cells in a copy of the table.
  std::string_view as_typed(std::string_view text) const {
    if (!is_csv_separator(layout.separator) || text.empty()) return {};
    return text.substr(0, text.size() - 1);
  }

  bool only_summaries_follow() {
    Splitter scout(layout.separator);
    for (std::size_t k = 0; k < kLongestFoot; ++k) {
      if (k == ahead.size()) {
        if (would_wait()) return false;
        const auto text = read_line();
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
    typed.clear();
    while (const auto text = next_line()) {
      typed += *text;
      if (splitter.feed(*text)) return true;
      if (typed.size() > kLongestRow) break;
    }
    if (!typed.empty()) refuse_open_quote();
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
    for (; cells.size() > layout.width && cells.back().empty(); cells.pop_back()) {
      typed.resize(std::min(typed.rfind(layout.separator), typed.size()));
      typed += '\n';
    }
    if (cells.size() == layout.width) return true;

    const auto is_number = [](std::string_view cell) { return read_number(cell).any(); };
    const auto numbers = std::ranges::count_if(cells, is_number);
    if (cells.size() > layout.width || layout.separator == kSpaces) {
      if (numbers == 0) return false;
      if (cells.size() > layout.width || !at_last_line()) refuse_width();
    }
    typed.insert(typed.size() - 1, layout.width - cells.size(), layout.separator);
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
  std::optional<LiveInput> live;
  LabviewFilter labview;
  std::deque<std::string> ahead;  // lines that have been read but not yet taken
  std::string taken;
  std::string typed;  // the row's lines
  Layout layout;
  TableHeader header;
  std::vector<std::string> header_cells;
  Decimals decimals;
  GapMarks gap_marks;
  Splitter splitter;
  Index lines_read;
  Index line = 0;
  Index rows = 0;  // before this one
  SummaryFinder summaries;
  bool statistics_are_labels = false;
  bool summary = false;
};

TableReader::TableReader(const std::string& path, const TableOptions& options,
                         std::optional<LiveInput> live)
    : state_(std::make_unique<State>(path, options, std::move(live))) {
  if (state_->layout.width > 0) return;
  state_->split_row();  // an open quote is the other way to have no rows
  refuse("{}: the file holds no table", header().source);
}

TableReader::~TableReader() = default;

const TableHeader& TableReader::header() const { return state_->header; }

const std::vector<std::string>& TableReader::header_cells() const { return state_->header_cells; }

std::string_view TableReader::typed_header() const {
  return state_->as_typed(state_->layout.typed_header);
}

std::string_view TableReader::typed_row() const { return state_->as_typed(state_->typed); }

const std::vector<std::string>& TableReader::notes() const { return state_->layout.notes; }

CsvStyle TableReader::style() const {
  const char separator = state_->layout.separator;
  const bool comma = state_->decimals.mark() == ',';
  if (is_csv_separator(separator)) return {separator, comma ? ',' : '.'};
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

bool TableReader::await_input(double seconds) const { return state_->source.await_bytes(seconds); }

Index TableReader::line() const { return state_->line; }

std::span<const std::string_view> TableReader::cells() const { return state_->splitter.cells(); }

bool TableReader::is_summary() const { return state_->summary; }

std::string_view TableReader::text(Index column) const {
  const std::string_view cell = cells()[column];
  return state_->gap_marks.has(column, cell) ? "" : cell;
}

void TableReader::append_row(Table& table, std::span<const Index> columns, Index numeric) {
  for (Index i = 0; i < std::ssize(columns); ++i) {
    double value = kNaN;
    try {
      value = number(columns[i]);
    } catch (const InputError&) {
      if (i < numeric) throw;
    }
    table.columns[columns[i]].add(value, std::isnan(value) ? text(columns[i]) : "");
  }
  table.lines.push_back(line());
}

double TableReader::number(Index column) {
  State& state = *state_;
  const double value = state.decimals.read(column, state.splitter.cells()[column], state.line);
  return state.gap_marks.has(column, value) ? kNaN : value;
}

}  // namespace skerry
