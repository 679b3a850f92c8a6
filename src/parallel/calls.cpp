#include "parallel/calls.hpp"

#include "skerry/core/errors.hpp"

namespace skerry {

std::unique_lock<std::mutex> lock_mpi() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

void await(std::span<MPI_Request> requests) {
  constexpr double kSpin = 1e-3;  // ranks in step usually meet well within this
  poll_until(kSpin, [requests] {
    const auto lock = lock_mpi();
    int done = 0;
    MPI_Testall(to_count(std::ssize(requests)), requests.data(), &done, MPI_STATUSES_IGNORE);
    return done != 0;
  });
}

int to_count(Index count) {
  if (count > std::numeric_limits<int>::max()) fail("{} items are too many for one message", count);
  return static_cast<int>(count);
}

}  // namespace skerry
