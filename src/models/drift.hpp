#pragma once

#include <optional>

#include "skerry/core/types.hpp"

namespace skerry {

struct Drift {
  Index measurements;  // those that show it: all of them, or the latest
  double coverage;     // the share of them within their 90% intervals
  double bias;         // their mean, less the predictions'
};

// Tells from measurements whether a model still fits its plant.
class DriftMonitor {
 public:
  // With `skips_repeats`, a measurement that equals the last one is the same one, held.
  explicit DriftMonitor(bool skips_repeats) : skips_repeats_(skips_repeats) {}

  void add(double measured, double predicted, bool covered);

  Index measurements() const { return all_.measurements; }
  // Set if far fewer are covered than chance allows.
  std::optional<Drift> drift() const;

 private:
  bool skips_repeats_;
  double last_ = kNaN;
  Drift all_{};
  Drift latest_{};  // running means
};

}  // namespace skerry
