#pragma once

#include <mpi.h>

#include <mutex>
#include <span>
#include <thread>

#include "skerry/core/types.hpp"

namespace skerry {

// Held for every MPI call. MPI_THREAD_SERIALIZED and this lock work with every MPI build, where
// MPI_THREAD_MULTIPLE would shut out some InfiniBand paths.
std::unique_lock<std::mutex> lock_mpi();

// Polls until `done`. A blocked MPI call would burn its core, and hold the lock all the while.
// Sleeps grow with the wait, so they add at most a few percent to it.
template <class Done>
void poll_until(double spin_seconds, Done done) {
  constexpr double kBeforeYielding = 20e-6;
  constexpr double kLongestSleep = 2e-3;
  const double start = now();
  while (!done()) {
    const double waited = now() - start;
    if (waited > spin_seconds) {
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::min(waited / 8, kLongestSleep)));
    } else if (waited > kBeforeYielding) {
      std::this_thread::yield();
    }
  }
}

void await(std::span<MPI_Request> requests);

// Starts one non-blocking operation, with begin(&request), and waits for it.
template <class Begin>
void complete(Begin begin) {
  MPI_Request request = MPI_REQUEST_NULL;
  {
    const auto lock = lock_mpi();
    begin(&request);
  }
  await({&request, 1});
}

// MPI counts in int.
int to_count(Index count);

}  // namespace skerry
