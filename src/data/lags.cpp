#include "data/lags.hpp"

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

std::vector<Index> Window::feature_order(const std::vector<Index>& input_order, Index lags) {
  std::vector<Index> order = input_order;
  for (Index lag = 1; lag <= lags; ++lag) {
    const Index target = std::ssize(order);
    order.push_back(target);
    for (const Index input : input_order) order.push_back(target + 1 + input);
  }
  return order;
}

}  // namespace skerry
