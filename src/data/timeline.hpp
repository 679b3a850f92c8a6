#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/time_stamps.hpp"
#include "skerry/data/table.hpp"

// When a table's rows were taken.
namespace skerry {

class Archive;

struct TimeAxis {
  // Clocks are times of day without dates. The values are stored in model files.
  enum class Kind { kNone = 0, kDates = 1, kClocks = 2, kNumbers = 3 };

  Kind kind = Kind::kNone;
  std::string column;
  std::string clock_column;            // if the time of day stands apart from the date
  DateOrder order = DateOrder::kOpen;  // as far as the training table settled it
  double step = 0.0;                   // the usual time from row to row; 0 if rows are not timed
  double longest_step = kInfinity;     // a longer one is a gap

  explicit operator bool() const { return kind != Kind::kNone; }
  bool is_in(const TableHeader& header) const;
  std::vector<std::string> columns() const;

  // Sets the steps from times in ascending order.
  void measure_steps(std::span<const double> times);
  // How many rows are lacking between these two. Going back in time lacks a great many.
  Index rows_missed(double before, double after) const;

  void fields(Archive& archive);
};

// The column of this name or, with none given, the table's own dates; or no axis. Refuses to choose
// among columns that put the rows in different orders.
TimeAxis find_time_axis(const Table& table, const std::string& name, DateOrder given);

struct Times {
  std::vector<double> values;  // of each row; NaN if it has no stamp that can be read
  DateOrder order = DateOrder::kOpen;
  // With day and month swapped, if the cells read as well that way. Otherwise empty.
  std::vector<double> swapped;

  // Whether swapping would change the order of the rows, or also where the gaps are.
  bool swap_matters(bool gaps_matter) const;
};

// Day and month are in the given order; else in the one that the cells prove; else in the axis's.
// `previous` is the time of the row before the table, from which clocks run on.
Times read_times(const Table& table, const TimeAxis& axis, DateOrder given, double previous = kNaN);

[[noreturn]] void refuse_open_dates(const Table& table, const TimeAxis& axis, const Times& times);

// The rows, earliest first. Rows of one time, or of none, stay beside their neighbours.
std::vector<Index> time_order(std::span<const double> times);

}  // namespace skerry
