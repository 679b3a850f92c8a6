#include "study/recipes.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "algorithms/auto/auto.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

Method method_named(const SearchOptions& search, const std::string& name,
                    const std::string& where) {
  const auto own = std::ranges::find(search.own, name, &Method::name);
  return own != search.own.end() ? *own : prefixing(where, [&] { return find_method(name); });
}

Recipe recipe_of_kinds(const SearchOptions& search) {
  if (!search.algorithm.empty()) {
    refuse("{} cannot go with [[island]] tables, which name the algorithms",
           option_origin("algorithm"));
  }
  Recipe recipe;
  for (const IslandOptions& kind : search.island_kinds) {
    if (kind.algorithm.empty()) refuse("{}: this [[island]] names no algorithm", kind.where);
    Part part{method_named(search, kind.algorithm, kind.where),
              kind.population ? kind.population : search.population, search.set};
    for (Assignment own : kind.set) {
      check_assignment(own, {part});
      own.key = part.method.name + '.' + *parameter_meant(part.method, own.key);  // so that it wins
      part.assignments.push_back(own);
    }
    recipe.parts.push_back(std::move(part));
  }
  return recipe;
}

std::vector<Recipe> recipes_named(const SearchOptions& search,
                                  const std::vector<std::string>& names) {
  const std::string where = option_origin("algorithm");
  std::vector<Recipe> recipes;
  for (const std::string& mix : names) {
    Recipe recipe;
    for (const std::string& name : split(mix, '+')) {
      recipe.parts.push_back({method_named(search, name, where), search.population, search.set});
    }
    if (std::ranges::count(recipes, recipe.name(), &Recipe::name) > 0) {
      refuse("{} names {} twice", where, recipe.name());
    }
    recipes.push_back(std::move(recipe));
  }
  return recipes;
}

// A copy of the recipe for each value of a list, if its algorithms have that parameter.
std::vector<Recipe> compare_values(std::vector<Recipe> recipes, const Assignment& given) {
  constexpr std::size_t kMostCompared = 100'000;
  const std::vector<std::string> values = split(given.value, ',');
  if (values.size() == 1) return recipes;
  if (recipes.size() * values.size() > kMostCompared) {
    refuse("{}: a study may compare {} settings", given.where, kMostCompared);
  }
  for (const std::string& value : values) {
    if (std::ranges::count(values, value) == 1) continue;
    refuse("{}: {} has {} twice", given.where, given.key, value);
  }
  const auto has_parameter = [&](const Part& part) {
    return std::ranges::count(parameter_names(part.method),
                              parameter_meant(part.method, given.key)) > 0;
  };
  std::vector<Recipe> copies;
  for (const Recipe& recipe : recipes) {
    const bool varies = std::ranges::any_of(recipe.parts, has_parameter);
    for (const std::string& value : std::span(values).first(varies ? values.size() : 1)) {
      Recipe& copy = copies.emplace_back(recipe);
      for (Part& part : copy.parts) {
        std::ranges::find(part.assignments, given.key, &Assignment::key)->value = value;
      }
      if (!varies) continue;
      const std::string earlier =
          copy.label.empty() ? "(" : copy.label.substr(0, copy.label.size() - 1) + ' ';
      copy.label =
          fmt::format("{}{}={})", earlier, given.key.substr(given.key.find('.') + 1), value);
    }
  }
  return copies;
}

double memory_limit(Index ranks_on_node) {
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min(physical / static_cast<double>(ranks_on_node),
                  static_cast<double>(address_space.rlim_cur));
}

}  // namespace

std::vector<Recipe> read_recipes(const SearchOptions& search,
                                 const std::string& default_algorithm) {
  std::vector<Recipe> recipes =
      !search.island_kinds.empty()
          ? std::vector{recipe_of_kinds(search)}
          : recipes_named(search, search.algorithm.empty() ? std::vector{default_algorithm}
                                                           : search.algorithm);
  std::vector<Part> parts;
  for (Recipe& recipe : recipes) {
    parts.insert(parts.end(), recipe.parts.begin(), recipe.parts.end());
    recipe.islands = search.islands;
    recipe.migration = search.migration;
    recipe.interval = search.interval;
    recipe.migrants = search.migrants.value_or(1);
  }
  for (const Assignment& given : search.set) {
    check_assignment(given, parts);
    recipes = compare_values(std::move(recipes), given);
  }
  return recipes;
}

Limits read_limits(const SearchOptions& search) {
  return {.evaluations = search.evaluations.value_or(kUnlimited),
          .generations = search.generations.value_or(kUnlimited),
          .seconds = search.time_limit.value_or(kInfinity)};
}

bool suits_one_search(const Problem& problem, const Limits& limits, const SearchOptions& search,
                      Index ranks) {
  const Index dimension = problem.space.box().dimension();
  const bool few_rounds = limits.evaluations / ranks <= kModelledRoundsIfPrecious * dimension;
  if (problem.kind == Problem::Kind::kProgram) {
    return few_rounds || limits.evaluations == kUnlimited || ranks == 1;
  }
  if (ranks == 1 || search.population || search.migration || search.interval) return false;
  // A formula is known to be quick, so ranks help it only as islands.
  return problem.kind == Problem::Kind::kLibrary
             ? few_rounds
             : limits.evaluations <= kModelledRounds * dimension;
}

void check_memory(const Layout& layout, Index dimension, Index ranks, Index ranks_on_node) {
  // Every rank ranks the scores that all islands report.
  constexpr double kBytesPerReportedScore = 100.0;
  const Index reported = deals(layout.migration) ? layout.role(0).population : layout.migrants + 5;
  const double needed =
      static_cast<double>(ceil_div(layout.islands, ranks)) * layout.island_bytes(dimension) +
      static_cast<double>(layout.islands * reported) * kBytesPerReportedScore;
  const double limit = memory_limit(std::min({ranks_on_node, ranks, layout.islands}));
  if (needed > limit) {
    refuse(
        "{} with {} x {} members in {} dimensions needs about {:.3g} GB of memory on a rank, but "
        "there is {:.3g} GB; lower {}, {} or {}",
        layout.name, layout.islands, layout.role(0).population, dimension, needed / 1e9,
        limit / 1e9, option_name("population"), option_name("islands"), option_name("dimension"));
  }
}

}  // namespace skerry
