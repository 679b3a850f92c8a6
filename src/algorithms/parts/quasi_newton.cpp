#include "algorithms/parts/quasi_newton.hpp"

#include <cmath>
#include <numeric>

namespace skerry {
namespace {

constexpr Index kMostTries = 12;
constexpr double kLongestStep = 0.5;
constexpr double kShortestStep = 1e-10;
constexpr double kForwardStep = 1e-9;
constexpr double kCentralStep = 3e-8;
constexpr double kWideStep = 3e-3;
constexpr double kNarrowing = 0.1;
constexpr double kSlightSlope = 1e-4;  // as a share of the steepest
constexpr double kFar = 1.25;  // the ratio between two step lengths that is worth another try
constexpr double kGainMemory = 0.3;

// Puts whole-number coordinates where the evaluator will, so that steps have their true length.
void snap(const Box& box, ConstRow x, Row snapped) {
  box.assign_clamped(snapped, [&](Index j) {
    const Pack whole = xsimd::min(xsimd::floor(x[j] + 0.5), box.upper()[j] - 0.5);
    return xsimd::select(box.grain()[j] > Pack(0.0), whole, x[j]);
  });
}

}  // namespace

QuasiNewton::QuasiNewton(const Problem& problem, Starts starts)
    : x_(problem.space.box().dimension()),
      local_((*x_).dimension(), problem.inequalities, problem.equalities, problem.tolerance),
      best_outputs_(local_.outputs) {
  const Box& box = problem.space.box();
  const Index n = box.dimension();
  coordinates_.resize(n);
  std::iota(coordinates_.begin(), coordinates_.end(), 0);
  std::stable_partition(coordinates_.begin(), coordinates_.end(),
                        [&box](Index k) { return box.grain()(k) == 0.0; });
  continuous_ = std::ranges::count(box.grain().coordinates(), 0.0);
  std::erase_if(coordinates_, [&problem](Index k) { return problem.space.unordered(k); });
  suspicious_ = starts == Starts::kAnywhere ? continuous_ / 2 + 1 : std::max<Index>(1, continuous_);
  most_probed_ = std::clamp<Index>((1 << 16) / n, 1, n);
  h_ = InverseHessian(n);
  step_ = old_slope_ = scratch_ = x_;
  trials_ = Population(n, 2 * most_probed_);
  outputs_.resize(trials_.size() * local_.outputs.size());
  trials_.resize(0);
}

void QuasiNewton::restart(const Box& box, ConstRow x, double first_step, Integers integers) {
  snap(box, x, *x_);
  phase_ = Phase::kStart;
  run_ = {};
  run_.stride = first_step;
  rounding_.probe = 0.0;
  begin_stage(integers == Integers::kMoved ? std::ssize(coordinates_) : continuous_);
}

void QuasiNewton::begin_stage(Index varied) {
  run_.varied = varied;
  run_.probes = varied > continuous_ ? 2 : 1;
  run_.recent_gain = kInfinity;
  h_.reset(1.0);
  local_.forget();
}

bool QuasiNewton::outclassed_by(Score rival) const {
  if (run_.score.failed() || !rival.feasible() || run_.iterations < 2) return false;
  return scale_(run_.score).value - scale_(rival).value > run_.patience * run_.recent_gain;
}

void QuasiNewton::ask(const Search& search) {
  if (phase_ == Phase::kSlopes) return ask_probes(search.box);
  trials_.resize(1);
  if (phase_ == Phase::kLine) return place_on_line(search.box, line_.t, trials_.x[0]);
  trials_.x[0].copy(*x_);
  if (phase_ == Phase::kLevelGround) cross_level_ground(search.box, trials_.x[0]);
}

std::span<double> QuasiNewton::outputs_of(Index trial) {
  return std::span(outputs_).subspan(trial * local_.outputs.size(), local_.outputs.size());
}

void QuasiNewton::note_constraints(Index trial, std::span<const double> values) {
  std::ranges::copy(values, outputs_of(trial).begin() + 1);
}

bool QuasiNewton::usable(Index trial) {
  return std::ranges::all_of(outputs_of(trial), [](double y) { return std::isfinite(y); });
}

void QuasiNewton::tell(const Search& search) {
  if (phase_ == Phase::kStart) scale_ = ScoreScale::of(trials_.f);
  for (Index i = 0; i < trials_.size(); ++i) outputs_of(i)[0] = scale_(trials_.f[i]).value;
  if (phase_ == Phase::kSlopes) return read_probes(search.box);
  if (phase_ == Phase::kLine) return judge_try(search.box);
  if (phase_ == Phase::kLevelGround) return judge_level_ground(search.box);
  run_.score = trials_.f[0];
  std::ranges::copy(outputs_of(0), local_.outputs.begin());
  phase_ = usable(0) && run_.varied > 0 ? Phase::kSlopes : Phase::kFinished;
}

void QuasiNewton::ask_probes(const Box& box) {
  const Index count = std::min(most_probed_, run_.varied - run_.probed);
  trials_.resize(count * run_.probes);
  for (Index i = 0; i < trials_.size(); ++i) {
    const Index k = coordinates_[run_.probed + i / run_.probes];
    const double x = (*x_)(k);
    const double share = std::max(rounding_.probe, run_.probes == 1 ? kForwardStep : kCentralStep);
    const double h = std::max({share * box.width()(k), 1e-13 * std::abs(x), box.grain()(k)});
    const bool down = run_.probes == 1 ? x + h > box.upper()(k) : i % 2 == 1;
    trials_.x[i].copy(*x_);
    trials_.x[i](k) = std::clamp(down ? x - h : x + h, box.lower()(k), box.upper()(k));
    if (box.grain()(k) > 0.0) snap(box, trials_.x[i], trials_.x[i]);
  }
}

// The point itself stands in for a missing or failed probe. With no probe, the slope is zero.
void QuasiNewton::read_probes(const Box& box) {
  for (Index i = 0; i < trials_.size(); i += run_.probes) {
    const Index k = coordinates_[run_.probed++];
    const bool ahead = usable(i);
    const bool behind = run_.probes == 2 && usable(i + 1);
    const std::span<double> a = ahead ? outputs_of(i) : local_.outputs;
    const std::span<double> b = behind ? outputs_of(i + 1) : local_.outputs;
    const double apart = (ahead ? trials_.x[i] : *x_)(k) - (behind ? trials_.x[i + 1] : *x_)(k);
    const double factor = apart == 0.0 ? 0.0 : box.width()(k) / apart;
    for (Index c = 0; c < std::ssize(a); ++c) local_.slopes[c](k) = (a[c] - b[c]) * factor;
  }
  if (run_.probed < run_.varied) return;
  run_.probed = 0;
  if (run_.iterations == 0 && rounding_.probe == 0.0) {
    rounding_.found = 0;
    for (Index output = 0; output < local_.slopes.size(); ++output) {
      if (!suspect(output)) continue;
      phase_ = Phase::kLevelGround;
      return;
    }
  }
  begin_line(box);
}

Index QuasiNewton::level_coordinates(Index output) const {
  return std::count_if(coordinates_.begin(), coordinates_.begin() + continuous_,
                       [&](Index k) { return local_.slopes[output](k) == 0.0; });
}

// A constraint often has few variables, so it is suspect only if it looks level in nearly all.
bool QuasiNewton::suspect(Index output) const {
  const Index least =
      output == 0 ? suspicious_ : std::max(suspicious_, continuous_ - continuous_ / 4);
  return level_coordinates(output) >= least;
}

// One wide step in all the coordinates that look level to every suspect output changes those
// outputs little, if the coordinates simply have little effect.
void QuasiNewton::cross_level_ground(const Box& box, Row x) {
  const Row seen = *scratch_;
  set_zero(seen);
  for (Index c = 0; c < local_.slopes.size(); ++c) {
    if (suspect(c)) seen.assign([&](Index j) { return seen[j] + xsimd::abs(local_.slopes[c][j]); });
  }
  for (const Index k : std::span(coordinates_).first(continuous_)) {
    if (seen(k) != 0.0) continue;
    const double h = kWideStep * box.width()(k);
    x(k) += x(k) + h > box.upper()(k) ? -h : h;
  }
}

// Each output is judged by itself, since a simulator may print them to different digits.
void QuasiNewton::judge_level_ground(const Box& box) {
  for (Index c = 0; c < local_.slopes.size() && usable(0); ++c) {
    const double hidden = std::abs(outputs_of(0)[c] - local_.outputs[c]) / kWideStep;
    if (!suspect(c) || hidden <= kSlightSlope * largest_magnitude(local_.slopes[c])) continue;
    rounding_ = {1, kWideStep};
    phase_ = stopped_by_rounding() ? Phase::kFinished : Phase::kSlopes;
    return;
  }
  begin_line(box);
}

void QuasiNewton::begin_line(const Box& box) {
  if (run_.stepped != 0) {
    const Row y = *scratch_;
    local_.lagrangian_slope(y);
    add_multiple(y, -1.0, *old_slope_);
    local_.drop_held(y);
    h_.update(*step_, y);
  } else if (h_.empty()) {
    const double steepness = std::sqrt(dot(local_.slopes[0], local_.slopes[0]));
    h_.reset(steepness > 0.0 ? run_.stride / steepness : 1.0);
  }

  line_ = {};
  line_.slope = local_.find_step(box, *x_, h_, *step_);
  if (!(line_.slope < 0.0 && std::isfinite(line_.slope))) return next_stage();
  local_.lagrangian_slope(*old_slope_);
  line_.merit = line_.best_merit = local_.merit(local_.outputs);
  line_.t = std::min(1.0, kLongestStep / largest_magnitude(*step_));
  phase_ = Phase::kLine;
}

void QuasiNewton::place_on_line(const Box& box, double t, Row x) const {
  box.assign_clamped(x, [&](Index j) { return (*x_)[j] + t * (*step_)[j] * box.width()[j]; });
  snap(box, x, x);
}

// Each try aims at the lowest point of the parabola through the one before. A try costs far less
// than a gradient, so even a successful one is followed up if that point is far from it.
void QuasiNewton::judge_try(const Box& box) {
  const double merit = usable(0) ? local_.merit(outputs_of(0)) : kInfinity;
  const bool better = merit < line_.best_merit;
  if (better) {
    line_.best_t = line_.t;
    line_.best_merit = merit;
    line_.best_score = trials_.f[0];
    std::ranges::copy(outputs_of(0), best_outputs_.begin());
  }
  const double expected = -line_.slope * line_.t;
  const double bend = merit - line_.merit + expected;
  const double ratio = !std::isfinite(bend) ? 0.3 : bend > 0.0 ? 0.5 * expected / bend : kInfinity;
  const bool grow = ratio > kFar && !constrained() && line_.t * largest_magnitude(*step_) < 1e3;
  const bool trim = ratio < 1.0 / kFar && line_.tries == 0 && !constrained();
  const bool again = line_.best_t == 0.0 || (better && (grow || trim));
  if (again && ++line_.tries < kMostTries) {
    line_.t *= std::clamp(ratio, 0.1, 4.0);
  } else if (line_.best_t > 0.0) {
    move(box);
  } else {
    next_stage();
  }
}

void QuasiNewton::move(const Box& box) {
  const Row there = *scratch_;
  place_on_line(box, line_.best_t, there);
  (*step_).assign([&](Index j) { return (there[j] - (*x_)[j]) * box.inverse_width()[j]; });
  (*x_).copy(there);
  local_.outputs = best_outputs_;

  const double gained = line_.merit - line_.best_merit;
  const double length = std::sqrt(dot(*step_, *step_));
  const bool first = run_.iterations++ == 0;
  run_.score = line_.best_score;
  run_.stride = first ? length : 0.5 * (run_.stride + length);
  run_.recent_gain =
      run_.recent_gain == kInfinity ? gained : gained + kGainMemory * run_.recent_gain;
  run_.stepped = 1;
  const bool idle = gained <= 1e-13 * std::abs(line_.merit) || length < kShortestStep;
  run_.idle = idle ? run_.idle + 1 : 0;
  phase_ = Phase::kSlopes;
  if (run_.idle >= 2) next_stage();
}

// Forward differences cost half as much, so central ones wait until those fail. Wide ones then
// narrow, for as long as they see a slope.
void QuasiNewton::next_stage() {
  run_.idle = run_.stepped = 0;
  if (run_.varied > continuous_) {
    begin_stage(continuous_);
  } else if (run_.probes == 2 && rounding_.probe > kCentralStep && run_.iterations > 0 &&
             level_coordinates(0) < continuous_) {
    rounding_.probe *= kNarrowing;
  } else {
    ++run_.probes;
  }
  phase_ = run_.varied > 0 && run_.probes <= 2 ? Phase::kSlopes : Phase::kFinished;
}

void QuasiNewton::fields(Archive& archive) {
  archive("phase", phase_);
  archive("run", run_);
  archive("line", line_);
  archive("x", x_);
  archive("linearisation", local_);
  archive("inverse_hessian", h_);
  archive("step", step_);
  archive("old_slope", old_slope_);
  archive("best_outputs", best_outputs_);
  archive("trials", trials_);
  archive("outputs", outputs_);
  archive.optional("rounding", rounding_);
  archive.optional("score_scale", scale_);
}

}  // namespace skerry
