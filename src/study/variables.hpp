#pragma once

#include "skerry/core/space.hpp"
#include "skerry/options.hpp"

namespace skerry {

// The count of [[variable]] tables, or else of a list of bounds.
std::optional<Index> implied_dimension(const ProblemOptions& options);

// The [[variable]] tables as they stand: a bound that one leaves out is NaN.
std::vector<Variable> declared_variables(const ProblemOptions& options);

// Refuses a name that would not work in a template or in a list of names.
void check_variable_names(const ProblemOptions& options);

// A problem's usual variables, as the options change them. A NaN bound must be among the changes.
Space read_space(const ProblemOptions& options, const std::vector<Variable>& usual);

// A value as the user writes it: a number, or the word of a choice.
std::optional<double> parse_value(const Variable& variable, std::string_view text);

// The word that a value stands for, if the variable's choices are words.
std::optional<std::string> word_for(const Variable& variable, double value);

// Refuses a value that the variable cannot take, with `where` at the start of the message.
void check_value(const Space& space, Index variable, double value, std::string_view given,
                 const std::string& where);

}  // namespace skerry
