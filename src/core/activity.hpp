#pragma once

#include <array>
#include <atomic>
#include <string_view>

namespace skerry {

// What a thread is doing. Marking it costs one store; another thread samples the mark now and then,
// which accounts for a rank's time with no clock in the hot path.
enum class Activity { kAlgorithm, kEvaluating, kExchanging, kWaiting, kWriting };

inline constexpr std::array<std::string_view, 5> kActivityNames = {
    "algorithm", "evaluating", "exchanging", "waiting", "writing"};

// Seconds spent in each activity.
using ActivityTimes = std::array<double, kActivityNames.size()>;

inline constinit thread_local std::atomic<Activity> current_activity{Activity::kAlgorithm};

// Marks this thread's activity until the end of the scope.
class ActivityScope {
 public:
  explicit ActivityScope(Activity activity)
      : before_(current_activity.load(std::memory_order_relaxed)) {
    current_activity.store(activity, std::memory_order_relaxed);
  }
  ~ActivityScope() { current_activity.store(before_, std::memory_order_relaxed); }
  ActivityScope(const ActivityScope&) = delete;
  ActivityScope& operator=(const ActivityScope&) = delete;

 private:
  Activity before_;
};

}  // namespace skerry
