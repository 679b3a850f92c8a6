#include "mpi/launcher.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/text.hpp"
#include "mpi/mpi_mailbox.hpp"

namespace skerry {
namespace {

std::optional<Index> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? std::nullopt : parse_integer(text);
}

}  // namespace

Launcher find_launcher() {
  // Open MPI, PMIx, MPICH's and Intel's Hydra, MVAPICH, and Cray's two launchers.
  constexpr std::array kMarks = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",   "PMI_ID",
                                 "MPIRUN_RANK",          "ALPS_APP_PE", "PALS_RANKID"};
  const bool managed =
      std::ranges::any_of(kMarks, [](const char* name) { return std::getenv(name) != nullptr; });
  // A launcher that runs inside a SLURM step comes before the step.
  for (const auto& [tasks, task] : {std::pair("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"),
                                    {"PMI_SIZE", "PMI_RANK"},
                                    {"MPIRUN_NPROCS", "MPIRUN_RANK"},
                                    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}) {
    if (const auto count = number_in(tasks)) {
      return {managed || *count > 1, *count, number_in(task).value_or(0), !managed && *count > 1};
    }
  }
  return {managed};
}

std::unique_ptr<Mailbox> start_mpi() {
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
  return open_mpi_mailbox(MPI_COMM_WORLD);
}

void end_mpi() { MPI_Finalize(); }

}  // namespace skerry
