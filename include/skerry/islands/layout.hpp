#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "skerry/algorithms/catalogue.hpp"
#include "skerry/islands/migration.hpp"

namespace skerry {

inline constexpr Index kMaxIslands = 100'000;
inline constexpr Index kMaxPopulation = 10'000'000;

// An algorithm parameter as the user gave it. The key is `name` or `algorithm.name`.
struct Assignment {
  std::string key;
  std::string value;
  std::string where = "parameters";  // the flag, or the file and line
};

// One kind of island in a run. The islands take the run's parts in turn.
struct Part {
  Method method;
  std::optional<Index> population;
  std::vector<Assignment> assignments;  // those whose key it does not have are passed over
};

// What the user asked of a run's islands; whatever is left open follows from the algorithms.
struct Recipe {
  std::vector<Part> parts;
  std::optional<Index> islands;
  std::optional<Migration> migration;
  std::optional<Index> interval;
  Index migrants = 1;
  std::string label =
      {};  // follows its name, to tell it from the same algorithms with other settings

  // From "etlbo" or "de+cmaes".
  static Recipe of(std::string_view algorithms, const std::vector<Assignment>& assignments = {},
                   std::optional<Index> population = {});
  // For a method that is not in the catalogue.
  static Recipe of(Method method, const std::vector<Assignment>& assignments = {},
                   std::optional<Index> population = {});

  std::string name() const;
  // The count that its methods call for: ETLBO's two, or one for each role of a mix.
  Index own_islands() const;
  // Whether it is a single algorithm, and that an AskAndTell.
  bool asks_and_tells() const;
  bool is_design() const { return parts.size() == 1 && parts[0].method.is_design; }
};

// An algorithm with its parameters set, and its population.
struct Role {
  std::string name;
  std::function<std::unique_ptr<Algorithm>()> make;
  std::string parameters;  // "form=invariant update=batch"
  Index population = 0;
  Index members = 0;  // that an island holds at first
  Index cost = 0;     // evaluations a generation
  Traits traits;
  bool asks_and_tells = false;
};

// A recipe with nothing left open.
struct Layout {
  std::string name;
  std::vector<Role> roles;
  Index islands = 1;
  Migration migration = Migration::kNone;
  Index interval = 1;
  Index migrants = 1;

  const Role& role(Index island) const { return roles[island % std::ssize(roles)]; }

  // Each island's share of a run's evaluations, in proportion to what its generation costs.
  std::vector<Index> shares(Index evaluations) const;

  // Roughly the memory that the largest island needs.
  double island_bytes(Index dimension) const;
};

// For a box of this dimension. Refuses a recipe that makes no sense.
Layout lay_out(const Recipe& recipe, Index dimension);

// The keys that assignments to this method may have, unqualified.
std::vector<std::string> parameter_names(const Method& method);

// Refuses a key that none of the parts has, suggesting the nearest.
void check_assignment(const Assignment& given, const std::vector<Part>& parts);

// The parameter of `method` that the key means, or nothing if it names another algorithm's.
std::optional<std::string> parameter_meant(const Method& method, const std::string& key);

}  // namespace skerry
