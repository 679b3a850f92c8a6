// The default algorithm: a model-based search and a portfolio of others, which share one history.
#include "algorithms/auto/auto.hpp"

#include "algorithms/auto/noisy_finish.hpp"
#include "algorithms/auto/portfolio.hpp"
#include "algorithms/auto/window.hpp"
#include "algorithms/model/model_search.hpp"
#include "algorithms/parts/cma.hpp"
#include "core/rules.hpp"
#include "skerry/algorithms/ask_and_tell.hpp"

namespace skerry {
namespace portfolio {
namespace {

constexpr Index kLeastCost = 20;
constexpr Index kLeastShown = 8;
constexpr double kTimeToFinish = 0.92;  // of a time limit, under noise

// With no budget, it is used until the most rounds are over.
bool uses_model(const Tuning& tuning, const Search& search, Index width) {
  const Problem& problem = search.evaluator.problem();
  const Index budget = search.schedule.budget;
  if (!ModelSearch::affordable(problem)) return false;
  if (budget == kUnlimited) return search.precious;
  if (search.precious || problem.kind != Problem::Kind::kFormula) {
    return budget / width <=
           (search.precious ? kModelledRoundsIfPrecious : kModelledRounds) * search.dimension();
  }
  return !underfitted(tuning, static_cast<double>(search.dimension())) &&
         budget <= kModelledRounds * search.dimension() / search.islands;
}

// Looking a point up takes longer than a formula does, and only a finite space has many repeats.
bool avoids_repeats(const Search& search) {
  const Problem& problem = search.evaluator.problem();
  bool finite = true;
  for (Index k = 0; k < search.dimension() && finite; ++k) {
    finite = problem.space.levels(k) < kInfinity;
  }
  return finite || (search.precious && problem.kind != Problem::Kind::kFormula);
}

class Auto final : public AskAndTell {
 public:
  explicit Auto(const Tuning& tuning) : tuning_(tuning) {}

  Traits traits(Index dimension) const override {
    // The tactics need some 400 points between them, and take more where points are small.
    const double point = sizeof(double) * static_cast<double>(padded(dimension));
    return {.population = 1,
            .least_population = 1,
            .interval = 3,
            .dealable = false,
            .points_per_member = 16.0,
            .other_bytes = 400.0 * point + std::min(4000.0 * point, 1e8)};
  }

  Index cost(Index n) const override { return n * ceil_div(kLeastCost, n); }

  void prepare(const Search& search) override {
    AskAndTell::prepare(search);
    const Index n = search.dimension();
    problem_ = &search.evaluator.problem();
    island_ = search.island;
    islands_ = search.islands;
    incumbent_ = {Point(n), {}, Covariance(n, n > Cma::kLargestFullDimension)};
    window_ = Window(*problem_);
    history_ = EvaluationHistory(*problem_);
    finish_.emplace(*problem_);
    arrange(arrangement_for(search));
    reserve_rows(search.population, kLeastShown);
  }

  void start(const Search& search) override {
    AskAndTell::start(search);
    show(search.population);
  }

  void step(const Search& search) override {
    AskAndTell::step(search);
    show(search.population);
  }

  void ask(const Search& given, Index first_id, Index most, Population& batch) override {
    keep_up_with(given);
    const Search search = within_window(given);
    batch.resize(0);
    if (model_ || handed_out_ < width_) most = std::min(most, width_);
    const Index searched = std::min(most, left_to_search(search));
    if (searched > 0) ask_tactics({search, first_id, searched, batch});
    if (batch.size() == searched && searched < most) ask_finish(search, first_id, most, batch);
    handed_out_ += batch.size();
    out_ += batch.size();
  }

  void tell(const Search& given, Index first_id, const Population& batch) override {
    const Search search = within_window(given);
    for (Index i = 0; i < batch.size() && (keeps_history() || problem_->noisy); ++i) {
      record(first_id + i, batch.x[i], batch.f[i], search.evaluator.constraints(i));
    }
    portfolio_->tell(search, first_id, batch);
    out_ -= batch.size();
    if (&batch != &batch_) show_latest(search, batch);
  }

  void expect(Index id, ConstRow x) override {
    if (keeps_history()) history_.add_pending(id, x);
    ++handed_out_;
    ++out_;
  }

  void tell_known(const Search& search, ConstRow x, Score f,
                  std::span<const double> constraints) override {
    record(-1, x, f, constraints);
    ++handed_out_;
    take_migrant(search, x, f);
  }

  void withdraw(const Search& search, Index id) override {
    history_.remove_pending(id);
    if (model_) model_->withdraw(id);
    finish_->withdraw(id);
    portfolio_->withdraw(within_window(search), id);
    --handed_out_;
    --out_;
  }

