#pragma once

#include <mpi.h>

#include <functional>
#include <string>

#include "skerry/stop_token.hpp"

namespace skerry {

// Where a job runs, and how it is watched.
struct Context {
  // All its ranks make the call together. MPI_COMM_NULL runs here alone, and needs no MPI_Init.
  MPI_Comm communicator = MPI_COMM_NULL;
  const StopToken* stop = nullptr;
  // These are called on rank 0, perhaps by another thread, and must not throw.
  std::function<void(double share_done)> progress = {};
  std::function<void(const std::string& message)> note = {};
};

}  // namespace skerry
