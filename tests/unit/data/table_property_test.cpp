#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/text.hpp"
#include "skerry/core/random.hpp"
#include "support/tables.hpp"

namespace skerry::testing {
namespace {

class Dice {
 public:
  explicit Dice(int seed) : random_(seed) {}
  Index below(Index count) { return random_.below(count); }
  bool one_in(Index count) { return below(count) == 0; }
  std::string pick(const std::vector<std::string>& choices) {
    return choices[below(std::ssize(choices))];
  }

 private:
  Random random_;
};

// A random table of hundredths, saved in a random style.
class Saving {
 public:
  explicit Saving(Dice& dice)
      : dice_(dice),
        separator_(dice.pick({",", ";", "\t", "  "})),
        line_end_(dice.pick({"\n", "\r\n", "\r"})),
        decimal_(dice.pick({".", ","})),
        thousands_(dice.pick({"", "'", "\u202F", decimal_ == "." ? "," : "."})),
        quote_all_(dice.one_in(4)),
        has_header(!dice.one_in(4)),
        has_dates(dice.one_in(2)),
        columns(2 + dice.below(6)) {
    if (dice.one_in(3)) bytes = "\xEF\xBB\xBF";
    if (dice.one_in(3)) bytes += "Boiler" + line_end_ + (dice.one_in(2) ? line_end_ : "");
    if (has_header) add_row("when", [](Index c) { return fmt::format("\u0394p {}x", c); });
    if (has_header && dice.one_in(3)) add_row("UTC", [](Index) { return std::string("kg/s"); });
    const Index rows = 3 + dice.below(20);
    for (Index r = 0; r < rows; ++r) {
      add_row(dice.pick({"2024-01-31 10:00", "31.01.2024", "1/31/24"}),
              [&](Index c) { return add_value(c, r > 0); });
      if (dice.one_in(10)) bytes += line_end_;
    }
  }

 private:
  template <class Cell>
  void add_row(const std::string& date, const Cell& cell_at) {
    std::vector<std::string> cells;
    if (has_dates) cells.push_back(date);
    for (Index c = 0; c < std::ssize(columns); ++c) cells.push_back(cell_at(c));
    for (std::string& cell : cells) {
      if (quote_all_ || cell.find(separator_[0]) != std::string::npos) {
        cell = fmt::format("\"{}\"", cell);
      }
    }
    bytes += join(cells, separator_) + line_end_;
  }

  std::string add_value(Index column, bool may_be_missing) {
    if (may_be_missing && column > 0 && dice_.one_in(10)) {
      columns[column].push_back(kNaN);
      return dice_.pick({"Bad", "#N/A", "NaN", "No Data"});
    }
    const Index hundredths = dice_.below(dice_.one_in(2) ? 10'000 : 1'000'000'000);
    const bool negative = dice_.one_in(4);
    columns[column].push_back(static_cast<double>(negative ? -hundredths : hundredths) / 100);
    std::string whole = std::to_string(hundredths / 100);
    for (Index at = std::ssize(whole) - 3; at > 0; at -= 3) whole.insert(at, thousands_);
    return fmt::format("{}{}{}{:02}", negative ? "-" : "", whole, decimal_, hundredths % 100);
  }

  Dice& dice_;
  std::string separator_;
  std::string line_end_;
  std::string decimal_;
  std::string thousands_;
  bool quote_all_;

 public:
  bool has_header;
  bool has_dates;
  std::vector<std::vector<double>> columns;
  std::string bytes;
};

bool same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

TEST(TableProperty, EverySavingGivesTheSameNumbers) {
  for (int seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    const Saving saving(dice);
    SCOPED_TRACE(saving.bytes);
    const Table table = table_of(saving.bytes);
    ASSERT_EQ(table.header.named, saving.has_header);
    const auto numeric = table.columns_of(ColumnKind::kNumeric);
    ASSERT_EQ(numeric.size(), saving.columns.size());
    for (std::size_t c = 0; c < numeric.size(); ++c) {
      ASSERT_TRUE(std::ranges::equal(table.columns[numeric[c]].values, saving.columns[c], same));
    }
  }
}

TEST(TableProperty, WhatIsWrittenReadsBack) {
  for (int seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    std::string label = "x";
    while (!dice.one_in(6)) label += dice.pick({"\"", ",", ";", "\t", " ", "\n", "\u00E9", "y"});
    const double value = std::ldexp(1 + dice.below(1'000'000) / 7.0, dice.below(200) - 100);
    std::ostringstream out;
    CsvWriter writer(out, {dice.pick({",", ";", "\t"})[0], dice.pick({".", ","})[0]});
    writer.text("label");
    writer.text("value");
    writer.end_row();
    for (const double number : {0.5, value}) {
      writer.text(label);
      writer.number(number);
      writer.end_row();
    }

    SCOPED_TRACE(out.str());
    const TableFile file(out.str());
    TableReader reader(file.path());
    ASSERT_TRUE(reader.next() && reader.next());
    ASSERT_EQ(reader.cells()[0], label);
    ASSERT_EQ(reader.number(1), value);
  }
}

void damage(std::string& bytes, Dice& dice) {
  const Index at = dice.below(std::ssize(bytes) + 1);
  if (dice.one_in(3)) {
    bytes.erase(at, dice.below(dice.one_in(4) ? 1000 : 4));
  } else if (dice.one_in(10)) {
    bytes.insert(at, 1, static_cast<char>(dice.below(256)));
  } else {
    bytes.insert(at, dice.pick({"\"",    ",",    ";",     "\t",       " ",      "|",     "\n",
                                "\r",    ".",    "-",     "(",        ")",      "%",     "e",
                                "1e999", "\n# ", "\n#\n", "\nTotal,", "\u2212", "\uFEFF"}));
  }
}

TEST(TableFuzz, DamagedFilesAreReadOrRefused) {
  const char* asked = std::getenv("SKERRY_FUZZ_CASES");
  const int cases = asked == nullptr ? 3000 : std::atoi(asked);
  int read = 0;
  for (int seed = 0; seed < cases; ++seed) {
    Dice dice(seed);
    std::string bytes = Saving(dice).bytes;
    for (Index edits = 1 + dice.below(8); edits > 0; --edits) damage(bytes, dice);
    try {
      const Table table = table_of(bytes, {dice.one_in(8) ? "shift_jis" : "", {"-200"}, ""});
      ASSERT_EQ(table.columns.size(), table.header.names.size());
      ASSERT_TRUE(std::ranges::is_sorted(table.lines));
      for (const Column& column : table.columns) {
        ASSERT_EQ(std::ssize(column.values), table.rows());
        ASSERT_TRUE(std::ranges::none_of(column.values, [](double v) { return std::isinf(v); }));
      }
      table.require_numeric("2");
      ++read;
    } catch (const InputError& error) {
      ASSERT_EQ(std::string_view(error.what()).find('\n'), std::string_view::npos) << error.what();
    }
  }
  EXPECT_GT(read, cases / 10);
  EXPECT_LT(read, cases);
}

}  // namespace
}  // namespace skerry::testing
