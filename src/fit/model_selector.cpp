#include "fit/cross_validation.hpp"

#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"
#include "fit/adapting.hpp"
#include "fit/calibration.hpp"
#include "models/effects.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

constexpr Index kCasesForImportance = 256;

bool rarely_repeats(std::span<const double> y) {
  Index repeats = 0;
  for (std::size_t s = 1; s < y.size(); ++s) repeats += static_cast<Index>(y[s] == y[s - 1]);
  return 50 * repeats < std::ssize(y);
}

// A candidate or a baseline, as trained on all the rows.
struct Trained {
  std::string name;
  bool is_baseline;
  std::vector<Term> terms;
};

class ModelSelector {
 public:
  ModelSelector(const CrossValidation& cv, std::vector<FoldResult> results)
      : cv_(cv), data_(cv.data), results_(std::move(results)) {
    std::vector<Index> held_out;
    for (Index k = 0; k < std::ssize(cv.folds); ++k) {
      const std::vector<Index>& cases = cv.folds[k].held_out;
      held_out.insert(held_out.end(), cases.begin(), cases.end());
      fold_of_.resize(held_out.size(), k);
    }
    const std::vector<Index> order =
        ascending_order(std::vector<double>(held_out.begin(), held_out.end()));
    fold_of_ = pick(fold_of_, order);
    held_out_ = pick(held_out, order);
    validation_ = data_.train.pick(held_out_);

    for (Index c = 0; c < std::ssize(cv.offered.candidates); ++c) {
      std::vector<double> by_fold;
      for (Index k = 0; k + 1 < cv.fits_each(); ++k) {
        std::ranges::copy(result(c, k).predicted[kValidationRows], std::back_inserter(by_fold));
      }
      by_candidate_[kValidationRows].push_back(pick(by_fold, order));
      FoldResult& last = result(c, cv.fits_each() - 1);
      for (const RowSet set : {kTrainRows, kTestRows}) {
        by_candidate_[set].push_back(std::move(last.predicted[set]));
      }
      const std::string& name = cv.offered.candidates[c].name;
      trained_.push_back({name, name == "untuned", std::move(last.terms)});
    }
    eligible_ = indices(cv.offered.eligible);
    if (data_.map.lags > 0) enter_previous_value();
  }

  Fit select() {
    const std::vector<double> weights = weights_from([](Index) { return true; });
    Fit fit{model(weights), {}};
    SoftSensor& model = fit.model;
    FitReport& report = fit.report;
    const Matrix some = data_.train.thinned(kCasesForImportance).x;
    report.importance = importance_of_sources(model, some);
    const std::vector<double> shares = importance_of_features(model.map, report.importance);

    const std::array<Predictions, 3> predicted = predict_with_margins(weights, shares, model);
    for (const RowSet set : kSets) report.sets[set] = rows_of(set, predicted[set]);
    report.effects = main_effects(model, some, report.importance);
    report.compared = compared(report, weights);
    record_tuning(report);

    model.prepare_to_adapt(some, shares);
    model.adaptation.skips_repeats = data_.held || rarely_repeats(data_.train.y);
    if (cv_.split == Split::kForward) adapt(predicted, fit);
    return fit;
  }

 private:
  static constexpr std::array kSets{kTrainRows, kValidationRows, kTestRows};

  FoldResult& result(Index candidate, Index k) { return results_[candidate * cv_.fits_each() + k]; }

  const Samples& samples(RowSet set) const {
    return set == kTrainRows ? data_.train : set == kTestRows ? data_.test : validation_;
  }

  // It needs no fit, having nothing to learn.
  void enter_previous_value() {
    if (cv_.offered.may_repeat) eligible_.push_back(std::ssize(trained_));
    trained_.push_back(
        {"previous value", true, {repeat_of(data_.train.x, data_.map.previous_value())}});
    for (const RowSet set : kSets) {
      by_candidate_[set].push_back(predict(trained_.back().terms, samples(set).x));
    }
  }

  // From the validation cases s for which usable(s) holds.
  template <class Usable>
  std::vector<double> weights_from(Usable usable) const {
    std::vector<Index> cases = indices(validation_.size());
    std::erase_if(cases, std::not_fn(usable));
    const std::vector<double> shares =
        weigh(pick(by_candidate_[kValidationRows], eligible_), validation_.y, cases,
              cv_.offered.mixing, cv_.split != Split::kShuffled);
    std::vector<double> weights(trained_.size());
    for (std::size_t i = 0; i < shares.size(); ++i) weights[eligible_[i]] = shares[i];
    return weights;
  }

  // The weights are tuned too, so each fold is blended with weights that never saw it. A single
  // fold is taken in five parts.
  Blend blend_unseen() const {
    const Index count = validation_.size();
    const bool single = cv_.folds.size() == 1;
    const auto part_of = [&](Index s) { return single ? 5 * s / count : fold_of_[s]; };
    Blend result{std::vector(count, 0.0), std::vector(count, 0.0)};
    for (Index part = 0; part < (single ? 5 : std::ssize(cv_.folds)); ++part) {
      const Blend blended =
          blend(by_candidate_[kValidationRows], weights_from([&](Index s) {
                  return cv_.split == Split::kForward ? part_of(s) < part : part_of(s) != part;
                }));
      for (Index s = 0; s < count; ++s) {
        if (part_of(s) != part) continue;
        result.values[s] = blended.values[s];
        result.spreads[s] = blended.spreads[s];
      }
    }
    return result;
  }

  SoftSensor model(const std::vector<double>& weights) {
    SoftSensor model;
    model.map = data_.map;
    model.imputer = data_.imputer;
    model.survey(data_.train.x);
    if (std::ranges::min(data_.train.y) >= 0.0) model.floor = 0.0;
    for (Index c = 0; c < std::ssize(weights); ++c) {
      if (weights[c] == 0.0) continue;
      model.members.push_back({trained_[c].name, weights[c], std::move(trained_[c].terms)});
    }
    return model;
  }

