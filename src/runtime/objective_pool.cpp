#include "runtime/objective_pool.hpp"

#include <algorithm>

namespace skerry {
namespace {

constexpr std::size_t kMostOpen = 8;

// Seconds of work in a piece. Code in this process may have a high cost for each call.
constexpr double kProgramPiece = 0.002;
constexpr double kLibraryPiece = 0.1;

// A library's points are journalled if its epochs are too long for a stopping job to wait for, but
// never so quick that writing them would show.
constexpr double kLongEpoch = 0.08;
constexpr Interval kWorthJournalling{20e-6, 0.005};  // seconds a point

}  // namespace

// The lock is never held in the user's code, which may take long to open or to close.
std::shared_ptr<OpenProblem> ObjectivePool::open(const std::shared_ptr<const Problem>& problem) {
  if (!open_.empty() && open_.front()->problem == problem) return open_.front();
  const auto found = std::ranges::find(open_, problem, &OpenProblem::problem);
  const BatchSizer sizer(problem->kind == Problem::Kind::kProgram ? kProgramPiece : kLibraryPiece);
  auto opened = found != open_.end()
                    ? *found
                    : std::make_shared<OpenProblem>(OpenProblem{problem, problem->open(), sizer});

  std::shared_ptr<OpenProblem> closing;
  const std::lock_guard lock(mutex_);
  if (interrupted_) opened->objective->interrupt();
  open_.remove(opened);
  open_.push_front(opened);
  if (open_.size() > kMostOpen) {
    closing = std::move(open_.back());
    open_.pop_back();
  }
  return opened;
}

std::shared_ptr<OpenProblem> ObjectivePool::open(const RunPlan& plan) {
  auto opened = open(plan.problem);
  // An asynchronous run has nothing else to resume from.
  if (plan.problem->kind == Problem::Kind::kProgram || plan.schedule == Scheduling::kAsynchronous) {
    return opened;
  }
  const Layout& layout = plan.layout;
  const double points_in_epoch = static_cast<double>(layout.islands * layout.role(0).cost) *
                                 static_cast<double>(layout.interval);
  opened->worth_journalling =
      std::clamp(kLongEpoch / points_in_epoch, kWorthJournalling.low, kWorthJournalling.high);
  return opened;
}

void ObjectivePool::close_all() {
  std::list<std::shared_ptr<OpenProblem>> closing;
  const std::lock_guard lock(mutex_);
  closing.swap(open_);
}

void ObjectivePool::interrupt() {
  const std::lock_guard lock(mutex_);
  interrupted_ = true;
  for (const auto& opened : open_) opened->objective->interrupt();
}

}  // namespace skerry
