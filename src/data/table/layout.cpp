#include "data/table/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "data/table/splitter.hpp"

namespace skerry::table {
namespace {

using Rows = std::vector<SampleRow>;

// In order of preference, when two explain the lines equally well.
constexpr char kSeparators[] = {'\t', ';', ',', '|', kSpaces, kNoSeparator};
constexpr Index kExpected = 1'000'000'000;  // more merit than any lines can give

Rows split_rows(const std::vector<std::string>& lines, char separator) {
  Rows rows;
  Splitter splitter(separator);
  Index first = 1;
  for (Index line = 1; line <= std::ssize(lines); ++line) {
    if (!splitter.feed(lines[line - 1])) continue;
    const auto& cells = splitter.cells();
    const bool names_separator = line == 1 && fold(lines[0]).starts_with("sep=");
    if (!is_filler(cells) && !names_separator) {
      SampleRow& row = rows.emplace_back(SampleRow{first, {cells.begin(), cells.end()}, {}});
      for (const auto cell : cells) row.kinds.push_back(classify(cell));
    }
    first = line + 1;
  }
  return rows;
}

Index count(const SampleRow& row, CellKind kind) { return std::ranges::count(row.kinds, kind); }

Index filled(const SampleRow& row) { return std::ssize(row.cells) - count(row, CellKind::kEmpty); }

// The width without empty cells at the end.
std::size_t extent(const SampleRow& row) {
  std::size_t size = row.kinds.size();
  while (size > 0 && row.kinds[size - 1] == CellKind::kEmpty) --size;
  return size;
}

template <class Value>
Value commonest(const std::map<Value, Index>& counts, Value otherwise) {
  Index most = 0;
  for (const auto& [value, times] : counts) {
    if (times >= most) std::tie(otherwise, most) = std::pair(value, times);
  }
  return otherwise;
}

// What the rows of data look like.
class Shape {
 public:
  explicit Shape(const Rows& rows) {
    std::map<std::size_t, Index> widths;
    std::map<std::size_t, Index> extents;
    const bool any_number = std::ranges::any_of(rows, has_number);
    for (const SampleRow& row : rows) {
      if (any_number && !has_number(row)) continue;
      widths[row.cells.size()] += weight(row);
      extents[extent(row)] += weight(row);
    }
    width_ = commonest<std::size_t>(widths, 0);
    extent_ = std::min(width_, commonest<std::size_t>(extents, 0));

    std::vector<std::map<CellKind, Index>> votes(width_);
    for (const SampleRow& row : rows) {
      if (!has_number(row) || row.cells.size() != width_) continue;
      const Index say = weight(row);
      for (std::size_t c = 0; c < width_; ++c) {
        if (row.kinds[c] > CellKind::kGap) votes[c][row.kinds[c]] += say;
        if (row.kinds[c] == CellKind::kNumber) digits_ += std::ssize(row.cells[c]);
      }
    }
    for (const auto& vote : votes) kinds_.push_back(commonest(vote, CellKind::kEmpty));
    numeric_ = std::ranges::count(kinds_, CellKind::kNumber);
  }

  std::size_t width() const { return width_; }
  // The bytes that read as numbers: the right separator explains the most.
  Index digits() const { return digits_; }

  bool fits(const SampleRow& row) const {
    return row.cells.size() >= extent_ && extent(row) <= width_;
  }

  bool is_data(const SampleRow& row) const {
    if (words(row) > 0 && in(row, CellKind::kDate, CellKind::kDate) == 0) return false;
    const Index values = in(row, CellKind::kNumber, CellKind::kNumber) +
                         in(row, CellKind::kNumber, CellKind::kGap) +
                         in(row, CellKind::kDate, CellKind::kDate);
    return values > 0 && (row.cells.size() >= extent_ || values > 1);
  }

  // Words where the data have numbers.
  Index words(const SampleRow& row) const { return in(row, CellKind::kNumber, CellKind::kText); }
  Index numbers(const SampleRow& row) const {
    return in(row, CellKind::kNumber, CellKind::kNumber);
  }

  // A dash is the unit of a pure number.
  bool holds_units(const SampleRow& row) const {
    if (std::ranges::count(row.cells, "-") == filled(row)) return true;
    return !is_data(row) && words(row) > numbers(row);
  }

  bool could_name(const SampleRow& row) const {
    if (numeric_ == 0) return fits(row);
    return words(row) > 0 && !is_data(row) && 2 * filled(row) > numeric_;
  }

 private:
  static Index weight(const SampleRow& row) { return 1 + count(row, CellKind::kNumber); }
  static bool has_number(const SampleRow& row) { return count(row, CellKind::kNumber) > 0; }

  Index in(const SampleRow& row, CellKind column, CellKind cell) const {
    Index found = 0;
    for (std::size_t c = 0; c < std::min(width_, row.kinds.size()); ++c) {
      found += kinds_[c] == column && row.kinds[c] == cell;
    }
    return found;
  }

