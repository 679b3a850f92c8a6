#include "fit/fit.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "data/statistics.hpp"
#include "fit/trials.hpp"
#include "models/descent.hpp"
#include "problems/tuning.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"
#include "store/model_file.hpp"
#include "study/search_options.hpp"

namespace skerry {
namespace {

// Descent stops early on purpose: the last fractions of the evidence only fit the noise.
constexpr Index kDescentEvaluations = 40;
constexpr double kDescentTolerance = 0.3;

// Commas separate names, unless the whole text is a column's name.
std::vector<std::string> column_names(const Settings& settings, const std::string& option,
                                      const TableHeader& header) {
  std::vector<std::string> names;
  for (const std::string& given : settings.texts(option)) {
    std::ranges::copy(header.find(given) ? std::vector{given} : split(given, ','),
                      std::back_inserter(names));
  }
  return names;
}

Dataset read_dataset(const Settings& settings) {
  if (!settings.has("train")) refuse("the study file names no table; add train = \"FILE.csv\"");
  if (settings.has("inputs") && settings.has("ignore")) {
    refuse("give --inputs or --ignore, not both");
  }
  const TableOptions options = read_table_options(settings);
  Table train = read_table(*settings.text("train"), options);
  if (!settings.has("target")) {
    refuse("--target is missing; it names the column to predict, one of {}",
           join(pick(train.header.names, train.columns_of(ColumnKind::kNumeric)), ", "));
  }
  std::optional<Table> test;
  if (settings.has("test")) test = read_table(*settings.text("test"), options);
  const Question question{*settings.text("target"), column_names(settings, "inputs", train.header),
                          column_names(settings, "ignore", train.header),
                          settings.integer("lags").value_or(0), !settings.flag(kScreening)};
  return make_dataset(std::move(train), std::move(test), question);
}

// A stored fit goes on as it began, even one from before there was any screening.
void settle_screening(Settings& settings, const std::string& stored_study) {
  const bool screened =
      stored_study.empty() ? !settings.flag("as-is")
                           : Settings::from_toml(settings.options(), stored_study, "the stored fit")
                                 .flag(kScreening);
  settings.set(kScreening, {screened ? "true" : "false"}, "--as-is");
}

std::string checksum(const Dataset& data) {
  std::uint64_t sum = 0;
  for (const Samples* samples : {&data.train, &data.test}) {
    for (Index j = 0; j < samples->inputs(); ++j) sum = mix_numbers(sum, samples->x.row(j));
    sum = mix_numbers(sum, samples->y);
  }
  return fmt::format("{:016x}", sum);
}

// Rank 0 reads the tables for all.
Contest set_up(Session& session, Settings& settings) {
  Contest contest;
  if (session.is_root()) contest.data = read_dataset(settings);
  if (session.world().size() > 1) {
    load_bytes(session.world().broadcast(session.is_root() ? to_bytes(contest.data) : ""),
               contest.data);
  }
  const Samples& train = contest.data.train;
  settings.set(kTablesChecksum, {checksum(contest.data)}, "the tables");
  contest.split = settings.flag("ordered") || contest.data.lags > 0 ? Split::kForward
                  : neighbours_share_errors(train)                  ? split_for_serial(train)
                                                                    : Split::kShuffled;
  contest.folds = make_folds(train, contest.split, *settings.integer("seed"));
  contest.field = choose_candidates(settings, train, contest.split != Split::kShuffled);
  return contest;
}

// Tunes, trains and tries the candidates. Trial t is turn t % turns of candidate t / turns.
class Trainer {
 public:
  Trainer(std::shared_ptr<const Contest> contest, const Settings& settings)
      : contest_(std::move(contest)),
        limits_(read_limits(settings)),
        seed_(*settings.integer("seed")) {}

  // The runs of the trials that islands tune, which are the first.
  std::vector<RunPlan> plans(const World& world) const {
    std::vector<RunPlan> plans;
    for (Index t = 0; t < contest_->trials() && candidate(t).recipe; ++t) {
      auto problem = std::make_shared<Problem>(
          tuning_problem(candidate(t).name, [self = *this, t] { return self.learner(t, true); }));
      const Index genes = problem->space.dimension();
      Limits limits = limits_;
      if (limits.evaluations == kUnlimited && limits.generations == kUnlimited &&
          limits.seconds == kInfinity) {
        limits.evaluations = default_budget(candidate(t).design, genes);
      }
      // The final run has the user's own seed.
      const std::uint64_t seed = is_final(t) ? seed_ : mix(seed_, t % contest_->turns()) >> 1;
      plans.push_back({problem, lay_out(*candidate(t).recipe, genes), limits, seed});
      check_memory(plans.back().layout, genes, 1, world.ranks_on_node());
    }
    return plans;
  }

