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
  while (outcome.status != Outcome::Status::kOk && outcome.attempts <= options_.retries) {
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
  Outcome outcome = attempt(batch.slice(i, 1));
  outcome.seconds = now() - start;
  return outcome;
}

Outcome Program::outcome_of(const std::string& fault, std::string_view errors, int exit_code,
                            std::string_view output) {
  Outcome outcome;
  if (fault.empty()) return outcome;
  outcome.status = Outcome::Status::kFailed;
  outcome.exit_code = exit_code;
  outcome.message = "the program " + fault;
  constexpr std::size_t kKeptOutput = 1000;
  output = trim(output);
  output.remove_prefix(output.size() - std::min(output.size(), kKeptOutput));
  if (!output.empty()) outcome.message += "; its standard output ends:\n" + printable(output);
  errors = trim(errors);
  if (errors.empty()) return outcome;
  outcome.message += fmt::format("{}its standard error ends:\n{}", output.empty() ? "; " : "\n",
                                 printable(errors));
  return outcome;
}

Outcome Program::timed_out(std::string_view errors, int exit_code, std::string_view output) const {
  Outcome outcome =
      outcome_of(fmt::format("timed out after {} s", options_.timeout), errors, exit_code, output);
  outcome.status = Outcome::Status::kTimedOut;
  return outcome;
}

}  // namespace skerry::outside
