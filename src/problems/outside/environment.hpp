#pragma once

#include <string>
#include <vector>

namespace skerry::outside {

// Ours, as NAME=VALUE, for a program that may use MPI or srun itself: it is in the same SLURM job,
// but is no rank or task of ours. Its numbers have a decimal point.
std::vector<std::string> child_environment();

}  // namespace skerry::outside
