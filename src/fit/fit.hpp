#pragma once

#include <optional>

#include "models/model.hpp"
#include "models/report.hpp"
#include "skerry/fit_options.hpp"

namespace skerry {

class Job;

// The names of the models, with a line on each.
const std::vector<std::pair<std::string, std::string>>& model_catalogue();

struct Fit {
  Model model;
  FitReport report;
};

struct FitTables {
  Table train;
  std::optional<Table> test;
};

// Tunes and validates over all ranks, and writes the model file. Rank 0 gets the result. With no
// tables, it reads those that the options name.
std::optional<Fit> run_fit(Job& job, FitOptions options, std::optional<FitTables> tables = {});

}  // namespace skerry
