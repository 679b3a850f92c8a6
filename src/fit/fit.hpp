#pragma once

#include <optional>

#include "data/table.hpp"
#include "models/model.hpp"
#include "models/report.hpp"
#include "study/job.hpp"

namespace skerry {

// --encoding, --missing and --decimal.
Options table_options();
TableOptions read_table_options(const Settings& settings);

// Every option of `skerry fit`.
const Options& fit_options();

// The setting in which a fit records its tables.
inline constexpr const char* kTablesChecksum = "checksum-of-the-tables";

// The one in which it records that they were screened, as they are unless --as-is says otherwise.
inline constexpr const char* kScreening = "tables-were-screened";

// The names that --model accepts, with a line on each.
const std::vector<std::pair<std::string, std::string>>& model_catalogue();

struct Fit {
  Model model;
  FitReport report;
};

// Tunes and validates over all ranks, and writes the model file. Rank 0 gets the result.
std::optional<Fit> run_fit(Session& session, Job& job, Settings settings);

}  // namespace skerry
