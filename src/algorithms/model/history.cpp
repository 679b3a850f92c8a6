#include "algorithms/model/history.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/rules.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

constexpr Index kMostNumbers = 1 << 23;
constexpr Index kNumbersOfBookkeeping = 8;
constexpr Index kRandomTries = 40;
constexpr double kMostCheckedAgainstRules = 1e6;

std::optional<Index> look_up(const std::unordered_map<std::uint64_t, Index>& table,
                             std::uint64_t key) {
  const auto found = table.find(key);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

EvaluationHistory::EvaluationHistory(const Problem& problem)
    : space_(&problem.space),
      rules_(problem.rules.get()),
      constraint_count_(problem.constraints()),
      possible_(1.0),
      points_(problem.space.box().dimension(), 0) {
  for (Index k = 0; k < space_->box().dimension(); ++k) {
    discrete_.push_back(space_->levels(k) < kInfinity);
    possible_ *= space_->levels(k);
  }
  if (rules_ != nullptr && possible_ > kMostCheckedAgainstRules) possible_ = kInfinity;
  allowed_ = possible_;
  if (rules_ == nullptr || possible_ == kInfinity) return;
  Point x(space_->box().dimension());
  for (Index number = 0; static_cast<double>(number) < possible_; ++number) {
    allowed_ -= write_allowed(number, *x) ? 0.0 : 1.0;
  }
}

void EvaluationHistory::keep_rules(Row x) const {
  if (rules_ != nullptr) rules_->repair(x);
}

// Writes a finite space's point of this number, and returns whether it keeps the rules.
bool EvaluationHistory::write_allowed(Index number, Row x) const {
  for (Index k = 0; k < x.dimension(); ++k) {
    const auto levels = static_cast<Index>(space_->levels(k));
    x(k) = space_->position_of(k, static_cast<double>(number % levels));
    number /= levels;
  }
  return rules_ == nullptr || rules_->hold_at(x);
}

void EvaluationHistory::snap(Row x) const {
  for (Index k = 0; k < x.dimension(); ++k) {
    if (discrete_[k]) x(k) = space_->position_of(k, space_->level_at(k, x(k)));
  }
}

std::uint64_t EvaluationHistory::key(ConstRow x) const {
  std::uint64_t key = 0;
  for (Index k = 0; k < x.dimension(); ++k) {
    const double value = discrete_[k] ? space_->level_at(k, x(k)) : x(k);
    key = mix(key, value == 0.0 ? 0 : std::bit_cast<std::uint64_t>(value));
  }
  return key;
}

Index EvaluationHistory::add(ConstRow x, Score f, std::span<const double> constraints) {
  const Index i = size();
  points_.resize(i + 1);
  points_.set(i, x, f);
  snap(points_.x[i]);
  constraints_.resize((i + 1) * constraint_count_, kNaN);
  if (!f.failed()) std::ranges::copy(constraints, constraints_.end() - constraint_count_);
  evaluated_.emplace(key(x), i);
  return i;
}

std::span<const double> EvaluationHistory::constraints(Index i) const {
  return std::span(constraints_).subspan(i * constraint_count_, constraint_count_);
}

void EvaluationHistory::add_pending(Index id, ConstRow x) {
  snap(*pending_.emplace(id, Point(x.coordinates())).first->second);
  pending_ids_.emplace(key(x), id);
}

void EvaluationHistory::remove_pending(Index id) {
  if (const auto entry = pending_.extract(id)) pending_ids_.erase(key(*entry.mapped()));
}

std::optional<Index> EvaluationHistory::find(ConstRow x) const {
  return look_up(evaluated_, key(x));
}
std::optional<Index> EvaluationHistory::find_pending(ConstRow x) const {
  return look_up(pending_ids_, key(x));
}

// It redraws one coordinate after another, so the first tries are near x and the last are not.
bool EvaluationHistory::move_to_untried(const Box& box, Random& random, Row x) {
  keep_rules(x);
  for (Index attempt = 0; attempt < kRandomTries && tried(x); ++attempt) {
    const Index k = random.below(x.dimension());
    x(k) = std::min(box.lower()(k) + random.uniform() * box.width()(k), box.upper()(k));
    keep_rules(x);
  }
  // A continuous box that is too narrow to have another point gets this one again.
  return !tried(x) || possible_ > 0x1p52 || next_in_order(x);
}

bool EvaluationHistory::next_in_order(Row x) {
  for (Index number = enumerated_; static_cast<double>(number) < possible_; ++number) {
    const bool allowed = write_allowed(number, x);
    if (allowed && !tried(x)) return true;
    if (number == enumerated_ && (!allowed || find(x))) ++enumerated_;
  }
  return false;
}

bool EvaluationHistory::full() const {
  return size() * (points_.x.stride() + constraint_count_ + kNumbersOfBookkeeping) >= kMostNumbers;
}

void EvaluationHistory::clear() {
  points_.resize(0);
  constraints_.clear();
  evaluated_.clear();
  enumerated_ = 0;
}

void EvaluationHistory::fields(Archive& archive) {
  archive("points", points_);
  archive("constraints", constraints_);
  if (!archive.loading()) return;
  evaluated_.clear();
  for (Index i = 0; i < size(); ++i) evaluated_.emplace(key(point(i)), i);
}

}  // namespace skerry
