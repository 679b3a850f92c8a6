#pragma once

#include "skerry/data/table.hpp"
#include "skerry/options.hpp"

// What the readers of starting points and of known points share.
namespace skerry {

inline constexpr Index kNoColumn = -1;

// Refuses what is no plain file, since every rank reads it.
void check_point_file(const std::string& path, std::string_view option);
bool is_hdf5(const std::string& path);
TableOptions table_options(const ProblemOptions& options);

// Each variable's column, by name or in order. By name, a fixed variable need have none.
std::vector<Index> variable_columns(const TableHeader& header, bool by_name, const Space& space,
                                    std::string_view kind_of_point);
// A column of skerry's own exports, which has a prefix if the user has taken its name.
std::optional<Index> own_column(const TableHeader& header, const Problem& problem,
                                const std::string& name);
// The column of the objective (0) or of a constraint, for a problem with no named responses.
std::optional<Index> unnamed_output_column(const TableHeader& header, const Problem& problem,
                                           Index output);

// Our exports put an apostrophe before a text that a spreadsheet would take for a formula.
std::string_view unguarded(std::string_view cell);
TableHeader unguarded(TableHeader header);

// The step that the value is but for rounding, or else the value.
double as_allowed(const Space& space, Index variable, double value);

// For a run of format 1, whose variables are only in its study.
void name_variables(const std::string& study, const std::string& path, RunRecord& run);

}  // namespace skerry
