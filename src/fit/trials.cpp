#include "fit/trials.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/statistics.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

constexpr Index kCasesForImportance = 256;

// A candidate or a baseline, as trained on all the rows.
struct Entrant {
  std::string name;
  bool is_baseline;
  std::vector<Term> terms;
};

class Judge {
 public:
  Judge(const Contest& contest, std::vector<Trial> trials)
      : contest_(contest), data_(contest.data), trials_(std::move(trials)) {
    std::vector<Index> held_out;
    for (Index k = 0; k < std::ssize(contest.folds); ++k) {
      const std::vector<Index>& cases = contest.folds[k].held_out;
      held_out.insert(held_out.end(), cases.begin(), cases.end());
      fold_of_.resize(held_out.size(), k);
    }
    const std::vector<Index> order =
        ascending_order(std::vector<double>(held_out.begin(), held_out.end()));
    fold_of_ = pick(fold_of_, order);
    validation_ = data_.train.pick(pick(held_out, order));

    for (Index c = 0; c < std::ssize(contest.field.candidates); ++c) {
      std::vector<double> by_fold;
      for (Index k = 0; k + 1 < contest.turns(); ++k) {
        std::ranges::copy(trial(c, k).predicted[kValidationRows], std::back_inserter(by_fold));
      }
      opinions_[kValidationRows].push_back(pick(by_fold, order));
      Trial& last = trial(c, contest.turns() - 1);
      for (const RowSet set : {kTrainRows, kTestRows}) {
        opinions_[set].push_back(std::move(last.predicted[set]));
      }
      const std::string& name = contest.field.candidates[c].name;
      entrants_.push_back({name, name == "untuned", std::move(last.terms)});
    }
    eligible_ = indices(contest.field.eligible);
    if (data_.lags > 0) enter_previous_value();
  }

  Fit verdict() {
    const std::vector<double> weights = weights_from([](Index) { return true; });
    std::array<Blend, 3> blends{blend(opinions_[kTrainRows], weights), blend_unseen(),
                                blend(opinions_[kTestRows], weights)};
    Fit fit{model(weights), {}};
    fit.model.margin = Margin::covering(with_further_drift(blends[kValidationRows]), validation_.y);

    FitReport& report = fit.report;
    for (const RowSet set : kSets) {
      report.sets[set] = rows_of(samples(set), fit.model.with_margins(std::move(blends[set])));
    }
    report.contenders = contenders(report, weights);
    report.importance = importance(fit.model);
    record_tuning(report);
    return fit;
  }

 private:
  static constexpr std::array kSets{kTrainRows, kValidationRows, kTestRows};

  Trial& trial(Index candidate, Index turn) { return trials_[candidate * contest_.turns() + turn]; }

  const Samples& samples(RowSet set) const {
    return set == kTrainRows ? data_.train : set == kTestRows ? data_.test : validation_;
  }

  // It needs no trial, having nothing to learn.
  void enter_previous_value() {
    if (contest_.field.may_repeat) eligible_.push_back(std::ssize(entrants_));
    entrants_.push_back(
        {"previous value", true, {repeat_of(data_.train.x, std::ssize(data_.inputs))}});
    for (const RowSet set : kSets) {
      opinions_[set].push_back(predict(entrants_.back().terms, samples(set).x));
    }
  }

  // From the validation cases s for which usable(s) holds.
  template <class Usable>
  std::vector<double> weights_from(Usable usable) const {
    std::vector<Index> cases = indices(validation_.size());
    std::erase_if(cases, std::not_fn(usable));
    const std::vector<double> shares =
        weigh(pick(opinions_[kValidationRows], eligible_), validation_.y, cases,
              contest_.field.mixing, contest_.split != Split::kShuffled);
    std::vector<double> weights(entrants_.size());
    for (std::size_t i = 0; i < shares.size(); ++i) weights[eligible_[i]] = shares[i];
    return weights;
  }

  // The weights are tuned too, so each fold is blended with weights that never saw it. A single
  // fold is taken in five parts.
  Blend blend_unseen() const {
    const Index count = validation_.size();
    const bool single = contest_.folds.size() == 1;
    const auto part_of = [&](Index s) { return single ? 5 * s / count : fold_of_[s]; };
    Blend result{std::vector(count, 0.0), std::vector(count, 0.0)};
    for (Index part = 0; part < (single ? 5 : std::ssize(contest_.folds)); ++part) {
      const Blend blended =
          blend(opinions_[kValidationRows], weights_from([&](Index s) {
                  return contest_.split == Split::kForward ? part_of(s) < part : part_of(s) != part;
                }));
      for (Index s = 0; s < count; ++s) {
        if (part_of(s) != part) continue;
        result.values[s] = blended.values[s];
        result.spreads[s] = blended.spreads[s];
      }
    }
    return result;
  }

