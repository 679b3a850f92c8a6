#pragma once

#include <string>
#include <vector>

#include "data/dataset.hpp"

// Numbers that are no readings, and columns that are no inputs. What is beyond doubt is set aside,
// with a note in the table; the rest is only pointed out. `columns` are the target, then the
// inputs.
namespace skerry {

// Codes such as -9999, and a last row that is the sum of the others.
void blank_false_readings(Table& table);

// Rows in which a lively target stands still while its inputs go on moving.
void blank_frozen_target(Table& table, const std::vector<Index>& columns);

// Whether a column has the name and the values of a counter, as "No." has.
bool is_named_counter(const Table& table, Index column);

// Whether a column is one of those that `skerry predict` added.
bool is_earlier_prediction(const TableHeader& header, Index column);

// Frozen or constant inputs, wild values, copies of the target and clocks.
std::vector<std::string> doubts(const Table& table, const std::vector<Index>& columns,
                                bool has_lags);

}  // namespace skerry
