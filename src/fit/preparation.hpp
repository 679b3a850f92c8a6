#pragma once

#include "fit/cross_validation.hpp"

namespace skerry {

// The tables that the options name. A results file also gives a default target, and inputs.
FitTables read_tables(const FitOptions& options);

// The rows and columns that a fit learns from. Rank 0 makes this for all.
Dataset prepare_dataset(FitTables tables, const FitOptions& options);
std::string checksum(const Dataset& data);

// Chooses the folds and the candidates.
CrossValidation plan_validation(Dataset data, const FitOptions& options);

// Adds what the report says of the options and the data.
void describe(const CrossValidation& cv, const FitOptions& options, Fit& fit);

}  // namespace skerry
