#include "data/time_stamps.hpp"

// With wide vectors, g++ 12 sees an overflow in the library's digit buffers that cannot happen.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "data/table/cells.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

using namespace table;

namespace {

constexpr std::array<std::string_view, 4> kOrderNames{"", "dmy", "mdy", "ymd"};
constexpr std::size_t kLongestStamp = 80;
constexpr double kSpreadsheet1970 = 25569.0;
constexpr double kFarthestTime = 2.5e11;  // the year 9892

using Seconds = std::chrono::duration<double>;

double time_of(date::sys_days day) { return Seconds(day.time_since_epoch()).count(); }

// The numbers and the month's name, without marks and other words.
std::vector<std::string> fields_of(std::string_view text) {
  std::vector<std::string> fields;
  for (auto at = text.begin(); at != text.end();) {
    const auto end = std::find_if_not(at + 1, text.end(), is_digit(*at) ? is_digit : is_lower);
    const std::string_view field(at, is_digit(*at) || is_lower(*at) ? end : at + 1);
    if (is_digit(*at)) fields.emplace_back(field);
    if (is_month(field)) fields.emplace_back(field.substr(0, 3));
    at += std::ssize(field);
  }
  return fields;
}

bool is_year(const std::string& field) { return field.size() == 4; }
bool is_name(const std::string& field) { return is_lower(field[0]); }

// The order that the fields themselves show, as in 2024-01-02 or 2 Jan 2024.
DateOrder evident_order(const std::vector<std::string>& fields) {
  if (fields.size() < 3 || is_year(fields[0])) return DateOrder::kYearFirst;
  if (is_name(fields[0])) return DateOrder::kMonthFirst;
  return is_name(fields[1]) && is_year(fields[2]) ? DateOrder::kDayFirst : DateOrder::kOpen;
}

// For the fields with spaces between them; empty if they cannot be in this order.
std::string date_format(const std::vector<std::string>& fields, DateOrder order) {
  std::string format;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    char part = name_of(order)[i];
    if (part == 'y' && !is_year(fields[i]) && fields[i].size() != 2) return "";
    if (part == 'y' && is_year(fields[i])) part = 'Y';
    if (part == 'm' && is_name(fields[i])) part = 'b';
    format += {'%', part, ' '};
  }
  format.pop_back();
  return format;
}

// Removes from `rest` the letters of this set with which it starts, and returns them.
std::string take(std::string_view& rest, std::string_view letters) {
  std::string taken(rest.substr(0, rest.find_first_not_of(letters)));
  rest.remove_prefix(taken.size());
  return taken;
}

}  // namespace

DateOrder date_order_named(std::string_view name) {
  const auto found = std::ranges::find(kOrderNames, fold(name));
  if (found == kOrderNames.end()) {
    refuse("{} is {}; it must be dmy, mdy or ymd", option_name("dates"), quote(name));
  }
  return static_cast<DateOrder>(found - kOrderNames.begin());
}

std::string_view name_of(DateOrder order) { return kOrderNames[static_cast<int>(order)]; }

StampReader::StampReader(DateOrder order) : order_(order) { stream_.imbue(std::locale::classic()); }

template <class Value>
std::optional<Value> StampReader::parse(const std::string& text, const std::string& format) {
  stream_.clear();
  stream_.str(text);
  Value value{};
  date::from_stream(stream_, format.c_str(), value);
  if (stream_.fail() || stream_.peek() != EOF) return std::nullopt;
  return value;
}

double StampReader::stamp(std::string_view text) {
  if (text.empty() || text.size() > kLongestStamp) return kNaN;
  std::string date = fold(text);
  const double clock = date.find(':') == std::string::npos ? 0.0 : take_clock(date);
  if (date != last_date_) {
    last_day_ = read_date(date);
    last_date_ = date;
  }
  return last_day_ + clock;
}

double StampReader::clock(std::string_view text) {
  std::string rest = fold(text);
  if (rest.find(':') == std::string::npos) std::ranges::replace(rest, '.', ':');  // 18.00.00
  if (rest.find(':') == std::string::npos) return kNaN;
  const double clock = take_clock(rest);
  return trim(rest).empty() ? clock : kNaN;
}

