#include "trials.hpp"

#include <algorithm>
#include <numeric>

#include "skerry/core/archive.hpp"
#include "skerry/data/statistics.hpp"

namespace skerry {
namespace {

constexpr Index kCasesForImportance = 256;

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
      for (const RowSet set : {kTrainRows, kTestRows}) {
        opinions_[set].push_back(std::move(trial(c, contest.turns() - 1).predicted[set]));
      }
    }
  }

  Fit verdict() {
    const std::vector<double> weights = weights_from([](Index) { return true; });
    std::array<Blend, 3> blends{blend(opinions_[kTrainRows], weights), blend_unseen(),
                                blend(opinions_[kTestRows], weights)};
    Fit fit{model(weights), {}};
    fit.model.margin = Margin::covering(blends[kValidationRows], validation_.y);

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

  // From the validation cases s for which usable(s) holds.
  template <class Usable>
  std::vector<double> weights_from(Usable usable) const {
    std::vector<Index> cases = evenly_spaced(validation_.size(), validation_.size());
    std::erase_if(cases, std::not_fn(usable));
    const Opinions& all = opinions_[kValidationRows];
    const Field& field = contest_.field;
    return weigh({all.begin(), all.begin() + field.eligible}, validation_.y, cases, field.mixing,
                 contest_.split != Split::kShuffled);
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

  Model model(const std::vector<double>& weights) {
    Model model;
    model.target = data_.target;
    model.inputs = data_.inputs;
    model.lags = data_.lags;
    model.history = data_.history;
    model.survey(data_.train.x);
    for (Index c = 0; c < std::ssize(weights); ++c) {
      if (weights[c] == 0.0) continue;
      model.members.push_back({contest_.field.candidates[c].name, weights[c],
                               std::move(trial(c, contest_.turns() - 1).terms)});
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
    for (const Fold& fold : contest_.folds)
      by_fold.push_back(mean(pick(data_.train.y, fold.learnt)));
    return pick(by_fold, fold_of_);
  }

  std::vector<Contender> contenders(const FitReport& report, const std::vector<double>& weights) {
    std::vector<Contender> all;
    const auto add = [&](const std::string& name, const char* role, double weight, auto predicted) {
      all.push_back({name, role, weight, {}});
      for (const RowSet set : kSets) {
        if (samples(set).size() > 0)
          all.back().errors[set] = Errors::of(samples(set).y, predicted(set));
      }
    };
    add("model", "model", 1.0, [&](RowSet set) { return report.sets[set].predicted; });
    for (Index c = 0; c < std::ssize(contest_.field.candidates); ++c) {
      const std::string& name = contest_.field.candidates[c].name;
      add(name, name == "untuned" ? "baseline" : "candidate",
          c < std::ssize(weights) ? weights[c] : 0.0,
          [&](RowSet set) { return opinions_[set][c]; });
    }
    add("mean", "baseline", 0.0, [&](RowSet set) { return means(set); });
    if (data_.lags > 0) {
      add("previous value", "baseline", 0.0,
          [&](RowSet set) { return samples(set).x.row(std::ssize(data_.inputs)); });
    }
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
