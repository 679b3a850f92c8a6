#include "algorithms/parts/coordinate_search.hpp"

#include <cmath>

namespace skerry {
namespace {

constexpr double kResolution = 1e-11;  // as a share of the width
constexpr double kRounding = 1e-14;    // as a share of the value
constexpr double kDip = 1e-3;          // as a share of a line's typical rise
constexpr Index kSweepsForEachBisection = 4;
constexpr Index kIdleSweeps = 20;
constexpr Index kIdleSweepsIfSeparable = 150;
constexpr Index kInexactSweeps = 10;

}  // namespace

CoordinateSearch::CoordinateSearch(Index dimension, Index budget)
    : most_samples_(std::clamp<Index>(std::min<Index>(budget, 1 << 22) / dimension, 8, 600)),
      most_moves_(std::clamp<Index>((1 << 17) / dimension, 2, std::max<Index>(2, dimension))),
      x_(dimension),
      lines_(dimension),
      trials_(dimension, most_moves_) {
  for (Line& line : lines_) line.reserve(most_samples_);
  moves_.reserve(most_moves_);
  trials_.resize(0);
}

void CoordinateSearch::restart(ConstRow x) {
  (*x_).copy(x);
  phase_ = Phase::kStart;
  run_ = {};
  for (Index k = 0; k < x.dimension(); ++k) lines_[k].assign(1, {x(k), 0.0});
}

bool CoordinateSearch::finished() const {
  if (phase_ != Phase::kSweep) return phase_ == Phase::kFinished;
  const Index idle = run_.sweeps - run_.last_gain;
  if (separable()) return idle > kIdleSweepsIfSeparable;
  const Index combinations_a_sweep = ceil_div(std::ssize(lines_), most_moves_);
  return idle > kIdleSweeps || run_.inexact > kInexactSweeps * combinations_a_sweep;
}

void CoordinateSearch::ask(const Search& /*search*/) {
  trials_.resize(phase_ == Phase::kSweep ? std::ssize(moves_) : 1);
  for (Index i = 0; i < trials_.size(); ++i) trials_.x[i].copy(*x_);
  for (Index i = 0; i < std::ssize(moves_) && phase_ != Phase::kStart; ++i) {
    trials_.x[phase_ == Phase::kSweep ? i : 0](moves_[i].coordinate) = moves_[i].x;
  }
}

void CoordinateSearch::tell(const Search& search) {
  if (phase_ == Phase::kStart) scale_ = ScoreScale::of(trials_.f);
  for (Score& f : trials_.f) f = scale_(f);
  if (phase_ == Phase::kStart) {
    run_.score = trials_.f[0];
  } else if (phase_ == Phase::kCombine) {
    read_combination();
  } else {
    read_sweep();
    if (phase_ == Phase::kCombine) return;
  }
  plan_sweep(search.box, search.evaluator.problem().space);
}

void CoordinateSearch::plan_sweep(const Box& box, const Space& space) {
  moves_.clear();
  for (Index seen = 0; seen < box.dimension() && std::ssize(moves_) < most_moves_; ++seen) {
    const auto x =
        space.unordered(run_.next) ? untried_word(space, run_.next) : next_position(box, run_.next);
    if (x) moves_.push_back({run_.next, *x, {}});
    run_.next = (run_.next + 1) % box.dimension();
    run_.sweeps += run_.next == 0 ? 1 : 0;
  }
  phase_ = moves_.empty() || run_.score.failed() ? Phase::kFinished : Phase::kSweep;
}

std::optional<double> CoordinateSearch::untried_word(const Space& space, Index coordinate) const {
  double level = 0.0;
  for (const Sample sample : lines_[coordinate]) {
    if (space.level_at(coordinate, sample.x) == level) ++level;
  }
  if (level == space.levels(coordinate)) return {};
  return space.position_of(coordinate, level);
}

std::optional<double> CoordinateSearch::next_position(const Box& box, Index coordinate) const {
  const Line& line = lines_[coordinate];
  if (std::ssize(line) >= most_samples_) return {};
  if (line.front().x > box.lower()(coordinate)) return box.lower()(coordinate);
  if (line.back().x < box.upper()(coordinate)) return box.upper()(coordinate);

  // Samples closer than this tell nothing new.
  const double gap =
      std::max({kResolution * box.width()(coordinate), 0.25 * box.grain()(coordinate),
                kRounding * std::abs((*x_)(coordinate))});
  if (run_.sweeps % kSweepsForEachBisection != 0) {
    if (const auto x = lowest_parabola(line, kRounding * std::abs(run_.score.value), gap)) return x;
  }
  return easiest_interval(line, gap);
}

// Of the parabolas through each dip and its neighbours, the vertex that promises the most.
std::optional<double> CoordinateSearch::lowest_parabola(const Line& line, double least_gain,
                                                        double gap) {
  std::optional<double> found;
  double lowest = -least_gain;
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    const auto [a, b, c] = std::array{line[i - 1], line[i], line[i + 1]};
    if (!(b.rise <= a.rise && b.rise <= c.rise && a.rise + c.rise < kInfinity)) continue;
    const double left = (b.rise - a.rise) / (b.x - a.x);
    const double curvature = ((c.rise - b.rise) / (c.x - b.x) - left) / (c.x - a.x);
    const double offset = -0.5 * (left / curvature + (b.x - a.x));
    const double depth = b.rise - curvature * offset * offset;
    if (!(depth < lowest && std::abs(offset) > gap)) continue;
    lowest = depth;
    found = std::clamp(b.x + offset, a.x, c.x);
  }
  return found;
}

