#include "core/responses.hpp"

#include <algorithm>

namespace skerry {
namespace {

// A constraint is factor * (value - limit).
struct Limit {
  double limit;
  double factor;
};

// A limit is divided by its own size, so that limits in any units weigh alike. One of 0 borrows the
// size of the other end.
Limit scaled(const Response& response, double limit, double sign) {
  const double other = std::fmax(std::abs(response.at_least), std::abs(response.at_most));
  return {limit, sign / (limit != 0.0 ? std::abs(limit) : other > 0.0 ? other : 1.0)};
}

// Calls visit(response's place, limit) in the order of the constraints: equalities come last.
template <class Visit>
void for_each_limit(std::span<const Response> responses, Visit visit) {
  for (Index r = 0; r < std::ssize(responses); ++r) {
    const Response& response = responses[r];
    if (!std::isnan(response.at_least)) visit(r, scaled(response, response.at_least, -1.0));
    if (!std::isnan(response.at_most)) visit(r, scaled(response, response.at_most, 1.0));
  }
  for (Index r = 0; r < std::ssize(responses); ++r) {
    if (!std::isnan(responses[r].equals)) visit(r, scaled(responses[r], responses[r].equals, 1.0));
  }
}

}  // namespace

void set_responses(Problem& problem, std::vector<Response> responses) {
  problem.maximize = std::ranges::count(responses, "maximize", &Response::goal) > 0;
  problem.inequalities = problem.equalities = 0;
  for_each_limit(responses, [&](Index r, Limit) {
    ++(std::isnan(responses[r].equals) ? problem.inequalities : problem.equalities);
  });
  problem.responses = std::move(responses);
}

bool spoils(const Response& response, double value) {
  return response.goal.empty() ? response.limited() && std::isnan(value) : !std::isfinite(value);
}

void outputs_from_responses(std::span<const Response> responses, std::span<const double> values,
                            std::span<double> outputs) {
  auto next = outputs.begin();
  *next++ = 0.0;  // with no goal, any feasible point is as good as another
  bool failed = std::ranges::all_of(values, [](double value) { return std::isnan(value); });
  for (std::size_t r = 0; r < values.size(); ++r) {
    if (!responses[r].goal.empty()) outputs[0] = values[r];
    failed = failed || spoils(responses[r], values[r]);
  }
  for_each_limit(responses,
                 [&](Index r, Limit limit) { *next++ = limit.factor * (values[r] - limit.limit); });
  std::ranges::copy(values, next);
  if (failed) std::ranges::fill(outputs, kNaN);
}

std::vector<double> responses_from_outputs(std::span<const Response> responses,
                                           std::span<const double> outputs) {
  std::vector<double> values(responses.size(), kNaN);
  Index c = 0;
  for_each_limit(responses, [&](Index r, Limit limit) {
    values[r] = limit.limit + outputs[++c] / limit.factor;
  });
  for (std::size_t r = 0; r < values.size(); ++r) {
    if (!responses[r].goal.empty()) values[r] = outputs[0];
  }
  return values;
}

double excess_of(const Response& response, double value) {
  double excess = -kInfinity;
  for_each_limit({&response, 1}, [&](Index, Limit limit) {
    const double own = limit.factor * (value - limit.limit);
    excess = std::max(excess, std::isnan(response.equals) ? own : std::abs(own));
  });
  return excess;
}

}  // namespace skerry