  std::size_t width_ = 0;
  std::size_t extent_ = 0;
  Index digits_ = 0;
  Index numeric_ = 0;
  std::vector<CellKind> kinds_;
};

// As in "Interval,10", above the header.
bool is_detail(const SampleRow& row) { return extent(row) <= 2 && row.kinds[0] == CellKind::kText; }

// The header "0,1,2" that pandas gives to unnamed columns.
bool counts_columns(const Rows& rows) {
  const auto& cells = rows[0].cells;
  const std::size_t start = cells[0].empty() ? 1 : 0;
  if (rows.size() < 2 || cells.size() < start + 3) return false;
  for (std::size_t c = start; c < cells.size(); ++c) {
    if (cells[c] != std::to_string(c - start)) return false;
  }
  return std::ranges::any_of(rows[1].cells, [](const std::string& cell) {
    return cell.find_first_of(".,") != std::string::npos;
  });
}

// As in "site,2019,2020" or "sample,400,402,404,406,408": years, or a long scale in equal steps,
// beside at most a few words.
bool is_scale(const SampleRow& row) {
  std::vector<double> marks;
  for (const std::string& cell : row.cells) {
    if (const auto mark = parse_integer(cell)) marks.push_back(*mark);
  }
  const Index size = std::ssize(marks);
  if (size < 2 || size + count(row, CellKind::kText) != filled(row)) return false;
  const double step = marks[1] - marks[0];
  const auto off_step = [step](double before, double after) { return after - before != step; };
  if (step == 0.0 || std::ranges::adjacent_find(marks, off_step) != marks.end()) return false;
  const auto is_year = [](double mark) { return mark >= 1900 && mark <= 2100; };
  if (std::ranges::all_of(marks, is_year)) return size > 2 || std::abs(step) == 1.0;
  return size >= 5 && row.kinds[0] != CellKind::kNumber;
}

// As in "id,Error" or "day,Na": the only numeric column bears a name that elsewhere marks a gap.
bool is_named_like_a_gap(const SampleRow& row, const Shape& shape) {
  const Index gaps = count(row, CellKind::kGap);
  return gaps == 1 && gaps + count(row, CellKind::kText) == filled(row) && shape.is_data(row) &&
         shape.fits(row);
}

// Of the rows of words above the data, the one that names the most columns: titles and group names
// have fewer names, and units repeat or come second.
std::optional<std::size_t> find_header(const Rows& rows, const Shape& shape) {
  if (counts_columns(rows) || is_named_like_a_gap(rows[0], shape)) return 0;
  std::optional<std::size_t> header;
  std::pair<bool, Index> best;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const SampleRow& row = rows[r];
    const bool settled = header && best.first && !is_detail(rows[*header]);
    const bool heads_data = !settled && r + 1 < rows.size() && shape.is_data(row);
    if (heads_data && shape.fits(row) && is_scale(row) && !is_scale(rows[r + 1])) return r;
    if (shape.is_data(row) && (settled || !is_detail(row) || r > 30)) break;
    if (!shape.could_name(row) || (settled && shape.numbers(row) > shape.words(row))) continue;
    const bool follows_data = r > 0 && shape.is_data(rows[r - 1]);
    if (header && best.first && follows_data && row.line == rows[r - 1].line + 1) break;

    std::set<std::string_view> names(row.cells.begin(), row.cells.end());
    if (row.kinds[0] != CellKind::kEmpty || shape.words(row) < std::ssize(names) - 1) {
      names.erase("");  // an unnamed first column, of dates or row numbers, is no flaw
    }
    const std::pair merit(shape.fits(row), std::ssize(names));
    const bool set_apart = r > 0 && row.line > rows[r - 1].line + 1 && shape.width() <= 2;
    if (!header || merit > best || (merit == best && set_apart)) {
      header = r;
      best = merit;
    }
    if (shape.digits() == 0) break;
  }
  return header;
}

// A comment is never data, but numpy and gnuplot put the names in one.
void uncomment(SampleRow& row, char separator) {
  if (!is_comment(row.cells[0])) return;
  for (CellKind& kind : row.kinds) kind = kind == CellKind::kEmpty ? kind : CellKind::kText;
  if (separator == kSpaces && row.cells.size() > 1) {
    row.cells.erase(row.cells.begin());
    row.kinds.erase(row.kinds.begin());
  }
}

// R writes each row's name before its cells, and no name for that column. Unlike readings under a
// header that lacks its last name, these are all different, and are words, quoted or counted.
bool has_row_names(const Rows& rows, std::size_t header, const std::vector<std::string>& lines) {
  std::set<std::string_view> names;
  for (const SampleRow& row : std::span(rows).subspan(header + 1)) {
    const std::string& name = row.cells[0];
    const bool is_name = row.kinds[0] > CellKind::kNumber || lines[row.line - 1][0] == '"' ||
                         name == std::to_string(names.size() + 1);
    if (row.cells.size() != rows[header].cells.size() + 1 || !is_name) return false;
    if (!names.insert(name).second) return false;
  }
  const auto is_full = [](const SampleRow& row) { return extent(row) == row.cells.size(); };
  const auto full_rows = std::ranges::count_if(std::span(rows).subspan(header + 1), is_full);
  return names.size() > 1 && 2 * full_rows > std::ssize(names);
}

struct Reading {
  Layout layout;
  Index merit = 0;
};

Reading read_as(const std::vector<std::string>& lines, char separator) {
  Reading reading;
  Layout& layout = reading.layout;
  layout.separator = separator;
  Rows rows = split_rows(lines, separator);
  if (rows.empty()) return reading;
  for (SampleRow& row : rows) uncomment(row, separator);

  const Shape shape(rows);
  auto body = rows.begin();
  layout.width = shape.width();
  if (const auto header = find_header(rows, shape)) {
    layout.header = rows[*header];
    layout.lines_above = layout.header->line;
    for (const auto& cell : layout.header->cells) {
      layout.lines_above += std::ranges::count(cell, '\n');
    }
    if (has_row_names(rows, *header, lines)) {
      layout.header->cells.insert(layout.header->cells.begin(), "");
      layout.header->kinds.insert(layout.header->kinds.begin(), CellKind::kEmpty);
      layout.typed_header = separator;
      layout.notes.emplace_back("the header is one cell short, so column 1 is taken as row names");
    }
    for (Index line = layout.header->line; line <= layout.lines_above; ++line) {
      layout.typed_header += lines[line - 1];
    }
    layout.width = layout.header->cells.size();
    body += *header + 1;
    for (; body != rows.end() && shape.holds_units(*body); ++body) {
      layout.notes.push_back(fmt::format("line {} is taken as units", body->line));
    }
  } else {
    const auto is_data = [&](const SampleRow& row) { return shape.is_data(row); };
    body = std::ranges::find_if(rows, is_data);
  }
  if (body != rows.end()) layout.lines_above = body->line - 1;
  const Index top = layout.header ? layout.header->line : layout.lines_above + 1;
  if (rows[0].line < top) {
    layout.notes.insert(layout.notes.begin(), fmt::format("the table starts on line {}", top));
  }
  layout.body.assign(std::make_move_iterator(body), std::make_move_iterator(rows.end()));

  // A header of the same width is strong evidence: "a,b" over "1,5" is two columns, "a" is one.
  bool confirmed = layout.header && shape.fits(*layout.header);
  if (separator == kNoSeparator) {
    confirmed = confirmed && layout.header->cells[0].find_first_of(",;\t| ") == std::string::npos;
    if (!confirmed) {
      reading.merit = shape.digits() > 0 ? 2 : 0;
      return reading;
    }
  } else if (shape.width() < 2) {
    return reading;
  }
  reading.merit = shape.digits() == 0 ? 1 : 2 + shape.digits() * (confirmed ? 4 : 1);
  return reading;
}

}  // namespace

