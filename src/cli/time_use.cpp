#include <algorithm>
#include <numeric>

#include "cli/run_report.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

ActivityTimes total_of(const std::vector<ActivityTimes>& ranks) {
  ActivityTimes total{};
  for (const ActivityTimes& rank : ranks) {
    std::ranges::transform(total, rank, total.begin(), std::plus());
  }
  return total;
}

}  // namespace

std::string describe_time(const std::vector<ActivityTimes>& ranks) {
  const ActivityTimes total = total_of(ranks);
  const double all = std::reduce(total.begin(), total.end());
  if (ranks.size() < 2 || all < static_cast<double>(ranks.size())) return "";
  std::vector<std::string> shares;
  for (std::size_t a = 0; a < total.size(); ++a) {
    shares.push_back(fmt::format("{:.0f}% {}", 100 * total[a] / all, kActivityNames[a]));
  }
  return fmt::format("time on {} ranks: {}\n", ranks.size(), join(shares, ", "));
}

std::string advise_on_idleness(const std::vector<ActivityTimes>& ranks, const StudyOptions& study,
                               Index runs) {
  const ActivityTimes total = total_of(ranks);
  const auto time_in = [&](Activity activity) { return total[static_cast<int>(activity)]; };
  const double idle = time_in(Activity::kWaiting) + time_in(Activity::kExchanging);
  if (describe_time(ranks).empty() || idle < std::reduce(total.begin(), total.end()) / 2) return "";

  const Index size = std::ssize(ranks);
  std::string remedy = "a longer --interval or a larger --population would fill it";
  if (study.schedule == Scheduling::kAsynchronous) {
    remedy = "its evaluations are too quick or too few for so many ranks";
  } else if (study.parallel) {
    remedy = *study.parallel < size ? "a larger --parallel would fill it"
                                    : "a round waits for its slowest evaluation, which --schedule "
                                      "asynchronous avoids for auto";
  } else if (runs * study.search.islands.value_or(1) < size) {
    remedy = fmt::format(
        "--islands {} would fill it; with a slow objective, so would larger batches (a larger "
        "--population, and update=batch)",
        ceil_div(size, runs));
  } else if (runs > 1) {
    remedy = "more --runs, or fewer ranks, would fill it";
  }
  return "the allocation was mostly idle; " + remedy;
}

}  // namespace skerry
