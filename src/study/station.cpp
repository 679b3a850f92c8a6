#include "study/station.hpp"

#include <algorithm>
#include <cmath>

#include "skerry/core/evaluator.hpp"
#include "study/office.hpp"

namespace skerry {
namespace {

constexpr std::size_t kMostOpen = 8;

constexpr double kProgramPiece = 0.002;  // seconds

// A library's points are journalled if its epochs are too long for a stopping job to wait for, but
// never so quick that writing them would show.
constexpr double kLongEpoch = 0.08;
constexpr Interval kWorthJournalling{20e-6, 0.005};  // seconds a point

constexpr double kWorthSharing = 0.01;  // seconds a batch

// Reading the clock would show beside a batch this quick, so only some of them are timed.
constexpr double kQuickBatch = 20e-6;
constexpr Index kCallsBetweenTimings = 16;

bool any_failed(const Problem& problem, const Batch& batch) {
  for (Index i = 0; i < batch.size(); ++i) {
    if (score_outputs(problem, batch.outputs + i * batch.width).failed()) return true;
  }
  return false;
}

}  // namespace

std::shared_ptr<OpenProblem> Station::open(const std::shared_ptr<const Problem>& problem) {
  const auto found = std::ranges::find(open_, problem, &OpenProblem::problem);
  if (found != open_.end()) {
    open_.splice(open_.begin(), open_, found);
  } else {
    if (open_.size() == kMostOpen) open_.pop_back();
    const Pace pace(problem->kind == Problem::Kind::kProgram ? kProgramPiece : kLibraryPiece);
    open_.push_front(std::make_shared<OpenProblem>(OpenProblem{problem, problem->open(), pace}));
  }
  return open_.front();
}

std::shared_ptr<OpenProblem> Station::open(const RunPlan& plan) {
  auto opened = open(plan.problem);
  if (plan.problem->kind == Problem::Kind::kProgram) return opened;
  const Layout& layout = plan.layout;
  const double points_in_epoch = static_cast<double>(layout.islands * layout.role(0).cost) *
                                 static_cast<double>(layout.interval);
  opened->worth_journalling =
      std::clamp(kLongEpoch / points_in_epoch, kWorthJournalling.low, kWorthJournalling.high);
  return opened;
}

void Station::journal(Bytes entries) {
  if (!entries.empty()) ask_office(session_, {.entries = std::move(entries)});
}

Index Station::evaluate(OpenProblem& open, Origin origin, const Batch& batch, double deadline) {
  const bool quick = open.problem->kind == Problem::Kind::kLibrary && batch.numbers[0] > 0 &&
                     open.pace.seconds_for(batch.size()) < kQuickBatch;
  if (quick && deadline == kInfinity && ++open.untimed_calls % kCallsBetweenTimings != 0) {
    open.objective->evaluate(batch);
    return batch.size();
  }
  return open.pace.cut(batch, deadline,
                       [&](const Batch& piece) { evaluate_piece(open, origin, piece); });
}

void Station::evaluate_piece(OpenProblem& open, Origin origin, Batch piece) {
  const Problem& problem = *open.problem;
  const bool program = problem.kind == Problem::Kind::kProgram;
  const bool first = origin.island == 0 && piece.numbers[0] == 0;
  if (program || first) {
    outcomes_.assign(piece.size(), {});
    piece.outcomes = outcomes_.data();
  }

  open.pace.time(*open.objective, piece);

  // The signal that is stopping us may be what made it fail, and then it must not count.
  if (Session::signalled() && any_failed(problem, piece)) Session::wait_for_the_end();

  Bytes entries = open.is_journalled() ? log_entry(problem, origin, piece) : Bytes();
  if (first && any_failed(problem, piece.slice(0, 1))) {
    Entry{Entry::Kind::kFailure, origin.run, 0, outcomes_[0].cause()}.append_to(entries);
  }
  journal(std::move(entries));
}

Bytes Station::log_entry(const Problem& problem, Origin origin, const Batch& piece) {
  const bool program = problem.kind == Problem::Kind::kProgram;
  std::vector<LoggedEvaluation> log(piece.size());
  for (Index i = 0; i < piece.size(); ++i) {
    const auto x = piece.points[i].coordinates();
    const double* outputs = piece.outputs + i * piece.width;
    const Score score = score_outputs(problem, outputs);
    log[i] = {origin.island,
              piece.numbers[i],
              {x.begin(), x.end()},
              {outputs, outputs + piece.width},
              score.failed() ? kNaN : score.violation,
              program ? piece.outcomes[i] : Outcome{}};
    Outcome::Status& status = log[i].outcome.status;
    if (score.failed() && status == Outcome::Status::kOk) status = Outcome::Status::kFailed;
  }
  return entry_of(program ? Entry::Kind::kEvaluations : Entry::Kind::kReplay, origin.run,
                  origin.island, log);
}

Index StationRoute::evaluate(const Batch& batch, double deadline) {
  const double expected = open_.pace.seconds_for(batch.size());
  if (sharer_ == nullptr || batch.size() == 1 || expected < kWorthSharing) {
    return station_.evaluate(open_, origin_, batch, deadline);
  }
  const auto [evaluated, seconds] = sharer_->share(origin_, batch, deadline);
  open_.pace.note(seconds, evaluated);
  return evaluated;
}

void StationRoute::note_time(Index generation, double seconds) {
  if (!open_.is_journalled()) return;
  station_.journal(entry_of(Entry::Kind::kClock, origin_.run, origin_.island,
                            ClockReading{generation, seconds}));
}

}  // namespace skerry
