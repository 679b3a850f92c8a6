#include "problems/outside/program.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "problems/outside/lines.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {

void Program::evaluate_alone(const Batch& batch, Index i) {
  conclude(batch, i, timed_attempt(batch, i));
}

void Program::conclude(const Batch& batch, Index i, Outcome outcome) {
  while (outcome.status != Outcome::Status::kOk && outcome.attempts <= limits_.retries) {
    Outcome next = timed_attempt(batch, i);
    next.attempts += outcome.attempts;
    next.seconds += outcome.seconds;
    outcome = std::move(next);
  }
  if (outcome.status != Outcome::Status::kOk) {
    guard_.check_open();
    std::ranges::fill(outputs_of(batch, i), kNaN);
  }
  if (batch.outcomes != nullptr) batch.outcomes[i] = std::move(outcome);
}

Outcome Program::timed_attempt(const Batch& batch, Index i) {
  const double start = now();
  Outcome outcome = attempt(batch.points[i].coordinates(), outputs_of(batch, i));
  outcome.seconds = now() - start;
  return outcome;
}

Outcome Program::outcome_of(const std::string& fault, std::string_view errors, int exit_code) {
  Outcome outcome;
  if (fault.empty()) return outcome;
  outcome.status = Outcome::Status::kFailed;
  outcome.exit_code = exit_code;
  outcome.message = "the program " + fault;
  errors = trim(errors);
  if (!errors.empty()) outcome.message += "; its standard error ends:\n" + printable(errors);
  return outcome;
}

Outcome Program::timed_out(std::string_view errors, int exit_code) const {
  Outcome outcome =
      outcome_of(fmt::format("timed out after {} s", limits_.timeout), errors, exit_code);
  outcome.status = Outcome::Status::kTimedOut;
  return outcome;
}

}  // namespace skerry::outside
