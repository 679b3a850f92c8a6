#pragma once

#include "skerry/core/problem.hpp"

// How named responses become a search's outputs: the objective, a constraint for each limit, and
// then the responses themselves.
namespace skerry {

// Gives the problem these responses, and the sense and the constraints that follow from them.
void set_responses(Problem& problem, std::vector<Response> responses);

// Whether the value fails its point.
bool spoils(const Response& response, double value);

// Fills a whole row of outputs from the responses' values.
void outputs_from_responses(std::span<const Response> responses, std::span<const double> values,
                            std::span<double> outputs);

// The reverse, from the objective and the constraints alone; NaN for one that is only logged.
std::vector<double> responses_from_outputs(std::span<const Response> responses,
                                           std::span<const double> outputs);

// By how much the value breaks its limits, as a share of their size; below 0 is a margin.
double excess_of(const Response& response, double value);

}  // namespace skerry
