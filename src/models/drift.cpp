#include "models/drift.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/interval.hpp"

namespace skerry {
namespace {

constexpr Index kFewest = 5;
constexpr Index kLatest = 50;

}  // namespace

void DriftMonitor::add(double measured, double predicted, bool covered) {
  if (std::exchange(last_, measured) == measured && skips_repeats_) return;
  ++all_.measurements;
  latest_.measurements = std::min(all_.measurements, kLatest);
  for (Drift* means : {&all_, &latest_}) {
    const auto count = static_cast<double>(means->measurements);
    means->coverage += (static_cast<double>(covered) - means->coverage) / count;
    means->bias += (measured - predicted - means->bias) / count;
  }
}

std::optional<Drift> DriftMonitor::drift() const {
  if (all_.measurements < kFewest) return std::nullopt;
  // Misses come in runs, so even a long table needs a clear shortfall.
  const double chance = std::sqrt(kCoverage * (1.0 - kCoverage) / all_.measurements);
  if (all_.coverage < kCoverage - std::max(0.15, 4.0 * chance)) return all_;
  if (latest_.measurements == kLatest && latest_.coverage < 0.5) return latest_;
  return std::nullopt;
}

}  // namespace skerry