Index Layout::cells_of(std::size_t column, CellKind kind) const {
  return std::ranges::count_if(body, [&](const SampleRow& row) {
    return column < row.kinds.size() && row.kinds[column] == kind;
  });
}

Layout find_layout(const std::vector<std::string>& lines,
                   const std::function<bool(const Layout&)>& is_expected) {
  Reading best{.layout = {}, .merit = -1};
  for (const char separator : kSeparators) {
    const auto has_it = [&](const std::string& line) {
      return line.find(separator) != std::string::npos ||
             (separator == kSpaces && line.find('\t') != std::string::npos);
    };
    if (separator != kNoSeparator && std::ranges::none_of(lines, has_it)) continue;
    Reading reading = read_as(lines, separator);
    if (is_expected && is_expected(reading.layout)) reading.merit += kExpected;
    if (reading.merit > best.merit || best.merit == 0) best = std::move(reading);
  }
  return std::move(best.layout);
}

std::string_view LabviewFilter::operator()(std::string_view line) {
  if (place_ == Place::kStart) {
    place_ = line.starts_with("LabVIEW Measurement") ? Place::kFirstBlock : Place::kOtherFile;
  }
  if (place_ == Place::kRows && line.starts_with("Channels")) place_ = Place::kLaterBlock;
  if (place_ == Place::kOtherFile || place_ == Place::kRows) return line;
  if (!line.starts_with("X_Value")) return "\n";
  return std::exchange(place_, Place::kRows) == Place::kFirstBlock ? line : "\n";
}

bool is_filler(std::span<const std::string_view> cells) {
  const auto is_rule = [](std::string_view cell) {
    return cell.size() > 2 && cell.find_first_not_of("-=:") == std::string_view::npos;
  };
  const auto is_blank = [](std::string_view cell) {
    return cell.find_first_not_of(" \t\x1A") == std::string_view::npos;
  };
  if (std::ranges::all_of(cells, is_blank) || cells[0].starts_with("```")) return true;
  return cells.size() > 2 && cells.front().empty() && cells.back().empty() &&
         std::ranges::all_of(cells.subspan(1, cells.size() - 2), is_rule);
}

}  // namespace skerry::table
