#include "skerry/data/lags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace skerry {

void Window::push(std::span<const double> row) {
  std::shift_right(values_.begin(), values_.end(), step_);
  std::ranges::copy(row, values_.begin());
}

bool Window::complete() const {
  return std::ranges::none_of(features(), [](double value) { return std::isnan(value); });
}

void Window::restore(std::span<const double> history) {
  std::ranges::copy(history, values_.begin());
}

std::vector<std::string> Window::feature_names(const std::string& target,
                                               const std::vector<std::string>& inputs, Index lags) {
  std::vector<std::string> names = inputs;
  for (Index lag = 1; lag <= lags; ++lag) {
    names.push_back(fmt::format("{}[-{}]", target, lag));
    for (const std::string& input : inputs) names.push_back(fmt::format("{}[-{}]", input, lag));
  }
  return names;
}

}  // namespace skerry
