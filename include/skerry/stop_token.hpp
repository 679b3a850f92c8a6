#pragma once

#include <atomic>

namespace skerry {

// Asks a job to save itself and return. Any thread or signal handler, on any one rank, may use it.
class StopToken {
 public:
  enum class Cause {
    kNone,
    kCaller,
    // A signal, which may also have reached the job's programs: their last second does not count.
    kSignal,
    kEarlyWarning,  // as kSignal, with seconds to spare
    kImminentKill,  // as kSignal, with a fraction of a second
  };

  void request(Cause cause = Cause::kCaller) noexcept {
    Cause none = Cause::kNone;
    cause_.compare_exchange_strong(none, cause);
  }
  Cause cause() const noexcept { return cause_.load(); }
  bool requested() const noexcept { return cause() != Cause::kNone; }

 private:
  std::atomic<Cause> cause_ = Cause::kNone;
};

}  // namespace skerry
