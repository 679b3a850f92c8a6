#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "skerry/algorithms/algorithm.hpp"

namespace skerry {

using AlgorithmFactory = std::unique_ptr<Algorithm> (*)();

// A name that --algorithm accepts.
struct Method {
  std::string name;
  std::string summary;
  std::vector<AlgorithmFactory> roles;   // its islands take these in turn
  Index islands = 1;                     // its own count
  std::string migration = "ring";        // unless the user gives one
  std::optional<Index> population = {};  // in place of its algorithms' own default
  bool is_design = false;
};

// The searches; and the designs of experiments, whose points no answer changes.
const std::vector<Method>& methods();
const std::vector<Method>& designs();

std::vector<std::string> method_names();

// Letter case and hyphens do not count, so CMA-ES is cmaes. Refuses an unknown name, suggesting the
// nearest.
const Method& find_method(std::string_view name);

}  // namespace skerry
