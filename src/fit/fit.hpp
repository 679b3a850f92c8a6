#pragma once

#include <optional>

#include "models/soft_sensor.hpp"
#include "skerry/fit_options.hpp"
#include "skerry/fit_report.hpp"

namespace skerry {

class Job;

// The names of the models, with a line on each.
const std::vector<std::pair<std::string, std::string>>& model_catalogue();

struct Fit {
  SoftSensor model;
  FitReport report;
};

struct FitTables {
  Table train;
  std::optional<Table> test;
  std::vector<std::string> results = {};  // columns that are no inputs unless they are named
  std::string default_target = {};
};

// Tunes and validates over all ranks, and writes the model file. With no tables, it reads those
// that the options name. Rank 0 gets the result, and the others too if asked.
std::optional<Fit> run_fit(Job& job, FitOptions options, std::optional<FitTables> tables = {},
                           bool for_every_rank = false);

}  // namespace skerry