double StampReader::read_date(const std::string& text) {
  std::vector<std::string> fields = fields_of(text);
  if (!fields.empty() && fields[0].size() == 8) {  // 20240131
    const std::string digits = std::exchange(fields[0], fields[0].substr(0, 4));
    fields.insert(fields.begin() + 1, {digits.substr(4, 2), digits.substr(6)});
  }
  if (fields.size() == 2) {  // a month stands for its first day
    if (is_year(fields[1])) std::swap(fields[0], fields[1]);
    if (!is_year(fields[0])) return kNaN;
    fields.emplace_back("1");
  }
  if (fields.size() < 3) return kNaN;

  double clock = 0.0;
  if (fields.size() > 3) {  // 18.00.00 or 180000
    const std::string digits = join({fields.begin() + 3, fields.end()}, " ");
    const auto read = parse<std::chrono::seconds>(digits, digits.size() > 5 ? "%H %M %S" : "%H %M");
    clock = read ? Seconds(*read).count() : kNaN;
    fields.resize(3);
  }
  DateOrder order = evident_order(fields);
  if (order == DateOrder::kOpen) {
    needed_order_ = true;
    order = order_;
  }
  const std::string format = order == DateOrder::kOpen ? "" : date_format(fields, order);
  const auto day = format.empty() ? std::nullopt : parse<date::sys_days>(join(fields, " "), format);
  return day ? time_of(*day) + clock : kNaN;
}

// Cuts out the time of day, with "pm" and the zone, and leaves the date.
double StampReader::take_clock(std::string& text) {
  const std::size_t colon = text.find(':');
  std::size_t start = colon;
  while (start > 0 && start + 2 > colon && is_digit(text[start - 1])) --start;
  std::string_view rest = std::string_view(text).substr(start);

  std::string digits = take(rest, "0123456789:.,");
  if (digits.ends_with(',')) digits.pop_back();
  std::ranges::replace(digits, ',', '.');
  std::string format = std::ranges::count(digits, ':') > 1 ? "%H:%M:%S" : "%H:%M";
  take(rest, " ");
  if (rest.starts_with("am") || rest.starts_with("pm") || rest.substr(0, 4).ends_with(".m.")) {
    digits += rest[0] == 'a' ? " AM" : " PM";
    format.replace(0, 2, "%I") += " %p";
    take(rest, "apm. ");
  }
  const auto clock = parse<std::chrono::nanoseconds>(digits, format);
  double seconds = clock && *clock <= date::days(1) ? Seconds(*clock).count() : kNaN;

  if (!is_month(rest)) take(rest, "abcdefghijklmnopqrstuvwxyz ");  // the name of a zone
  if (rest.starts_with('+') || rest.starts_with('-')) {
    const double sign = take(rest, "+-") == "-" ? -1.0 : 1.0;
    digits = take(rest, "0123456789:");
    format = digits.size() <= 2 ? "%H" : digits.find(':') == std::string::npos ? "%H%M" : "%H:%M";
    const auto offset = parse<std::chrono::minutes>(digits, format);
    seconds -= offset ? sign * Seconds(*offset).count() : kNaN;
  }
  text = text.substr(0, start) + ' ' + std::string(rest);
  return seconds;
}

double numbered_date(double number) {
  const auto within = [number](double low, double high) { return low <= number && number <= high; };
  // A day number's digits rarely give the second exactly.
  if (within(kSpreadsheet1970, 73050)) {
    return std::round((number - kSpreadsheet1970) * kSecondsInDay);
  }
  if (within(19000101, 21001231)) {
    const auto digits = static_cast<int>(number);
    const auto day = date::year(digits / 10000) / (digits / 100 % 100) / (digits % 100);
    return day.ok() ? time_of(day) : kNaN;
  }
  return within(6e8, 4e9) ? number : within(6e11, 4e12) ? number / 1000.0 : kNaN;
}

std::string spell_time(double time) {
  if (!(std::abs(time) < kFarthestTime)) return "";
  const date::sys_time<std::chrono::microseconds> moment(
      std::chrono::microseconds(std::llround(1e6 * time)));
  const auto whole = date::floor<std::chrono::seconds>(moment);
  return whole == moment ? date::format("%F %T", whole) : date::format("%F %T", moment);
}

CalendarPhases CalendarPhases::of(double time) {
  constexpr double kDaysInYear = 365.2425;
  constexpr double kThursday = 3.0;  // 1 January 1970
  const auto phase = [](double turns) { return turns - std::floor(turns); };
  const double days = time / kSecondsInDay;
  return {phase(days), phase((std::floor(days) + kThursday + 0.5) / 7.0),
          phase(days / kDaysInYear)};
}

}  // namespace skerry
