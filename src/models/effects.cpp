#include "models/effects.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "data/statistics.hpp"
#include "models/least_squares.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

using enum Feature::Kind;

constexpr Index kMostShuffled = 48;  // one at a time
constexpr Index kScreeningRounds = 32;
constexpr Index kMostCurves = 6;
constexpr Index kCurvePoints = 15;
constexpr Index kCurveCases = 32;

struct Source {
  std::string name;
  std::vector<Index> features;
};

std::vector<Source> sources_of(const FeatureMap& map) {
  std::vector<Source> sources;
  std::map<std::string, std::size_t> places;
  for (Index j = 0; j < map.size(); ++j) {
    const auto [place, is_new] = places.emplace(map.source_of(map.features[j]), sources.size());
    if (is_new) sources.push_back({place->first, {}});
    sources[place->second].features.push_back(j);
  }
  return sources;
}

class Shuffler {
 public:
  Shuffler(const SoftSensor& model, const Matrix& x)
      : model_(model),
        x_(x),
        donors_(x.pick_columns(random_order(x.columns(), 0))),
        usual_(model.blend_members(x).values) {}

  // How the predictions change when each source goes this share of the way to its shuffled values.
  std::vector<double> changes(const std::vector<Source>& sources,
                              std::span<const double> shares) const {
    Matrix moved = x_;
    for (std::size_t k = 0; k < sources.size(); ++k) {
      for (const Index j : sources[k].features) {
        for (Index s = 0; shares[k] != 0.0 && s < x_.columns(); ++s) {
          moved(j, s) = std::lerp(x_(j, s), donors_(j, s), shares[k]);
        }
      }
    }
    std::vector<double> values = model_.blend_members(moved).values;
    std::ranges::transform(values, usual_, values.begin(), std::minus());
    return values;
  }

  // The sources, likeliest to matter first. All are nudged at once, with random signs, and the
  // changes follow the signs of those that matter.
  std::vector<Index> screen(const std::vector<Source>& sources) const {
    Matrix sums(std::ssize(sources), x_.columns());
    Random random(0);
    std::vector<double> nudges(sources.size());
    for (Index round = 0; round < kScreeningRounds; ++round) {
      for (double& nudge : nudges) nudge = random.coin() ? 0.25 : -0.25;
      const std::vector<double> changed = changes(sources, nudges);
      for (Index k = 0; k < sums.rows(); ++k) {
        for (Index s = 0; s < sums.columns(); ++s) sums(k, s) += nudges[k] * changed[s];
      }
    }
    std::vector<double> keys;
    for (Index k = 0; k < sums.rows(); ++k) keys.push_back(-root_mean_square(sums.row(k)));
    return ascending_order(keys);
  }

 private:
  const SoftSensor& model_;
  const Matrix& x_;
  Matrix donors_;
  std::vector<double> usual_;
};

// Where a source's curve is drawn: a reading, a word's place, an hour, a weekday from Monday or a
// day of the year.
std::vector<double> grid_of(const FeatureMap& map, const Feature& feature,
                            std::span<const double> values) {
  std::vector<double> grid;
  if (feature.kind == kReading || feature.kind == kTarget) {
    for (Index k = 0; k < kCurvePoints; ++k) grid.push_back(0.02 + 0.96 * k / (kCurvePoints - 1));
    grid = quantiles(values, grid);
    grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
    return grid;
  }
  const Index count = feature.kind == kWord      ? std::ssize(map.words[feature.input])
                      : feature.kind == kWeekday ? 7
                                                 : 24;
  for (Index k = 0; k < count; ++k) grid.push_back(feature.kind == kSeason ? 15.0 * k + 10.0 : k);
  return grid;
}

std::string label_at(const FeatureMap& map, const Feature& feature, double place) {
  if (feature.kind == kWord) return map.words[feature.input][std::lround(place)];
  return feature.kind == kWeekday ? kWeekdays[std::lround(place)] : "";
}

}  // namespace

double value_at(const Feature& feature, double place) {
  constexpr double kFirstMonday = 4.0;  // of 1970
  if (feature.kind == kWord) return static_cast<double>(place == feature.part);
  if (feature.kind == kHour) return feature.at_time(place / 24.0 * kSecondsInDay);
  if (feature.kind == kWeekday) return feature.at_time((place + kFirstMonday) * kSecondsInDay);
  return feature.kind == kSeason ? feature.at_time(place * kSecondsInDay) : place;
}

std::vector<Importance> importance_of_sources(const SoftSensor& model, const Matrix& x) {
  const std::vector<Source> sources = sources_of(model.map);
  const Index count = std::ssize(sources);
  const Shuffler shuffler(model, x);
  const bool screens = count > kMostShuffled + kScreeningRounds;
  std::vector<Index> singled = screens ? shuffler.screen(sources) : indices(count);
  std::vector<double> moves(count);
  if (screens) {
    // The others share equally in what they do together.
    singled.resize(kMostShuffled);
    std::vector<double> shares(count, 1.0);
    for (const Index k : singled) shares[k] = 0.0;
    std::ranges::fill(moves, root_mean_square(shuffler.changes(sources, shares)) /
                                 std::sqrt(count - kMostShuffled));
  }
  for (const Index k : singled) {
    moves[k] = root_mean_square(shuffler.changes({sources[k]}, std::array{1.0}));
  }
  const double total = std::accumulate(moves.begin(), moves.end(), 0.0);
  std::vector<Importance> all;
  for (Index k = 0; k < count; ++k) {
    all.push_back({sources[k].name, total > 0.0 ? moves[k] / total : 0.0});
  }
  std::ranges::stable_sort(all, std::greater(), &Importance::share);
  return all;
}

std::vector<double> importance_of_features(const FeatureMap& map,
                                           const std::vector<Importance>& sources) {
  std::vector<double> shares(map.size());
  for (const Source& source : sources_of(map)) {
    const double share = std::ranges::find(sources, source.name, &Importance::input)->share;
    for (const Index j : source.features) shares[j] = share / std::ssize(source.features);
  }
  return shares;
}

std::vector<EffectPoint> main_effects(const SoftSensor& model, const Matrix& x,
                                      const std::vector<Importance>& sources) {
  const FeatureMap& map = model.map;
  const std::vector<Source> all = sources_of(map);
  const Matrix usual = x.pick_columns(evenly_spaced(x.columns(), kCurveCases));
  std::vector<EffectPoint> points;
  for (const Importance& main :
       std::span(sources).first(std::min(kMostCurves, std::ssize(sources)))) {
    if (main.share < 0.01) break;
    const Source& source = *std::ranges::find(all, main.input, &Source::name);
    const Feature& first = map.features[source.features[0]];
    Matrix varied = usual;
    for (const double place : grid_of(map, first, x.row(source.features[0]))) {
      for (const Index j : source.features) {
        std::ranges::fill(varied.row(j), value_at(map.features[j], place));
      }
      points.push_back(
          {source.name, place, label_at(map, first, place), mean(model.predict(varied).values)});
    }
  }
  return points;
}

}  // namespace skerry