  void take_migrant(const Search& search, ConstRow x, Score f) override {
    // The model needs a point's constraint values, which migrants do not bring.
    const bool whole = problem_->constraints() == 0 && f < incumbent_.score;
    if (whole && keeps_history() && !history_.find(x)) record(-1, x, f, {});
    portfolio_->take_migrant(within_window(search), x, f);
  }

  bool exhausted() const override {
    return !problem_->noisy && keeps_history() && history_.complete();
  }
  NoisyBest estimate() const override { return finish_->estimate(); }

  void fields(Archive& archive) override {
    archive("lead", incumbent_);
    // Of 0.1.1's state only that is of use.
    lacks_history_ = archive.loading() && !archive.comes_next("arrangement");
    if (lacks_history_) return;
    Arrangement saved = arrangement_;
    archive("arrangement", saved);
    archive("handed_out", handed_out_);
    archive("window", window_);
    archive("history", history_);
    if (archive.loading()) arrange(saved);
    archive("portfolio", *portfolio_);
    if (model_) archive("model", *model_);
    archive("finish", *finish_);
  }

 private:
  // What follows from the settings.
  struct Arrangement {
    Index budget = 0;
    Index modelled = 0;
    Index avoids_repeats = 0;
  };

  Arrangement arrangement_for(const Search& search) const {
    const bool modelled = uses_model(tuning_, search, width_);
    return {search.schedule.budget, modelled ? 1 : 0,
            !problem_->noisy && (modelled || avoids_repeats(search)) ? 1 : 0};
  }

  // Begins the portfolio afresh from the incumbent. The model and the history carry on.
  void arrange(Arrangement arrangement) {
    arrangement_ = arrangement;
    const bool modelled = arrangement.modelled != 0;
    portfolio_.emplace(
        Setup{tuning_, *problem_, arrangement.budget, width_, island_, islands_, modelled},
        incumbent_, arrangement.avoids_repeats != 0 ? &history_ : nullptr);
    if (!modelled) model_.reset();
    if (modelled && !model_) model_.emplace(tuning_, *problem_, history_, width_);
  }

  void keep_up_with(const Search& search) {
    if (std::exchange(lacks_history_, false)) recover_history(search);
    if (search.schedule.budget != arrangement_.budget) {
      finish_->cancel();
      arrange(arrangement_for(search));
    }
    if (window_.update(incumbent_, search.evaluator.evaluations(), width_)) {
      arrange(arrangement_);
      if (model_) model_->reset();
    }
    const bool full = keeps_history() && history_.full();
    if (full) history_.clear();
    const Index rounds = search.evaluator.evaluations() / width_;
    if (model_ && (full || rounds > kModelledRoundsIfPrecious * search.dimension())) {
      arrangement_.modelled = 0;
      arrange(arrangement_);
    }
  }

  void recover_history(const Search& search) {
    const Evaluator& evaluator = search.evaluator;
    Point x(search.dimension());
    for (const PastEvaluation& past : evaluator.past()) {
      if (past.number >= evaluator.evaluations()) break;
      problem_->space.encode(*Point(past.x), *x);
      record(-1, *x, score_outputs(*problem_, past.outputs.data()),
             std::span(past.outputs).subspan(1, problem_->constraints()));
    }
    if (history_.size() == 0 && !evaluator.best_score().failed()) {
      record(-1, evaluator.best_point(), evaluator.best_score(), evaluator.best_constraints());
    }
    handed_out_ = evaluator.evaluations();
  }

  bool keeps_history() const { return model_ || arrangement_.avoids_repeats != 0; }

  Search within_window(const Search& search) const {
    return {search.population, window_.box(), search.random,  search.evaluator, search.schedule,
            search.news,       search.island, search.islands, search.precious};
  }

  // Every evaluation comes through here, whoever asked for it.
  void record(Index id, ConstRow x, Score f, std::span<const double> constraints) {
    if (problem_->noisy) finish_->tell(id, x, f, constraints);
    if (!keeps_history()) return;
    history_.remove_pending(id);
    const Index evaluation = history_.add(x, f, constraints);
    if (model_) model_->tell(window_.box(), id, evaluation);
  }

  void ask_tactics(const Portfolio::Request& request) {
    const auto& [search, first_id, most, batch] = request;
    if (model_) {
      portfolio_->share(request, 1.0 - model_share(search));
      const Index first = batch.size();
      model_->ask(search, first_id, most - first, batch);
      for (Index i = first; i < batch.size(); ++i) history_.add_pending(first_id + i, batch.x[i]);
      add_untried(request, most);
    } else if (handed_out_ < width_) {
      add_untried(request, std::min(most, width_ - handed_out_));  // the opening sample
    } else {
      portfolio_->fill(request);
      if (arrangement_.avoids_repeats != 0 && (batch.size() == 0 || batch.size() % width_ != 0)) {
        add_untried(request, std::min(most, width_ * (batch.size() / width_ + 1)));
      }
    }
  }

