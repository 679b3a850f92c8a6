#include "skerry/core/evaluator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/activity.hpp"
#include "core/rules.hpp"
#include "core/subnormals.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {

void append_thinned(std::vector<Improvement>& history, Improvement improvement) {
  constexpr int kKeptBits = 9;
  const auto count = static_cast<std::uint64_t>(improvement.evaluations);
  const int dropped = std::max(0, static_cast<int>(std::bit_width(count)) - kKeptBits);
  if (history.size() > 1 && history.back().evaluations >> dropped == count >> dropped) {
    history.back() = improvement;
  } else {
    history.push_back(improvement);
  }
}

Score score_outputs(const Problem& problem, const double* outputs) {
  if (!std::isfinite(outputs[0])) return {};
  double violation = 0.0;
  for (Index c = 1; c <= problem.constraints(); ++c) {
    if (std::isnan(outputs[c])) return {};
    const bool equality = c > problem.inequalities;
    violation += std::max(0.0, equality ? std::abs(outputs[c]) - problem.tolerance : outputs[c]);
  }
  return {std::min(violation, std::numeric_limits<double>::max()), problem.sign() * outputs[0]};
}

Evaluator::Evaluator(const Problem& problem, Executor& executor, std::uint64_t stream, Index budget)
    : problem_(problem),
      executor_(executor),
      stream_(stream),
      budget_(budget),
      width_(problem.width()),
      best_point_(problem.space.box().dimension()),
      best_constraints_(problem.constraints()),
      best_responses_(problem.responses.size()),
      repaired_(problem.space.box().dimension(), 0),
      decoded_(problem.space.dimension(), 0) {
  improvements_.reserve(512);
}

void Evaluator::reserve(Index batch_size) {
  if (batch_size <= std::ssize(numbers_)) return;
  numbers_.resize(batch_size);
  outputs_.resize(batch_size * width_);
  if (!problem_.space.plain()) decoded_.resize(batch_size);
}

void Evaluator::repair(Points& x, Index count) const {
  if (!problem_.rules) return;
  const auto mode = Subnormals::restore();
  for (Index i = 0; i < count; ++i) problem_.rules->repair(x[i]);
}

void Evaluator::evaluate(const PointsView& x, std::span<Score> f) {
  if (!problem_.rules) [[likely]] {
    return evaluate_allowed(x, f);
  }
  repaired_.resize(x.size());
  for (Index i = 0; i < x.size(); ++i) repaired_[i].copy(x[i]);
  repair(repaired_, x.size());
  evaluate_allowed(repaired_, f);
}

Score Evaluator::take_known(ConstRow x, std::span<const double> outputs) {
  reserve(1);
  std::ranges::copy(outputs, outputs_.begin());
  const Score f = score_outputs(problem_, outputs_.data());
  if (f < best_score_) {
    improvements_.assign(1, {0, f});
    note_best(x, f, 0);
  }
  return f;
}

// Views go by reference here: copying one just written stalls the processor for longer than a
// cheap point takes.
void Evaluator::evaluate_allowed(const PointsView& x, std::span<Score> f) {
  const auto mode = Subnormals::restore(!problem_.flushes_subnormals);
  const Index wanted = timed_out_ ? 0 : std::min(x.size(), budget_ - evaluations_);
  Index done = 0;
  if (wanted > 0) {
    reserve(wanted);
    std::iota(numbers_.begin(), numbers_.begin() + wanted, evaluations_);
    const Batch batch{decode(x.slice(0, wanted)), outputs_.data(), width_, numbers_.data(),
                      stream_};
    const ActivityScope scope(Activity::kEvaluating);
    done = executor_.evaluate(batch, deadline_);
    timed_out_ = done < wanted;
    if (round_size_ > 1) rounds_ += ceil_div(done, round_size_);
  }

  if (width_ > 1) {
    record(x, f, done, [this](Index i) { return score_outputs(problem_, &outputs_[i * width_]); });
  } else {
    record(x, f, done, [values = outputs_.data(), sign = problem_.sign()](Index i) {
      return std::isfinite(values[i]) ? Score{0.0, sign * values[i]} : Score{};
    });
  }
  std::fill(f.begin() + done, f.begin() + x.size(), Score{});
}

Score Evaluator::replay(ConstRow x, std::span<const double> outputs) {
  const auto mode = Subnormals::restore(!problem_.flushes_subnormals);
  reserve(1);
  std::ranges::copy(outputs, outputs_.begin());
  Score f;
  record(x, {&f, 1}, 1, [this](Index) { return score_outputs(problem_, outputs_.data()); });
  return f;
}

PointsView Evaluator::decode(const PointsView& x) {
  if (problem_.space.plain()) return x;
  for (Index i = 0; i < x.size(); ++i) problem_.space.decode(x[i], decoded_[i]);
  return decoded_.first(x.size());
}

template <class ScoreOf>
[[gnu::flatten]] void Evaluator::record(const PointsView& x, std::span<Score> f, Index count,
                                        ScoreOf score_of) {
  Score best = best_score_;
  Index best_slot = -1;
  Index failures = 0;
  for (Index i = 0; i < count; ++i) {
    const Score score = f[i] = score_of(i);
    failures += static_cast<Index>(score.failed());
    if (score < best) [[unlikely]] {
      best = score;
      best_slot = i;
      append_thinned(improvements_, {evaluations_ + i + 1, score});
    }
  }
  evaluations_ += count;
  failures_ += failures;
  if (best_slot >= 0) note_best(x[best_slot], best, best_slot);
}

void Evaluator::note_best(ConstRow x, Score f, Index slot) {
  best_score_ = f;
  (*best_point_).copy(x);
  const std::span given = constraints(slot);
  std::ranges::copy(given, best_constraints_.begin());
  std::copy_n(given.data() + given.size(), best_responses_.size(), best_responses_.begin());
}

std::span<const double> Evaluator::constraints(Index i) const {
  return std::span(outputs_).subspan(i * width_ + 1, best_constraints_.size());
}

void Evaluator::fields(Archive& archive) {
  archive("evaluations", evaluations_);
  archive("failures", failures_);
  archive("best_score", best_score_);
  archive("best_point", best_point_);
  archive("best_constraints", best_constraints_);
  archive.optional("rounds", rounds_);
  archive.optional("best_responses", best_responses_);
}

}  // namespace skerry
