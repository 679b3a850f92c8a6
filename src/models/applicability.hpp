#pragma once

#include "models/soft_sensor.hpp"
#include "skerry/fit_report.hpp"

namespace skerry {

// Whether the model predicted held-out rows clearly better than their mean does.
bool beats_the_mean(const FitReport& report);

// Where a search may believe a model. A search seeks out the model's errors in its own favour, so
// it must be kept to where the training rows bear the prediction out.
class ApplicabilityDomain {
 public:
  // Which predictions the search would welcome.
  struct Wanted {
    bool low = false;
    bool high = false;
    bool freely = false;  // nothing else keeps it from any of the ordinary cases
  };

  // The rule that a case comes nearest to breaking. It breaks it if the ratio exceeds 1.
  struct Doubt {
    double ratio = 0.0;
    const char* reason = "";
  };

  // `ordinary` has cases, as (feature, case), that the search could choose. They say how sure a
  // prediction can be expected to be. The model must outlive this.
  ApplicabilityDomain(const SoftSensor& model, const FitReport& report, const Matrix& ordinary,
                      Wanted wanted);

  struct Verdict {
    Predictions predictions;  // less whatever part of them is owed to outlying readings
    std::vector<Doubt> doubts;
  };

  // For each case of x(feature, case).
  Verdict judge(const Matrix& x) const;

 private:
  // Positive as far as `value` is more welcome than the bound on that side.
  double beyond(double value, double low_bound, double high_bound) const;
  double worse_end(const Predictions& said, Index s) const;
  void learn_usual_sureness(const Matrix& ordinary);
  void fit_without_outliers(const PredictedRows& train, const std::vector<bool>& outlying);

  const SoftSensor& model_;
  Wanted wanted_;
  SupportGauge gauge_;
  double least_ = kInfinity;  // of the measured values that are no outliers
  double greatest_ = -kInfinity;
  double widest_margin_ = 0.0;
  double widest_spread_ = 0.0;        // as a share of the margin
  double sure_margin_ = kInfinity;    // a wider one must be paid for by a better prediction
  double sure_end_ = 0.0;             // so that the interval's worse end still reaches this
  std::vector<Term> second_opinion_;  // none unless some outlier could draw the search
  double usual_difference_ = 0.0;     // from it
};

}  // namespace skerry
