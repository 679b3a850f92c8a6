#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include "skerry/core/types.hpp"

// One time stamp. A time is in seconds since 1970: in UTC if the stamp gives its offset, and
// otherwise as the stamp's own clock shows it.
namespace skerry {

inline constexpr double kSecondsInDay = 86400.0;

// How "01/02/03" is read. The values are stored in model files.
enum class DateOrder { kOpen = 0, kDayFirst = 1, kMonthFirst = 2, kYearFirst = 3 };

// From "dmy", "mdy" or "ymd"; an empty text leaves it open.
DateOrder date_order_named(std::string_view name);
std::string_view name_of(DateOrder order);

class StampReader {
 public:
  // With an open order, it reads only the dates that need none.
  explicit StampReader(DateOrder order);

  // A date, perhaps with a time of day. NaN if the text is none.
  double stamp(std::string_view text);
  // A time of day alone, in seconds since midnight; otherwise NaN.
  double clock(std::string_view text);

  // Whether some date so far could be read only with an order.
  bool needed_order() const { return needed_order_; }

 private:
  double read_date(const std::string& text);
  double take_clock(std::string& text);
  template <class Value>
  std::optional<Value> parse(const std::string& text, const std::string& format);

  DateOrder order_;
  bool needed_order_ = false;
  std::istringstream stream_;
  std::string last_date_;  // most stamps share their date with the one before
  double last_day_ = kNaN;
};

// The time of a spreadsheet's day number, of 20240131, or of Unix seconds or milliseconds. NaN for
// a number that is none of these in the years 1970 to 2100.
double numbered_date(double number);

// "2024-01-31 06:30:00"; empty if the time is NaN.
std::string spell_time(double time);

// How far the time is through its day, its week from Monday, and its year. Each is in [0, 1).
struct CalendarPhases {
  double day;
  double week;
  double year;

  static CalendarPhases of(double time);
};

}  // namespace skerry
