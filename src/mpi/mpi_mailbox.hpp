#pragma once

#include <mpi.h>

#include <memory>

#include "mpi/mailbox.hpp"

namespace skerry {

// Over a copy of the communicator, on all its ranks together. Its calls of MPI never overlap, so
// two threads may share it under MPI_THREAD_SERIALIZED; MPI_THREAD_MULTIPLE would shut out some
// InfiniBand paths.
std::unique_ptr<Mailbox> open_mpi_mailbox(MPI_Comm communicator);

// Whether a thread of ours may call MPI while the caller's own code does.
bool mpi_allows_threads();

}  // namespace skerry
