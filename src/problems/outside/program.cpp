#include "problems/outside/program.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

#include "core/text.hpp"
#include "problems/outside/lines.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

// How long a signal to the whole job may take to reach this process after it has reached a child.
constexpr std::chrono::milliseconds kSignalSpread(500);

bool ended_by_job_signal(const Outcome& outcome) {
  const int signal = outcome.exit_code - 128;
  return outcome.status == Outcome::Status::kFailed &&
         (signal == SIGTERM || signal == SIGINT || signal == SIGUSR1);
}

}  // namespace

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
    halt_if_ending();
    std::ranges::fill(outputs_of(batch, i), kNaN);
  }
  if (batch.outcomes != nullptr) batch.outcomes[i] = std::move(outcome);
}

Outcome Program::timed_attempt(const Batch& batch, Index i) {
  const double start = now();
  Outcome outcome;
  try {
    outcome = attempt(batch.points[i].coordinates(), outputs_of(batch, i));
  } catch (...) {
    halt_if_ending();  // end_children() may have taken the scratch folder away
    throw;
  }
  outcome.seconds = now() - start;
  if (ended_by_job_signal(outcome)) std::this_thread::sleep_for(kSignalSpread);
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