  // A fold is predicted straight after its training rows, but the model will serve for longer, and
  // is centred on a longer past. Drift, be it steady or a random walk, then errs about twice as
  // far. So each fold's mean error counts twice, as far as it exceeds chance.
  Blend with_further_drift(Blend held_out) const {
    if (contest_.split != Split::kForward || data_.lags > 0) return held_out;
    Index first = 0;
    for (const Fold& fold : contest_.folds) {
      const auto values = std::span(held_out.values).subspan(first, fold.held_out.size());
      std::vector<double> errors(values.size());
      std::transform(values.begin(), values.end(), &validation_.y[first], errors.begin(),
                     std::minus());
      const double bias = mean(errors);
      const double chance = deviation(errors) / std::sqrt(errors.size());
      const double drift = std::abs(bias) > chance ? bias - chance * chance / bias : 0.0;
      for (double& value : values) value += drift;
      first += std::ssize(values);
    }
    return held_out;
  }

  Model model(const std::vector<double>& weights) {
    Model model;
    model.target = data_.target;
    model.inputs = data_.inputs;
    model.table_order = data_.table_order;
    model.lags = data_.lags;
    model.history = data_.history;
    model.survey(data_.train.x);
    for (Index c = 0; c < std::ssize(weights); ++c) {
      if (weights[c] == 0.0) continue;
      model.members.push_back({entrants_[c].name, weights[c], std::move(entrants_[c].terms)});
    }
    return model;
  }

  static PredictedRows rows_of(const Samples& samples, const Predictions& predictions) {
    PredictedRows rows{samples.numbers, samples.y, predictions.values, {}, {}};
    for (Index s = 0; s < samples.size(); ++s) {
      rows.lower.push_back(predictions.values[s] - predictions.margins[s]);
      rows.upper.push_back(predictions.values[s] + predictions.margins[s]);
    }
    return rows;
  }

  std::vector<double> means(RowSet set) const {
    if (set != kValidationRows) return std::vector(samples(set).size(), mean(data_.train.y));
    std::vector<double> by_fold;
    for (const Fold& fold : contest_.folds) {
      by_fold.push_back(mean(pick(data_.train.y, fold.learnt)));
    }
    return pick(by_fold, fold_of_);
  }

  std::vector<Contender> contenders(const FitReport& report, const std::vector<double>& weights) {
    std::vector<Contender> all;
    const auto add = [&](const std::string& name, const char* role, double weight, auto predicted) {
      all.push_back({name, role, weight, {}});
      for (const RowSet set : kSets) {
        if (samples(set).size() > 0) {
          all.back().errors[set] = Errors::of(samples(set).y, predicted(set));
        }
      }
    };
    add("model", "model", 1.0, [&](RowSet set) { return report.sets[set].predicted; });
    for (Index c = 0; c < std::ssize(entrants_); ++c) {
      add(entrants_[c].name, entrants_[c].is_baseline ? "baseline" : "candidate", weights[c],
          [&](RowSet set) { return opinions_[set][c]; });
    }
    add("mean", "baseline", 0.0, [&](RowSet set) { return means(set); });
    return all;
  }

  std::vector<Importance> importance(const Model& model) const {
    const std::vector<double> moves =
        sensitivities(model, data_.train.thinned(kCasesForImportance).x);
    const double total = std::accumulate(moves.begin(), moves.end(), 0.0);
    std::vector<Importance> all;
    for (Index column = data_.lags > 0 ? 0 : 1; column < std::ssize(moves); ++column) {
      all.push_back({column == 0 ? data_.target : data_.inputs[column - 1],
                     total > 0.0 ? moves[column] / total : 0.0});
    }
    std::ranges::stable_sort(all, std::greater(), &Importance::share);
    return all;
  }

  void record_tuning(FitReport& report) {
    for (Index c = 0; c < std::ssize(contest_.field.candidates); ++c) {
      for (Index turn = 0; turn < contest_.turns(); ++turn) {
        report.evaluations += trial(c, turn).evaluations;
        for (const ImprovementRow& row : trial(c, turn).improvements) {
          report.tuning.push_back({contest_.field.candidates[c].name, (turn + 1) % contest_.turns(),
                                   row.evaluations, row.best});
        }
      }
    }
  }

  const Contest& contest_;
  const Dataset& data_;
  std::vector<Trial> trials_;
  Samples validation_;          // the cases that some fold held out
  std::vector<Index> fold_of_;  // each of those
  std::vector<Entrant> entrants_;
  std::vector<Index> eligible_;  // those that may enter the model
  std::array<Opinions, 3> opinions_;
};

}  // namespace

void Trial::fields(Archive& archive) {
  archive("train", predicted[kTrainRows]);
  archive("validation", predicted[kValidationRows]);
  archive("test", predicted[kTestRows]);
  archive("terms", terms);
  archive("improvements", improvements);
  archive("evaluations", evaluations);
}

Fit judge(const Contest& contest, std::vector<Trial> trials) {
  return Judge(contest, std::move(trials)).verdict();
}

}  // namespace skerry
