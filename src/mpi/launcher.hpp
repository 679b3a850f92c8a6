#pragma once

#include <memory>

#include "mpi/mailbox.hpp"

namespace skerry {

// What the environment says of the mpirun or srun that started this process.
struct Launcher {
  bool present = false;
  Index tasks = 1;
  Index task = 0;
  bool lacks_process_manager = false;  // srun was given no --mpi, which few builds of MPI can bear
};

Launcher find_launcher();

// For a program that owns its process: MPI's start, with a mailbox for all ranks, and its end.
std::unique_ptr<Mailbox> start_mpi();
void end_mpi();

}  // namespace skerry