// The middle of the interval in which the gentlest parabola could dip below the best point.
std::optional<double> CoordinateSearch::easiest_interval(const Line& line, double gap) {
  double highest = 0.0;
  double total = 0.0;
  for (const Sample sample : line) {
    if (sample.rise == kInfinity) continue;
    highest = std::max(highest, sample.rise);
    total += std::sqrt(sample.rise);
  }
  if (highest == 0.0) highest = total = 1.0;
  const double dip = kDip * std::pow(total / static_cast<double>(line.size()), 2);
  const auto root = [=](Sample sample) { return std::sqrt(std::min(sample.rise, highest) + dip); };

  std::optional<double> found;
  double easiest = kInfinity;
  double left = root(line[0]);
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double right = root(line[i]);
    const double width = line[i].x - line[i - 1].x;
    if (width > 4.0 * gap && left + right < easiest * width) {
      easiest = (left + right) / width;
      found = line[i - 1].x + 0.5 * width;
    }
    left = right;
  }
  return found;
}

double CoordinateSearch::rise_of(Score score) const {
  if (score.failed() || (run_.score.feasible() && !score.feasible())) return kInfinity;
  return gain(score, run_.score);
}

void CoordinateSearch::read_sweep() {
  for (Index i = 0; i < trials_.size(); ++i) {
    Move& move = moves_[i];
    move.score = trials_.f[i];
    Line& line = lines_[move.coordinate];
    const double rise =
        move.score < run_.score ? -gain(run_.score, move.score) : rise_of(move.score);
    line.insert(std::ranges::upper_bound(line, move.x, {}, &Sample::x), {move.x, rise});
  }
  std::erase_if(moves_, [this](const Move& move) { return run_.score <= move.score; });
  for (const Move& move : moves_) shift_line(move);
  if (moves_.size() > 1) phase_ = Phase::kCombine;
  if (moves_.size() != 1) return;
  (*x_)(moves_[0].coordinate) = moves_[0].x;
  run_.score = moves_[0].score;
}

void CoordinateSearch::shift_line(const Move& move) {
  const double gained = gain(run_.score, move.score);
  for (Sample& sample : lines_[move.coordinate]) sample.rise += gained;
  if (gained > 100.0 * kRounding * std::abs(run_.score.value)) run_.last_gain = run_.sweeps;
}

void CoordinateSearch::read_combination() {
  const Score combined = trials_.f[0];
  double promised = 0.0;
  for (const Move& move : moves_) promised += gain(run_.score, move.score);
  const double slack = 1e-6 * promised + 100.0 * kRounding * std::abs(run_.score.value);
  ++(std::abs(gain(run_.score, combined) - promised) <= slack ? run_.exact : run_.inexact);

  const Move best = std::ranges::min(moves_, std::less(), &Move::score);
  if (combined <= best.score) {
    (*x_).copy(trials_.x[0]);
    run_.score = combined;
    return;
  }
  // The moves get in each other's way: only the best is made, and the others' lines start afresh.
  for (const Move& move : moves_) {
    const Index k = move.coordinate;
    if (k != best.coordinate) lines_[k].assign(1, {(*x_)(k), 0.0});
  }
  (*x_)(best.coordinate) = best.x;
  run_.score = best.score;
}

void CoordinateSearch::fields(Archive& archive) {
  archive("phase", phase_);
  archive("run", run_);
  archive("x", x_);
  archive("lines", lines_);
  archive("moves", moves_);
  archive("trials", trials_);
  archive.optional("score_scale", scale_);
}

}  // namespace skerry
