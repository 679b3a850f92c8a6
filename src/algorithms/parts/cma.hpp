#pragma once

#include <vector>

#include "algorithms/parts/covariance.hpp"
#include "algorithms/parts/searcher.hpp"
#include "algorithms/parts/stall.hpp"
#include "core/score_scale.hpp"

namespace skerry {

// One run of active CMA-ES after another (Hansen 2016, arXiv 1604.00772). It works in the unit box,
// whose edges are bent so that an optimum on a bound looks like any other.
class Cma final : public Searcher {
 public:
  static constexpr Index kLargestFullDimension = 100;

  static Index usual_size(Index dimension);
  // The largest population that restarts should grow to, given memory and the budget.
  static Index largest_size(Index dimension, Index first_size, Index budget);

  Cma() = default;
  // Populations between the two sizes will allocate nothing.
  Cma(Index dimension, bool separable, Index least_size, Index reserved_size);

  // Begins a run around a point of the box, with the present covariance() as its shape.
  // Sigma is a share of the box's width.
  void restart(const Box& box, ConstRow centre, double sigma, Index size);
  // Begins a round run, anywhere but near the bounds.
  void restart_anywhere(const Search& search, double sigma, Index size);

  // Between generations: goes on with another population.
  void resize(Index size);

  // The next generation includes this point, or a step towards it if it is far (Hansen 2011).
  void inject(const Box& box, ConstRow x);
  bool expects_guest() const { return guest_waiting_; }

  void ask(const Search& search) override;
  Population& trials() override { return trials_; }
  void tell(const Search& search) override;
  bool finished() const override { return converged_ || watch_.stalled(); }
  bool outclassed_by(Score rival) const override;

  Index size() const { return trials_.size(); }
  Index generation() const { return t_; }
  void mean(const Box& box, Row x) const;
  double sigma() const { return sigma_; }
  Covariance& covariance() { return c_; }
  const Covariance& covariance() const { return c_; }

  // Between points of the box and coordinates in which the samples are about standard normal.
  void standardise(const Box& box, PointsView x, Tile z) const;
  void unstandardise(const Box& box, const Points& z, Points& x) const;

  void fields(Archive& archive) override;

 private:
  struct Rates {
    double me, chi, cs, ds, cc, c1, cm, weight_sum;
    Index refresh_interval;
  };

  void set_size(Index size);
  void set_rates();
  void place_injected();
  void place_in_box(const Box& box);
  void rank_samples(const Search& search);
  void penalise_excess(const Box& box, bool ruled);
  bool update_paths();
  void update_covariance(bool steady);
  void update_sigma();
  void keep_integers_moving(const Box& box);

  Point m_;
  double sigma_ = 0.0;
  Covariance c_;
  Point ps_;
  Point pc_;
  Index t_ = 0;
  bool converged_ = true;
  StallWatch watch_;
  Score best_;           // of this run
  double spread_ = 0.0;  // from the best to the median in recent generations
  ScoreScale scale_;     // of the spread

  Points z_;
  Points y_;  // has one more row, which takes pc in the update of C
  Population trials_;
  Point guest_;
  bool guest_waiting_ = false;
  bool guest_sampled_ = false;  // it is sample 0
  bool any_outside_ = false;

  Rates rates_{};
  std::vector<double> w_;
  std::vector<double> v_;
  std::vector<Index> order_;
  Scores penalised_;
  Points scratch_;
};

}  // namespace skerry
