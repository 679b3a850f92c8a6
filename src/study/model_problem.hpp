#pragma once

#include "problems/set_points.hpp"
#include "skerry/islands/record.hpp"
#include "study/problem_setup.hpp"

// model:FILE.h5, the problem of finding the settings at which a fitted model predicts best.
namespace skerry {

inline bool is_model_problem(std::string_view name) { return name.starts_with("model:"); }

// Turns the models' inputs, and whatever the user said of them, into one [[variable]] table each,
// so that the study records every bound. Refuses those options if the problems are of other kinds.
void declare_model_variables(ProblemOptions& options, const std::vector<std::string>& problems);

Problem model_problem(const ProblemOptions& options, const ProblemChoice& choice);

// The objective's first. Empty for other problems, and if the model files are gone or have changed.
std::vector<Reading> readings_at_best(const ProblemOptions& options, const RunRecord& run);

// Whether it is "FILE.h5>=V", and not a formula.
bool is_model_requirement(const std::string& text);

}  // namespace skerry