  // The model gains little from more than it needs, and the rest is better spent on other tactics.
  double model_share(const Search& search) const {
    const Index planned =
        arrangement_.budget < kUnlimited ? arrangement_.budget : 2 * search.evaluator.evaluations();
    const double budget = static_cast<double>(planned) / static_cast<double>(search.dimension());
    const double all =
        underfitted(tuning_, search.dimension()) ? tuning_.share_if_underfitted : 1.0;
    if (budget < tuning_.rounds_alone * static_cast<double>(width_)) return all;
    const auto share = [&](double need, double most) {
      return std::clamp(std::pow(need / budget, tuning_.need_exponent), tuning_.least_model_share,
                        most);
    };
    return model_->leading() ? share(tuning_.need_leading, all)
                             : share(tuning_.need_trailing, tuning_.most_trailing_share);
  }

  // Fills the batch to this size, at first with uniform points, and later with points near the
  // incumbent, for when the tactics have none left that are new.
  void add_untried(const Portfolio::Request& request, Index size) {
    const auto& [search, first_id, most, batch] = request;
    for (Index i = batch.size(); i < size; ++i) {
      batch.resize(i + 1);
      const Row x = batch.x[i];
      search.box.sample(search.random, x);
      if (problem_->rules) problem_->rules->spread(x);
      if (arrangement_.avoids_repeats == 0) continue;
      if (handed_out_ >= width_ && !incumbent_.score.failed()) x.copy(*incumbent_.x);
      if (!history_.move_to_untried(search.box, search.random, x)) return batch.resize(i);
      history_.add_pending(first_id + i, x);
    }
  }

  // The points that may still be asked for before a noisy problem's finish begins.
  Index left_to_search(const Search& search) const {
    if (!problem_->noisy || incumbent_.score.failed()) return kUnlimited;
    const Index budget = search.schedule.budget;
    const double spent =
        static_cast<double>(search.evaluator.evaluations()) / static_cast<double>(budget);
    if (finish_->begun() || search.schedule.progress > std::max(spent, kTimeToFinish)) return 0;
    return std::max<Index>(0, budget - NoisyFinish::reserve(budget) - charged(search));
  }

  Index charged(const Search& search) const { return search.evaluator.evaluations() + out_; }

  void ask_finish(const Search& search, Index first_id, Index most, Population& batch) {
    if (!finish_->begun()) {
      Points finalists(search.dimension(), 0);
      if (model_ && model_->centre() >= 0) {
        finalists.push_back(history_.point(model_->centre()).coordinates());
      }
      finish_->nominate(finalists);
      portfolio_->nominate(search.box, finalists);
      finalists.push_back((*incumbent_.x).coordinates());
      const Index reserve =
          NoisyFinish::reserve(std::min(search.schedule.budget, charged(search) + batch.size()));
      finish_->begin(std::move(finalists), reserve, width_);
    }
    for (Index i = batch.size(); i < most; ++i) {
      batch.resize(i + 1);
      finish_->ask(first_id + i, batch.x[i]);
    }
  }

  // What the trace and the other islands see: the incumbent, and some of the latest points.
  void show(Population& members) const {
    members.resize(std::min(std::max(width_, kLeastShown), 1 + batch_.size()));
    members.set(0, *incumbent_.x, incumbent_.score);
    for (Index i = 1; i < members.size(); ++i) members.set(i, batch_.x[i - 1], batch_.f[i - 1]);
  }

  // The same, for answers that come outside a step.
  void show_latest(const Search& search, const Population& batch) const {
    Population& members = search.population;
    members.resize(std::max(width_, kLeastShown));
    members.set(0, *incumbent_.x, incumbent_.score);
    members.set(1 + search.evaluator.evaluations() % (members.size() - 1), batch.x[0], batch.f[0]);
  }

  const Tuning& tuning_;
  const Problem* problem_ = nullptr;
  Index island_ = 0;
  Index islands_ = 1;
  Arrangement arrangement_;

  Incumbent incumbent_;
  Index handed_out_ = 0;  // known points too
  Index out_ = 0;         // none between steps
  bool lacks_history_ = false;
  Window window_;
  EvaluationHistory history_;
  std::optional<Portfolio> portfolio_;
  std::optional<ModelSearch> model_;
  std::optional<NoisyFinish> finish_;
};

}  // namespace
}  // namespace portfolio

std::unique_ptr<Algorithm> make_tuned_auto(const Tuning& tuning) {
  return std::make_unique<portfolio::Auto>(tuning);
}

std::unique_ptr<Algorithm> make_auto() {
  static constexpr Tuning kTuning;
  return make_tuned_auto(kTuning);
}

}  // namespace skerry