  // For each case; 0 if it has no gaps.
  static std::vector<double> gap_variances(const SoftSensor& model, const CaseDetails& details) {
    return details.by_case(model.gap_variances(details.with_gaps));
  }

  // Gives the model its shift and margin first.
  std::array<Predictions, 3> predict_with_margins(const std::vector<double>& weights,
                                                  const std::vector<double>& shares,
                                                  SoftSensor& model) const {
    std::array<Blend, 3> blends{blend(by_candidate_[kTrainRows], weights), blend_unseen(),
                                blend(by_candidate_[kTestRows], weights)};
    const HeldOut held_out{validation_, fold_of_, blends[kValidationRows]};
    model.shift = shift_for_drift(cv_, held_out);
    for (const RowSet set : {kTrainRows, kTestRows}) {
      for (double& value : blends[set].values) value += model.shift;
    }
    std::array<std::vector<double>, 3> variances;
    variances[kTrainRows] = gap_variances(model, data_.train_details);
    variances[kValidationRows] = pick(variances[kTrainRows], held_out_);
    variances[kTestRows] = gap_variances(model, data_.test_details);
    for (double& value : blends[kValidationRows].values) value = std::max(value, model.floor);
    model.margin = calibrate_margin(cv_, held_out, variances[kValidationRows], shares);

    std::array<Predictions, 3> predicted;
    for (const RowSet set : kSets) {
      predicted[set] = model.with_margins(samples(set).x, std::move(blends[set]));
      predicted[set].widen(indices(samples(set).size()), variances[set]);
    }
    return predicted;
  }

  void adapt(const std::array<Predictions, 3>& frozen, Fit& fit) const {
    const FrozenRun validation{validation_, pick(data_.train_details.places, held_out_),
                               frozen[kValidationRows], fold_of_};
    fit.report.adapted[kValidationRows] =
        rows_of(kValidationRows, learn_to_adapt(fit.model, validation));
    const FrozenRun test{data_.test, data_.test_details.places, frozen[kTestRows]};
    fit.report.adapted[kTestRows] = rows_of(kTestRows, adapt_along(fit.model, test));
  }

  // The predictions are those of the set's last cases.
  PredictedRows rows_of(RowSet set, const Predictions& predictions) const {
    const Samples& all = samples(set);
    const CaseDetails& details = set == kTestRows ? data_.test_details : data_.train_details;
    const Index first = all.size() - std::ssize(predictions.values);
    PredictedRows rows;
    rows.predicted = predictions.values;
    for (Index s = first; s < all.size(); ++s) {
      rows.rows.push_back(all.numbers[s]);
      rows.measured.push_back(all.y[s]);
      rows.lower.push_back(predictions.lower(s - first));
      rows.upper.push_back(predictions.upper(s - first));
      if (!data_.map.time) continue;
      rows.times.push_back(details.times[set == kValidationRows ? held_out_[s] : s]);
    }
    return rows;
  }

  std::vector<double> means(RowSet set) const {
    if (set != kValidationRows) return std::vector(samples(set).size(), mean(data_.train.y));
    std::vector<double> by_fold;
    for (const Fold& fold : cv_.folds) {
      by_fold.push_back(mean(pick(data_.train.y, fold.learnt)));
    }
    return pick(by_fold, fold_of_);
  }

  std::vector<ModelErrors> compared(const FitReport& report, const std::vector<double>& weights) {
    std::vector<ModelErrors> all;
    const auto add = [&](const std::string& name, const char* role, double weight, auto predicted) {
      all.push_back({name, role, weight, {}});
      for (const RowSet set : kSets) {
        if (samples(set).size() > 0) {
          all.back().errors[set] = Errors::of(samples(set).y, predicted(set));
        }
      }
    };
    add("model", "model", 1.0, [&](RowSet set) { return report.sets[set].predicted; });
    for (Index c = 0; c < std::ssize(trained_); ++c) {
      add(trained_[c].name, trained_[c].is_baseline ? "baseline" : "candidate", weights[c],
          [&](RowSet set) { return by_candidate_[set][c]; });
    }
    add("mean", "baseline", 0.0, [&](RowSet set) { return means(set); });
    return all;
  }

  void record_tuning(FitReport& report) {
    for (Index c = 0; c < std::ssize(cv_.offered.candidates); ++c) {
      for (Index k = 0; k < cv_.fits_each(); ++k) {
        report.evaluations += result(c, k).evaluations;
        for (const ImprovementRow& row : result(c, k).improvements) {
          report.tuning.push_back({cv_.offered.candidates[c].name, (k + 1) % cv_.fits_each(),
                                   row.evaluations, row.best});
        }
      }
    }
  }

  const CrossValidation& cv_;
  const Dataset& data_;
  std::vector<FoldResult> results_;
  std::vector<Index> held_out_;  // the training cases that some fold held out
  Samples validation_;
  std::vector<Index> fold_of_;  // each of those
  std::vector<Trained> trained_;
  std::vector<Index> eligible_;  // those that may enter the model
  std::array<CandidatePredictions, 3> by_candidate_;
};

}  // namespace

void FoldResult::fields(Archive& archive) {
  archive("train", predicted[kTrainRows]);
  archive("validation", predicted[kValidationRows]);
  archive("test", predicted[kTestRows]);
  archive("terms", terms);
  archive("improvements", improvements);
  archive("evaluations", evaluations);
}

Fit select_model(const CrossValidation& cv, std::vector<FoldResult> results) {
  return ModelSelector(cv, std::move(results)).select();
}

}  // namespace skerry
