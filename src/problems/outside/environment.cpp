#include "problems/outside/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace skerry::outside {
namespace {

// Each list holds the beginnings of entries.

// What the launchers of Open MPI, MPICH, MVAPICH and Cray tell their ranks.
constexpr std::array kOfLauncher = {
    "OMPI_",   "PMIX_",     "PMI_",           "MPI_LOCALRANKID=", "MPI_LOCALNRANKS=",
    "MPIRUN_", "MPISPAWN_", "MV2_COMM_WORLD", "ALPS_APP_",        "PALS_"};
// A process that has one of these is a rank or a task.
constexpr std::array kOfRank = {
    "OMPI_COMM_WORLD_", "PMIX_RANK=",   "PMI_RANK=",    "PMI_ID=",
    "MPIRUN_RANK=",     "ALPS_APP_PE=", "PALS_RANKID=", "SLURM_STEP_ID="};
// Not the old spellings SLURM_JOBID and SLURM_NODELIST: with those, a simulator's own mpirun leaves
// this node for the whole allocation.
constexpr std::array kOfSlurmJob = {
    "SLURM_CONF",     "SLURM_CLUSTER_NAME=", "SLURM_WORKING_CLUSTER=", "SLURM_JOB_",
    "SLURM_ARRAY_",   "SLURM_SUBMIT_",       "SLURM_RESTART_COUNT=",   "SLURM_CPUS_",
    "SLURM_MEM_PER_", "SLURM_GPUS",          "SLURM_EXPORT_ENV=",      "SLURM_TMPDIR="};
// In a rank these describe our own launch, which a simulator's srun would repeat.
constexpr std::array kOfTaskLayout = {"SLURM_NTASKS", "SLURM_NPROCS=", "SLURM_NNODES=",
                                      "SLURM_TASKS_PER_NODE=", "SRUN_CPUS_PER_TASK="};

bool listed(std::string_view entry, const auto& beginnings) {
  return std::ranges::any_of(beginnings,
                             [&](const auto& start) { return entry.starts_with(start); });
}

bool inherited(std::string_view entry, bool in_rank) {
  if (listed(entry, kOfTaskLayout)) return !in_rank;
  return entry.starts_with("SLURM_") ? listed(entry, kOfSlurmJob) : !listed(entry, kOfLauncher);
}

}  // namespace

std::vector<std::string> child_environment() {
  std::vector<std::string_view> ours;
  for (char** entry = environ; *entry != nullptr; ++entry) ours.emplace_back(*entry);
  const bool in_rank = std::ranges::any_of(ours, [](auto entry) { return listed(entry, kOfRank); });

  // TERM and NO_COLOR keep colour codes out of what a worker writes to its terminal.
  std::vector<std::string> entries{"LC_NUMERIC=C", "TERM=dumb", "NO_COLOR=1",
                                   "SKERRY_START_DIR=" + std::filesystem::current_path().string()};
  // The ranks hold the job's CPUs, for which a simulator's srun would otherwise wait for ever.
  if (in_rank && std::getenv("SLURM_JOB_ID") != nullptr) entries.emplace_back("SLURM_OVERLAP=1");
  std::vector<std::string> replaced{"PWD="};
  // LC_ALL would override LC_NUMERIC, so LANG takes its place.
  if (const char* locale = std::getenv("LC_ALL"); locale != nullptr && *locale != '\0') {
    entries.push_back(std::string("LANG=") + locale);
    replaced.emplace_back("LC_");
  }
  for (const std::string& entry : entries) replaced.push_back(entry.substr(0, entry.find('=') + 1));

  for (const std::string_view entry : ours) {
    if (inherited(entry, in_rank) && !listed(entry, replaced)) entries.emplace_back(entry);
  }
  return entries;
}

}  // namespace skerry::outside
