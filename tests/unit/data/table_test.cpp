#include "skerry/data/table.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "core/text.hpp"
#include "support/shared.hpp"
#include "support/tables.hpp"

namespace skerry::testing {
namespace {

using namespace std::string_literals;

// The numeric columns, as in "a=1 2|b=3 nan".
std::string numbers_of(std::string_view bytes, const TableOptions& options = {}) {
  const Table table = table_of(bytes, options);
  std::vector<std::string> columns;
  for (const Index c : table.columns_of(ColumnKind::kNumeric)) {
    std::vector<std::string> values;
    for (const double value : table.columns[c].values) values.push_back(fmt::format("{}", value));
    columns.push_back(table.header.names[c] + "=" + join(values, " "));
  }
  return join(columns, "|");
}

template <class Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

void expect_refusal(std::string_view bytes, std::string_view part,
                    const TableOptions& options = {}) {
  const std::string message = message_of([&] { table_of(bytes, options); });
  EXPECT_NE(message.find(part), std::string::npos) << message;
}

TEST(Table, OrdinarySavingsReadAlike) {
  for (const char* bytes : {
           "a,b\n1.5,-2\n3,4000\n",
           "a,b\r\n1.5,-2\r\n3,4000",
           "a,b\r1.5,-2\r3,4000\r",
           "\xEF\xBB\xBF\"a\",\"b\"\n\"1.5\",\"-2\"\n\" 3 \",\"4,000\"\n",
           "a;b;;\n1,5;-2;;\n;;;\n3;4.000;;\n",
           "a,b\n1.5,-2,\n3,4000,\n",
           "a,b\n\"1,5\",-2\n3,4000\n",
           "a\t\tb\n1,5\t\t-2\n3\t\t4 000\n",
           "a\t\tb\n1.5\t-2\n3\t\t\t4000\n",
           " \n\n   a    b\n 1.5   -2 \n   3  4e3\n",
           "a b\n1,5 -2\n3 4000\n",
           "# made by hand, on day 2\n# a b\n1.5 -2\n# a remark\n3 4000\n",
           "# a,b\n1.5,-2\n3,4000\n",
           "a , b \n+1.5, \u22122\n\uFF13, 4'000\n",
           "a,b\n1.5,(2)\n3,4.0D+03\n",
           "a,b\n1.5%,2-\n3 %,4\u00A0000\n",
           "sep=;\na;b\n1.5;-2\n3;4000\n",
           "```csv\na,b\n1.5,-2\n3,4000\n```\n",
           "| a | b |\n|---|---|\n| 1.5 | -2 |\n| 3 | 4000 |\n",
           "Boiler 2\na,b\n1.5,-2\n3,4000\n",
           "Boiler 2, March\n\na,b\n1.5,-2\n3,4000\n",
           "Boiler 2,,\nRows,2,\nSaved,2024-01-31,\ntime,a,b\n10:00,1.5,-2\n11:00,3,4000\n",
           "a,b\nkg/s,\u00B0C\n1.5,-2\n3,4000\n",
           ",a,b\ntime,kg/s,-\n10:00,1.5,-2\n11:00,3,4000\n",
           "a,b\n-,-\n1.5,-2\n3,4000\n",
           "day,a,b\nMax,9,9\n1/1/24,1.5,-2\n1/2/24,3,4000\n",
           "a,b\n$1.50,-$2\n3 \u20AC,\"$4,000.00\"\n",
           ",Inlet,\nday,a,b\n31 Jan 2024,1.5,-2\n1 Feb 2024,3,4000\n",
           "day,a,b\n31.01.2024,1.5,-2\n01.02.2024,3,4000\nTotal,4.5,3998\n",
           "a,b,day\n1.5,-2,31.01.2024\n3,4000,01.02.2024\n2.25,1999,Mean\n",
           "Date,a,b\n45322,1.5,-2\n45323,3,4000\n",
           "site,a,b\nNorth,1.5,-2\nSouth,3,4000\nTotal,4.5,3998\nMean,2.25,1999\n\n",
           "a,b,note\n1.5,-2,\"two\nlines, or so\"\n3,4000,5\" pipe\n",
       }) {
    std::string numbers;
    EXPECT_NO_THROW(numbers = numbers_of(bytes)) << bytes;
    EXPECT_EQ(numbers, "a=1.5 3|b=-2 4000") << bytes;
  }
}

TEST(Table, ColumnsWithoutAHeaderGoByNumber) {
  EXPECT_EQ(numbers_of("1,5\n2,6\n"), "column 1=1 2|column 2=5 6");
  EXPECT_EQ(numbers_of("Title\n1 5 7\n2 6 8\n"), "column 1=1 2|column 2=5 6|column 3=7 8");
  EXPECT_EQ(numbers_of("2024-01-31,Bad,1\n2024-02-01,2,3\n"), "column 2=nan 2|column 3=1 3");
  EXPECT_EQ(numbers_of("red,1\nblue,2\n"), "column 2=1 2");
  const Table table = table_of("1 2 3\n");
  EXPECT_EQ(table.header.require("3"), 2);
  EXPECT_NE(message_of([&] { table.header.require("4"); }).find("1 to 3"), std::string::npos);
}

TEST(Table, NamesMayBeNumbersOrGapWords) {
  EXPECT_EQ(numbers_of("day,Na\n1/1/24,2\n"), "Na=2");
  EXPECT_EQ(numbers_of("400,402,octane\n1,2,3\n4,5,6\n"), "400=1 4|402=2 5|octane=3 6");
  EXPECT_EQ(numbers_of("0,1,2\n1.5,2,3\n"), "0=1.5|1=2|2=3");
}

TEST(Table, YearsOrAScaleAboveLabelsAreNames) {
  EXPECT_EQ(numbers_of("year,2019,2020\nNorth,1,5\nSouth,2,7\n"), "2019=1 2|2020=5 7");
  EXPECT_EQ(numbers_of("Sales\n,2020,2019\nNorth,1,5\n"), "2020=1|2019=5");
  EXPECT_EQ(numbers_of("oil,400,402,404,406,408\nA,1,5,2,3,4\n"), "400=1|402=5|404=2|406=3|408=4");
  EXPECT_EQ(numbers_of("A,2019,2020\nB,2020,2021\n"), "column 2=2019 2020|column 3=2020 2021");
  EXPECT_EQ(numbers_of("unit,from,to\nA,2019,2020\nB,2001,2021\n"), "from=2019 2001|to=2020 2021");
}

TEST(Table, OnlyAColumnOfNothingButStatesIsASwitch) {
  const Table table = table_of("mill,flow,mode\nON,1,on\noff,OFF,auto\nBad,3,off\nTRUE,4,on\n");
  EXPECT_EQ(table.columns[0].kind, ColumnKind::kSwitch);
  EXPECT_EQ(fmt::format("{}", fmt::join(table.columns[0].values, " ")), "1 0 nan 1");
  EXPECT_TRUE(std::isnan(table.columns[1].values[1]));
  EXPECT_EQ(table.columns[2].kind, ColumnKind::kLabel);
}

TEST(Table, AHeaderThatIsOneCellShortStandsOverRowNames) {
  EXPECT_EQ(numbers_of("\"a\",\"b\"\n\"7\",1.5,2\n\"3\",3,4\n"), "column 1=7 3|a=1.5 3|b=2 4");
  EXPECT_EQ(numbers_of("a b\nnorth 1.5 2\nsouth 3 4\n"), "a=1.5 3|b=2 4");
  expect_refusal("a,b\n5.5,1,2\n7.5,3,4\n", ":2: the row has 3 cells");
}

TEST(Table, LabviewBlocksAreSkipped) {
  const std::string block =
      "Channels\t2\t\t\nSamples\t2\t2\t\nDelta_X\t1.0\t1.0\t\n***End_of_Header***\t\t\t\n"
      "X_Value\ta\tb\tComment\n";
  EXPECT_EQ(numbers_of("LabVIEW Measurement\t\nWriter_Version\t2\n***End_of_Header***\t\n\t\n" +
                       block + "\t1.5\t2\n\t3\t4\n\t\n" + block + "\t5\t6\n"),
            "a=1.5 3 5|b=2 4 6");
}

TEST(Table, AMarkForGapsMayHoldForOneColumn) {
  const std::string bytes = "a,O2 (ref=6%)\n0,0\n-1,-1\n2,2\n";
  EXPECT_EQ(numbers_of(bytes, {"", {"A=0"}, ""}), "a=nan -1 2|O2 (ref=6%)=0 -1 2");
  EXPECT_EQ(numbers_of(bytes, {"", {"O2 (ref=6%)=0,-1"}, ""}), "a=0 -1 2|O2 (ref=6%)=nan nan 2");
  expect_refusal(bytes, "no column \"c\"", {"", {"c=0"}, ""});
}

TEST(Table, IsBuiltInMemoryFromNumbersAndWords) {
  Table table;
  table.add_numbers("flow", {1.0, kInfinity});
  table.add_words("coal", {"", "peat"});
  table.add_words("mill", {"Y", "N"});
  table.add_words("day", {"2024-01-31", "2024-02-01"});
  EXPECT_EQ(table.columns[0].missing(), 1);
  EXPECT_EQ(table.columns[1].text(1), "peat");
  EXPECT_EQ(table.columns[2].values, (std::vector{1.0, 0.0}));
  EXPECT_EQ(table.columns[3].kind, ColumnKind::kDate);
  EXPECT_THROW(table.add_numbers("air", {1.0}), InputError);
  EXPECT_THROW(table.add_numbers("flow", {1.0, 2.0}), InputError);
}

TEST(Table, OneColumnOrOneRow) {
  EXPECT_EQ(numbers_of("flow\n1,5\n2,25\n"), "flow=1.5 2.25");
  EXPECT_EQ(numbers_of("flow rate\n1.5\n2\n"), "flow rate=1.5 2");
  EXPECT_EQ(numbers_of("a,b\n1,5\n"), "a=1|b=5");
  EXPECT_EQ(numbers_of("NOx, mg;T, C\n1,5;2,5\n"), "NOx, mg=1.5|T, C=2.5");
  EXPECT_EQ(numbers_of("7\n"), "column 1=7");
}

TEST(Table, GapsAndStatusWordsAreMissingCells) {
  EXPECT_EQ(numbers_of("a,b\nBad,1\n#N/A,2\nI/O Timeout,\ninf,4\n5,ca. 3\n6\n"),
            "a=nan nan nan nan 5 6|b=1 2 nan 4 nan nan");
  EXPECT_EQ(numbers_of("a\n1\n2\n3\n4\nAus\nAus\nAus\nAus\nAus\n"),
            "a=1 2 3 4 nan nan nan nan nan");
  EXPECT_EQ(numbers_of("lot,b\n7,1\n7,2\nA,3\nA,4\nA,5\n"), "b=1 2 3 4 5");
  EXPECT_EQ(numbers_of("a,b\nAus,1\n2,2\n"), "a=nan 2|b=1 2");
  EXPECT_EQ(numbers_of("a;b\n-200;1\n-200,0;2\n3;3\n", {"", {"-200"}, ""}), "a=nan nan 3|b=1 2 3");
}

TEST(Table, TellsKindsOfColumnAndKeepsLineNumbers) {
  const Table table =
      table_of("when,who,x,\n\n1/31/2024 6:30 PM,\"A\nB\",1,\n2024-02-01T00:00Z,C,2,\n");
  EXPECT_EQ(table.columns[0].kind, ColumnKind::kDate);
  EXPECT_EQ(table.columns[1].kind, ColumnKind::kLabel);
  EXPECT_EQ(table.columns[2].kind, ColumnKind::kNumeric);
  EXPECT_EQ(table.columns[3].kind, ColumnKind::kEmpty);
  EXPECT_EQ(table.lines, (std::vector<Index>{3, 5}));
  EXPECT_NE(message_of([&] { table.require_numeric("who"); }).find(":3: column \"who\" holds"),
            std::string::npos);
}

TEST(Table, SummaryWordsAmongTheRowsAreLabels) {
  EXPECT_EQ(numbers_of("load,x\nmax,1\nhalf,2\nmax,3\n"), "x=1 2 3");
  EXPECT_EQ(numbers_of("case,x\nbase,1\nmin,2\nmax,3\n"), "x=1 2 3");
  std::string sorted = "load,x\n";
  for (int row = 0; row < 1100; ++row) sorted += row < 1050 ? "half,1\n" : "max,2\n";
  EXPECT_EQ(table_of(sorted + "Total,1150\n").rows(), 1100);
}

TEST(Table, RefusesWhatReadsTwoWays) {
  expect_refusal("a;b\n1;1,234\n", ":2: \"1,234\" in column \"b\" could be 1234 or 1.234");
  expect_refusal("a;b\n1;1.234\n", "could be 1.234 or 1234");
  expect_refusal("a\tb\n1\t987\n2\t1.234\n", ":3: \"1.234\"");
  expect_refusal("a;b\n1,5;987\n2;1,234\n", ":3: \"1,234\"");
  expect_refusal("a;b\n1,5;1\n2.5;2\n", ":3: \"2.5\" in column \"a\" needs a decimal point");
  expect_refusal("a,b\n1,2\n1,5,2\n3,4\n", ":3: the row has 3 cells");
  expect_refusal("a b c\n1 2 3\n4 6\n7 8 9\n", ":3: the row has 2 cells");
  expect_refusal("a,b\n1,2\n\"3,4\n5,6\n", ":3: a cell opens a quote");
  expect_refusal("a,b\nw,1\n\"x,2\ny,3\n\"z\",4\n", ":3: a cell opens a quote");
  EXPECT_EQ(numbers_of("a;b\n1;1,234\n", {"", {}, "comma"}), "a=1|b=1.234");
  EXPECT_EQ(numbers_of("a;b\n1;1,234\n", {"", {}, "point"}), "a=1|b=1234");
  EXPECT_EQ(numbers_of("a,b\n1,1.234\n"), "a=1|b=1.234");
}

TEST(Table, AMarkThatFirstShowsLateIsStillChecked) {
  std::string bytes = "a;b\n";
  for (int row = 0; row < 2000; ++row) bytes += "1;2\n";
  EXPECT_EQ(table_of(bytes + "1,5;2,125\n").columns[1].values.back(), 2.125);
  expect_refusal(bytes + "1;2,125\n", ":2002: \"2,125\"");
}

TEST(Table, SaysWhatToDoWithOtherBytes) {
  expect_refusal("a,b\n\xB0,1\n", ":2: the bytes are not UTF-8");
  expect_refusal(
      "\xFF\xFE"
      "a\0,\0b\0"s,
      "`encoding` utf-16");
  expect_refusal("PK\x03\x04rest", ".xlsx");
  expect_refusal("", "holds no table");
  expect_refusal("a,b\n", "no rows of data");
  expect_refusal("a\n1\n", "no such encoding", {"klingon", {}, ""});
  expect_refusal("a\n\xB0\n", ":2: the bytes are not ascii", {"ascii", {}, ""});
  EXPECT_EQ(numbers_of("\xB0"
                       "C\n1\n",
                       {"windows-1252", {}, ""}),
            "\u00B0C=1");
  EXPECT_EQ(numbers_of("\xFF\xFE"
                       "a\0\r\0\n\0"
                       "1\0"s,
                       {"utf-16", {}, ""}),
            "a=1");
}

TEST(Table, RefusesPastItsLimits) {
  expect_refusal(std::string(5 << 20, 'x'), "longer than 4 MB");
  std::string wide;
  for (int c = 0; c < 16384; ++c) wide += "1,";
  expect_refusal(wide + "1\n", "more than 16384 columns");
}

TEST(TableHeader, MatchesAnyCaseUnlessAmbiguous) {
  const auto header =
      table_of("NOx,t,T,Gr\u00F6\u00DFe,\u0394P,top_temp,q,q\n1,2,3,4,5,6,7,8\n").header;
  EXPECT_EQ(header.require("nox"), 0);
  EXPECT_EQ(header.require("T"), 2);
  EXPECT_EQ(header.require("GRO\u0308SSE"), 3);
  EXPECT_EQ(header.require("\u03B4p"), 4);
  EXPECT_EQ(header.require("Top temp"), 5);
  EXPECT_EQ(header.require("q (column 8)"), 7);
  EXPECT_NE(message_of([&] { header.require("q"); }).find("could be"), std::string::npos);
  EXPECT_NE(message_of([&] { header.require("N0x"); }).find("did you mean NOx"), std::string::npos);
}

TEST(TableReader, CopiesAPipeInItsOwnStyle) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const std::string bytes = "tag;x\n\"a;\"\"b\";1,5\nc;Bad\n";
  ASSERT_EQ(write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
  close(ends[1]);
  TableReader reader(fmt::format("/dev/fd/{}", ends[0]));
  close(ends[0]);

  std::ostringstream out;
  CsvWriter writer(out, reader.style());
  while (reader.next()) {
    for (const auto cell : reader.cells()) writer.text(cell);
    writer.number(reader.number(1) / 2);
    writer.end_row();
  }
  EXPECT_EQ(out.str(), "\"a;\"\"b\";1,5;0,75\nc;Bad;\n");
}

TEST(TableReader, KeepsARowWithoutAnyNumber) {
  const TableFile file("a,b\nBad,Bad\n");
  TableReader reader(file.path());
  ASSERT_TRUE(reader.next());
  EXPECT_TRUE(std::isnan(reader.number(reader.header().require("b"))));
  EXPECT_FALSE(reader.next());
}

TEST(Table, ReadsPublicFilesAsFound) {
  const auto folder = shared_file("data/as-found");
  SKIP_WITHOUT(folder);
  const auto numeric = [](const Table& table) {
    return table.columns_of(ColumnKind::kNumeric).size();
  };

  const Table air = read_table(folder / "AirQualityUCI.csv", {"", {"-200"}, ""});
  EXPECT_EQ(air.rows(), 299);
  EXPECT_EQ(numeric(air), 13);
  EXPECT_EQ(air.columns_of(ColumnKind::kDate), (std::vector<Index>{0, 1}));
  EXPECT_EQ(air.columns[air.require_numeric("ah")].values[0], 0.7578);
  EXPECT_TRUE(std::isnan(air.columns[2].values.back()));

  const Table column = read_table(folder / "debutanizer_data.txt");
  EXPECT_EQ(numeric(column), 8);
  EXPECT_EQ(column.lines.front(), 5);
  EXPECT_EQ(column.rows(), 296);

  const Table water = read_table(folder / "Water_Consumption_in_the_City_of_New_York.csv");
  EXPECT_EQ(water.header.names[0], "Year");
  EXPECT_EQ(water.columns[1].values[0], 7102100);
  EXPECT_EQ(water.columns[2].values[0], 1512);

  const Table coal = read_table(folder / "data_small.csv");
  EXPECT_EQ(coal.rows(), 150);
  EXPECT_EQ(numeric(coal), 99);
  EXPECT_EQ(coal.columns[0].kind, ColumnKind::kDate);
}

}  // namespace
}  // namespace skerry::testing
