#pragma once

#include <condition_variable>
#include <optional>

#include "parallel/sharing.hpp"
#include "study/office.hpp"

namespace skerry {

// What supervisors tell each other. Rank 0's makes every decision.
struct Notice {
  enum class Kind { kDone, kFailed, kSignalled, kSnapshot, kHalt };

  Kind kind = Kind::kDone;
  int number = 0;  // an exit status or a signal
  std::string message = {};

  void fields(Archive& archive);
};

// The signal that this process has caught, or 0.
extern std::atomic<int> caught_signal;

// The main thread's loop on one rank.
class Supervisor {
 public:
  explicit Supervisor(Session& session)
      : session_(session), world_(session.world()), console_(session.console()), broker_(world_) {}

  // For the search thread: first to name the mark of its activity, and last to say how it ended.
  void watch(const std::atomic<Activity>& activity) { activity_ = &activity; }
  void command_ended(Notice how);

  [[noreturn]] void run();

 private:
  void rest(double seconds);
  void pass_on_news();
  void tell_root(const Notice& notice);
  void tell_all(const Notice& notice);
  void read(const Notice& notice);

  // On rank 0 only.
  void direct();
  void serve_requests();
  void call_for_snapshots(double patience);
  void take_periodic_checkpoint();
  [[noreturn]] void stop_for_signal();
  [[noreturn]] void stop_for_failure(const Notice& failure);
  [[noreturn]] void halt_all(int status);

  [[noreturn]] void halt(int status);

  Session& session_;
  World& world_;
  Console& console_;
  Broker broker_;

  std::atomic<const std::atomic<Activity>*> activity_ = nullptr;
  std::mutex mutex_;
  std::condition_variable woken_;
  std::optional<Notice> ending_;
  bool signal_passed_on_ = false;
  double last_sample_ = now();
  double next_progress_ = now();

  double last_request_ = -kInfinity;
  Index ranks_done_ = 0;
  int signal_ = 0;
  std::optional<double> next_checkpoint_;
  std::optional<double> snapshots_due_;
};

}  // namespace skerry
