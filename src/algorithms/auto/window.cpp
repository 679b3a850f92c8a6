#include "algorithms/auto/window.hpp"

#include "algorithms/parts/stall.hpp"

namespace skerry::portfolio {
namespace {

constexpr double kHuge = 1e5;  // a width, in magnitudes of the starting point
constexpr double kFirstReach = 10.0;
constexpr double kEdge = 0.05;  // of the window's width
constexpr Index kPatiencePerVariable = 100;
constexpr Index kPatienceInRounds = 30;

double magnitude(double x) { return std::max(1.0, std::abs(x)); }

}  // namespace

Window::Window(const Problem& problem)
    : bounds_(&problem.space.box()), centre_(bounds_->dimension()), box_(*bounds_) {
  if (problem.starts.size() == 0) return;
  problem.space.encode(problem.starts[0], *centre_);
  for (Index k = 0; k < box_.dimension(); ++k) {
    if (box_.width()(k) > kHuge * magnitude((*centre_)(k))) huge_.push_back(k);
  }
  if (huge_.empty()) return;
  state_.reach = kFirstReach;
  place();
}

void Window::place() {
  const auto numbers = [](ConstRow row) {
    return std::vector(row.data(), row.data() + row.dimension());
  };
  std::vector lower = numbers(bounds_->lower());
  std::vector upper = numbers(bounds_->upper());
  for (const Index k : huge_) {
    // Whole numbers keep whole cells.
    const bool whole_number = bounds_->grain()(k) > 0.0;
    const double x = whole_number ? std::round((*centre_)(k)) : (*centre_)(k);
    const double half = state_.reach * magnitude(x) + (whole_number ? 0.5 : 0.0);
    lower[k] = std::max(lower[k], x - half);
    upper[k] = std::min(upper[k], x + half);
  }
  box_ = Box(lower, upper, numbers(bounds_->grain()));
}

bool Window::near_an_edge(ConstRow x) const {
  return std::ranges::any_of(huge_, [&](Index k) {
    const double edge = kEdge * box_.width()(k);
    return (x(k) < box_.lower()(k) + edge && box_.lower()(k) > bounds_->lower()(k)) ||
           (x(k) > box_.upper()(k) - edge && box_.upper()(k) < bounds_->upper()(k));
  });
}

bool Window::update(const Incumbent& incumbent, Index evaluations, Index width) {
  if (whole()) return false;
  if (incumbent.score < state_.best && !alike(incumbent.score, state_.best, 1e-6)) {
    state_.best = incumbent.score;
    state_.improved_at = evaluations;
  }
  const bool found = !incumbent.score.failed();
  const Index patience = std::max(
      {kPatiencePerVariable * box_.dimension(), kPatienceInRounds * width, state_.improved_at / 4});
  if (evaluations - state_.improved_at > patience) {
    // What a wide window has found is refined in a narrow one.
    const bool gained = state_.reach > kFirstReach && state_.best < state_.best_when_placed;
    state_.reach = gained || state_.reach > kMaxBound
                       ? kFirstReach
                       : state_.reach * std::max(100.0, state_.reach);
  } else if (!found || !near_an_edge(*incumbent.x)) {
    return false;
  }
  if (found) centre_ = incumbent.x;
  state_.improved_at = evaluations;
  state_.best_when_placed = state_.best;
  place();
  return true;
}

void Window::fields(Archive& archive) {
  archive("centre", centre_);
  archive("state", state_);
  if (archive.loading()) place();
}

}  // namespace skerry::portfolio
