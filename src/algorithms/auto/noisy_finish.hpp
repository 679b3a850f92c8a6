#pragma once

#include <map>

#include "skerry/algorithms/algorithm.hpp"

namespace skerry::portfolio {

// The last evaluations of a noisy problem. A few finalists race, and the winner is then evaluated
// afresh, so that the luck which chose it has no part in the value that is reported.
class NoisyFinish {
 public:
  // The evaluations that it keeps back from this budget.
  static Index reserve(Index budget);

  explicit NoisyFinish(const Problem& problem);

  // Adds the centroid of the luckiest points, in which their luck averages out.
  void nominate(Points& finalists) const;
  bool begun() const { return finalists_.size() > 0; }
  // The likeliest winner comes first. About `evaluations` are left, and `width` are out at once.
  void begin(Points finalists, Index evaluations, Index width);
  void cancel();

  void ask(Index id, Row x);
  // Every evaluation, whoever asked for it.
  void tell(Index id, ConstRow x, Score f, std::span<const double> constraints);
  void withdraw(Index id) { pending_.erase(id); }
  NoisyBest estimate() const;

  void fields(Archive& archive);

 private:
  // Welford's running mean and sum of squares.
  struct Sample {
    Index asked = 0;
    Index count = 0;
    std::vector<double> means;  // of the outputs, in the user's sense
    double squares = 0.0;       // of the objective

    void fields(Archive& archive);
  };

  void keep_if_lucky(ConstRow x, Score f);
  Score score_of(const Sample& sample) const;
  Index most_promising(double deviations) const;

  const Problem& problem_;
  Index told_ = 0;
  Population luckiest_;
  Index least_lucky_ = 0;
  Points finalists_;
  std::vector<Sample> samples_;  // of each finalist, and lastly the winner's fresh one
  Index race_left_ = 0;
  Index winner_ = -1;
  std::map<Index, Index> pending_;  // the sample of each id
};

}  // namespace skerry::portfolio
