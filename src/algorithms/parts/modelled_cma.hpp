#pragma once

#include "algorithms/parts/cma.hpp"
#include "algorithms/parts/quadratic_model.hpp"

namespace skerry {

// CMA-ES that evaluates only as much of a generation as it takes to trust a quadratic model's
// ranking of the rest (lq-CMA-ES, Hansen 2019). Once the arithmetic allowed for models is used up,
// it is plain CMA-ES.
class ModelledCma final : public Searcher {
 public:
  ModelledCma() = default;
  // `work` is in multiply-adds. Trials come at least `least_batch` at a time.
  ModelledCma(Cma cma, Index dimension, Index least_batch, double work);

  // Drops any generation under way. Restart the run through the result; the model follows.
  Cma& abandon_run() {
    known_ = 0;
    return cma_;
  }
  Cma& cma() { return cma_; }
  const Cma& cma() const { return cma_; }

  bool between_generations() const { return known_ == 0; }

  void ask(const Search& search) override;
  Population& trials() override { return modelled_ ? trials_ : cma_.trials(); }
  void tell(const Search& search) override;
  bool finished() const override { return known_ == 0 && cma_.finished(); }
  bool outclassed_by(Score rival) const override {
    return known_ == 0 && cma_.outclassed_by(rival);
  }

  void fields(Archive& archive) override;

 private:
  void begin_generation(const Search& search);
  void remember(const Box& box, ConstRow x, double value);
  bool refit();
  double agreement();
  void end_generation(const Box& box, bool fitted);

  Index least_batch_ = 1;
  Index most_points_ = 0;

  Cma cma_;
  double work_left_ = 0.0;
  bool modelled_ = false;  // this generation

  // The run's newest points, in a ring, also in the coordinates of this generation.
  Points x_;
  Points z_;
  std::vector<double> values_;
  Index newest_ = -1;

  std::vector<Index> queue_;  // the samples: those evaluated, then the rest by promise
  Index known_ = 0;
  std::vector<double> predicted_;
  Points samples_;  // standardised
  Population trials_;

  QuadraticModel model_;
  std::vector<double> checked_;
  Points optimum_;
  Points optimum_in_box_;
};

}  // namespace skerry
