#include <gtest/gtest.h>

#include <cmath>

#include "data/timeline.hpp"
#include "skerry/core/random.hpp"
#include "support/tables.hpp"

namespace skerry::testing {
namespace {

using enum DateOrder;
using Texts = std::vector<std::string>;

// The times of a table with these lines under this header, spelt out.
Texts times_of(const std::string& header, const Texts& lines, DateOrder given = kOpen) {
  std::string bytes = header + "\ty\n";
  for (const std::string& line : lines) bytes += line + "\t1.5\n";
  const Table table = table_of(bytes);
  const TimeAxis axis = find_time_axis(table, "", given);
  Texts spelt;
  if (!axis) return spelt;
  for (const double time : read_times(table, axis, given).values) spelt.push_back(spell_time(time));
  return spelt;
}

TEST(Stamps, OrdinarySpellingsReadAlike) {
  for (const char* stamp :
       {"2024-01-31 18:30", "2024-01-31T18:30:00.000Z", "2024/1/31 6:30 PM", "31.01.2024 18:30:00",
        "1/31/24 6:30:00 p.m.", "31-JAN-24 18:30", "Wed, January 31st, 2024 18:30 CET",
        "Wed Jan 31 18:30:00 2024", "2024-02-01T00:00+05:30", "2024-01-31 13:30:00 -0500",
        "2024-01-31 19:30:00,0 +01", "31/01/2024 18.30.00", "18:30 31/01/2024", "D-31/1/24 18:30",
        "2024年1月31日 18:30", "45322.770833", "1706725800", "1706725800000"}) {
    EXPECT_EQ(times_of("Timestamp", {stamp}), Texts{"2024-01-31 18:30:00"}) << stamp;
  }
  EXPECT_EQ(times_of("date", {"20240131"}), Texts{"2024-01-31 00:00:00"});
  EXPECT_EQ(times_of("when", {"Sept 2024", "2024-10", "2024-10-31 24:00", "2024-11-02 12:05 am"}),
            (Texts{"2024-09-01 00:00:00", "2024-10-01 00:00:00", "2024-11-01 00:00:00",
                   "2024-11-02 00:05:00"}));
}

TEST(Stamps, AnyTimeReadsBackAsItIsSpelt) {
  Random random(1);
  StampReader reader(kOpen);
  for (int round = 0; round < 2000; ++round) {
    const double time = std::round(4e9 * (random.uniform() - 0.25)) + 0.25 * (round % 2);
    ASSERT_EQ(reader.stamp(spell_time(time)), time) << spell_time(time);
  }
  for (const char* other : {"2023-02-29", "2024-13-01", "2024-01-31 25:00", "3-4", "2024", ":"}) {
    EXPECT_TRUE(std::isnan(reader.stamp(other))) << other;
  }
}

TEST(Stamps, OneCellSettlesTheOrderOfItsColumn) {
  EXPECT_EQ(times_of("t", {"01/02/2024", "13/02/2024"})[0], "2024-02-01 00:00:00");
  EXPECT_EQ(times_of("t", {"01/02/2024", "01/13/2024"})[0], "2024-01-02 00:00:00");
  EXPECT_EQ(times_of("t", {"01/02/03"}, kYearFirst)[0], "2001-02-03 00:00:00");
  EXPECT_EQ(times_of("t", {"24-03-30", "24-03-31", "24-04-01"})[2], "2024-04-01 00:00:00");
  EXPECT_EQ(times_of("t", {"15/11/20", "15/12/20", "15/01/21", "15/02/23"})[2],
            "2021-01-15 00:00:00");
  EXPECT_THROW(times_of("t", {"13/02/2024", "02/14/2024"}), InputError);
  EXPECT_THROW(times_of("t", {"13/02/2024"}, kMonthFirst), InputError);
}

TEST(Stamps, TimesOfDayJoinTheirDatesOrRunPastMidnight) {
  EXPECT_EQ(times_of("Date\tTime", {"13/03/2004\t23.00.00", "14/03/2004\t00.00.00"}),
            (Texts{"2004-03-13 23:00:00", "2004-03-14 00:00:00"}));
  EXPECT_EQ(times_of("t", {"23:00", "00:00", "01:00"})[2], "1970-01-02 01:00:00");
  EXPECT_EQ(times_of("duration", {"0:45", "0:20", "1:10", "0:30"}), Texts{});
}

TEST(Timeline, NewestFirstRowsOfOneDayAreTurnedRoundToo) {
  EXPECT_EQ(time_order(std::array{3.0, 2.0, 2.0, 1.0}), (std::vector<Index>{3, 2, 1, 0}));
  EXPECT_EQ(time_order(std::array{2.0, kNaN, 3.0, 1.0, 4.0}), (std::vector<Index>{3, 0, 1, 2, 4}));
}

TEST(Timeline, CountsTheRowsThatAGapLacks) {
  TimeAxis months;
  months.measure_steps(std::array{0.0, 31.0, 59.0, 90.0, 120.0});
  EXPECT_EQ(months.rows_missed(0.0, 31.0), 0);
  EXPECT_EQ(months.rows_missed(0.0, 92.0), 2);
  EXPECT_GT(months.rows_missed(1.0, 0.0), 2000);

  TimeAxis irregular;
  irregular.measure_steps(std::array{0.0, 1.0, 3.0, 7.0, 15.0, 15.5});
  EXPECT_EQ(irregular.rows_missed(0.0, 8.0), 0);
  EXPECT_GT(irregular.rows_missed(0.0, 50.0), 0);
}

}  // namespace
}  // namespace skerry::testing
