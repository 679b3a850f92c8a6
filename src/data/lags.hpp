#pragma once

#include <span>
#include <string>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

// The latest row of a table with the `lags` before it, and the features that they give: the row's
// inputs, then for each earlier row its target and its inputs. A gap is NaN, and stays in the
// features until it has moved out of the window, so that lags never bridge it.
class Window {
 public:
  Window(Index inputs, Index lags) : step_(inputs + 1), values_(step_ * (lags + 1), kNaN) {}

  // A row is its target, then its inputs.
  void push(std::span<const double> row);
  double& target() { return values_[0]; }

  std::span<const double> features() const { return std::span(values_).subspan(1); }
  bool complete() const;

  // The rows that the next one would have as its lags, newest first.
  std::vector<double> history() const { return {values_.begin(), values_.end() - step_}; }
  void restore(std::span<const double> history);

  // "flow", then "NOx[-1]", "flow[-1]" and so on.
  static std::vector<std::string> feature_names(const std::string& target,
                                                const std::vector<std::string>& inputs, Index lags);
  // The features' places, if the inputs are taken in this order.
  static std::vector<Index> feature_order(const std::vector<Index>& input_order, Index lags);

 private:
  Index step_;
  std::vector<double> values_;
};

}  // namespace skerry
