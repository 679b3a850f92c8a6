#pragma once

#include "config/binder.hpp"
#include "skerry/options.hpp"

// Every flag and study key that has a member in an options struct.
namespace skerry {

struct FitOptions;
struct TableOptions;

void declare(Binder& bind, VariableOptions& variable);
void declare(Binder& bind, ResponseOptions& response);
void declare(Binder& bind, ProblemOptions& problem);
void declare(Binder& bind, IslandOptions& island);
void declare(Binder& bind, SearchOptions& search);
void declare(Binder& bind, OutputOptions& output);
void declare(Binder& bind, StudyOptions& study);

inline constexpr const char* kDatesHelp = "dmy, mdy or ymd, where 01/02/03 leaves it open";

void declare(Binder& bind, TableOptions& table);
void declare(Binder& bind, FitOptions& fit);

}  // namespace skerry