  Trial run(Index t, const std::vector<RunRecord>& searches) const {
    const std::unique_ptr<Learner> pupil = learner(t, false);
    Trial trial;
    std::vector<double> genes = pupil->genome().untuned;
    if (candidate(t).descends) genes = tune_by_descent(*pupil, genes, trial);
    if (candidate(t).recipe) {
      const RunRecord& search = searches[t];
      if (!search.x.empty()) genes = search.x;
      trial.improvements = search.improvements;
      trial.evaluations = search.evaluations;
    }
    if (!trial.improvements.empty() && trial.improvements.back().evaluations < trial.evaluations) {
      trial.improvements.push_back({trial.evaluations, trial.improvements.back().best, 0.0});
    }

    std::vector<Term> terms = pupil->train(genes);
    if (is_final(t) && candidate(t).pools_turns()) {
      for (Index turn = t + 1 - contest_->turns(); turn < t; ++turn) {
        if (!searches[turn].x.empty()) terms.push_back(pupil->train(searches[turn].x)[0]);
      }
      terms = {mean_of_layers(terms)};
    }
    const Dataset& data = contest_->data;
    if (is_final(t)) {
      trial.predicted[kTrainRows] = predict(terms, data.train.x);
      trial.predicted[kTestRows] = predict(terms, data.test.x);
      trial.terms = std::move(terms);
    } else {
      trial.predicted[kValidationRows] =
          predict(terms, data.train.x.pick_columns(fold(t).held_out));
    }
    return trial;
  }

 private:
  const Candidate& candidate(Index t) const {
    return contest_->field.candidates[t / contest_->turns()];
  }
  bool is_final(Index t) const { return (t + 1) % contest_->turns() == 0; }
  const Fold& fold(Index t) const { return contest_->folds[t % contest_->turns()]; }

  static Index default_budget(const Design& design, Index genes) {
    return design.family == Family::kLssvm ? std::min<Index>(60 * genes, 2000) : 20'000;
  }

  std::unique_ptr<Learner> learner(Index t, bool for_search) const {
    const Samples& train = contest_->data.train;
    const Design& design = candidate(t).design;
    Samples samples = is_final(t) ? train : train.pick(fold(t).learnt);
    // More cases than this would slow a search for some hundred weights without steering it better.
    // An LS-SVM thins its own, as its genes depend on the range of all.
    constexpr Index kSearchedCases = 20'000;
    if (for_search && design.family != Family::kLssvm) {
      samples = samples.thinned_within_range(kSearchedCases);
    }
    return make_learner(design, samples, seed_);
  }

  std::vector<double> tune_by_descent(Learner& pupil, const std::vector<double>& start,
                                      Trial& trial) const {
    const Descent descent =
        descend([&pupil](auto genes, auto gradient) { return pupil.slope(genes, gradient); }, start,
                limits_.evaluations == kUnlimited ? kDescentEvaluations : limits_.evaluations,
                kDescentTolerance);
    for (const double value : descent.values) {
      trial.improvements.push_back({++trial.evaluations, value, 0.0});
    }
    return descent.x;
  }

  std::shared_ptr<const Contest> contest_;
  Limits limits_;
  std::uint64_t seed_;
};

void describe(const Contest& contest, const Settings& settings, Fit& fit) {
  fit.model.kind = *settings.text("model");
  FitReport& report = fit.report;
  report.contenders[0].name = fit.model.kind;
  report.study = settings.to_toml();
  report.source = Path(*settings.text("train")).filename().string();
  report.split = name_of(contest.split);
  report.folds = std::ssize(contest.folds);
  report.dropped = contest.data.dropped;
  report.left_out = contest.data.left_out;
  report.notes = contest.data.notes;
}

}  // namespace

std::optional<Fit> run_fit(Session& session, Job& job, Settings settings) {
  const std::string output = settings.text("output").value_or("");
  if (job.finished_before()) job.expect_study(read_fit_report(output).study);
  settings.fill("model", "auto");
  settings.fill("seed", "1");
  settle_screening(settings, job.stored_study());
  const auto contest = std::make_shared<const Contest>(set_up(session, settings));
  const Trainer trainer(contest, settings);
  const std::vector<RunPlan> plans = trainer.plans(session.world());
  const Index runs = std::ssize(plans) + contest->trials();
  job.begin(settings, runs, runs);

  std::optional<Fit> fit;
  if (job.finished_before()) {
    if (session.is_root()) fit = Fit{read_model(output), read_fit_report(output)};
  } else {
    const std::vector<RunRecord> searches = job.run(plans);
    std::vector<Trial> trials;
    for (const Bytes& bytes :
         job.map(contest->trials(), [&](Index t) { return to_bytes(trainer.run(t, searches)); })) {
      trials.push_back(from_bytes<Trial>(bytes));
    }
    double seconds = 0.0;
    job.with_vault([&](Vault& vault) { seconds = vault.seconds(); });
    if (session.is_root()) {
      fit = judge(*contest, std::move(trials));
      fit->report.seconds = seconds;
      describe(*contest, settings, *fit);
    }
  }
  job.finish([&](const Path& path, bool may_replace) {
    if (fit) write_model(path, fit->model, fit->report, may_replace);
  });
  return fit;
}

}  // namespace skerry
