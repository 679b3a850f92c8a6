#include "skerry/fit_report.hpp"

#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"

namespace skerry {

Errors Errors::of(std::span<const double> measured, std::span<const double> predicted) {
  if (measured.empty()) return {};
  double squares = 0.0;
  double sizes = 0.0;
  double shares = 0.0;
  double largest = 0.0;
  for (std::size_t s = 0; s < measured.size(); ++s) {
    const double size = std::abs(measured[s] - predicted[s]);
    squares += size * size;
    sizes += size;
    shares += measured[s] == 0.0 ? kNaN : size / std::abs(measured[s]);
    largest = std::max(largest, size);
  }
  const double count = std::ssize(measured);
  const double rmse = std::sqrt(squares / count);
  const double spread = deviation(measured);
  return {rmse, sizes / count, 100.0 * shares / count, largest,
          spread > 0.0 ? 1.0 - std::pow(rmse / spread, 2) : kNaN};
}

double PredictedRows::coverage() const {
  double covered = 0.0;
  for (std::size_t s = 0; s < measured.size(); ++s) {
    covered += static_cast<double>(lower[s] <= measured[s] && measured[s] <= upper[s]);
  }
  return covered / std::ssize(measured);
}

}  // namespace skerry
