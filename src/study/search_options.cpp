#include "study/search_options.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using enum Option::Type;
using enum Option::Count;

constexpr double kMostCounted = 1e18;

Option population_option() {
  return {"population", kInteger, kOne, "N", "members on each island", closed(1, kMaxPopulation)};
}

Option set_option() {
  return {"set", kPairs, kRepeated, "KEY=VALUE",
          "an algorithm parameter, such as form=paper or de.weight=0.7; `skerry list` names them"};
}

// Runs `read`, starting any refusal with the place of the setting.
template <class Read>
auto at(const std::string& where, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    refuse("{}: {}", where, error.what());
  }
}

Recipe recipe_of_tables(const Settings& settings) {
  if (settings.has("algorithm")) {
    refuse("{} cannot go with [[island]] tables, which name the algorithms",
           settings.where("algorithm"));
  }
  Recipe recipe;
  for (const Settings& table : settings.tables("island")) {
    if (!table.has("algorithm")) refuse("{}: this [[island]] names no algorithm", table.where());
    Part part{
        at(table.where("algorithm"), [&] { return find_method(*table.text("algorithm")); }),
        table.has("population") ? table.integer("population") : settings.integer("population"),
        settings.pairs("set")};
    for (Assignment own : table.pairs("set")) {
      check_assignment(own, {part});
      own.key = part.method.name + '.' + *parameter_meant(part.method, own.key);  // so that it wins
      part.assignments.push_back(own);
    }
    recipe.parts.push_back(std::move(part));
  }
  return recipe;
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

Options search_options() {
  Option island{"island", kTables, kRepeated, "", "one kind of island"};
  island.children = {
      {"algorithm", kText, kOne, "A", "its algorithm"}, population_option(), set_option()};
  return {
      {"algorithm", kText, kList, "A[,A...]",
       "a comma compares algorithms, or all does every one; de+cmaes mixes them over the islands "
       "of one run"},
      set_option(),
      {"islands", kInteger, kOne, "K", "islands in a run", closed(1, kMaxIslands)},
      population_option(),
      {"migration", kText, kOne, "M",
       join(migration_names(), ", ") + " (default: the algorithm's own)"},
      {"interval", kInteger, kOne, "G", "generations between migrations", closed(1, kMostCounted)},
      {"migrants", kInteger, kOne, "N",
       "members that an island takes in on a ring, torus or full graph (default 1)",
       closed(1, kMaxPopulation)},
      {"evaluations", kInteger, kOne, "E", "stop a run after this many, over all its islands",
       closed(1, kMostCounted)},
      {"generations", kInteger, kOne, "G", "stop after this many on each island",
       closed(0, kMostCounted)},
      {"time-limit", kNumber, kOne, "S", "stop a run after this many seconds", above(0)},
      {"seed", kInteger, kOne, "S", "the first run's seed (default 1)", closed(0, 9e18)},
      island,
  };
}

std::vector<Recipe> read_recipes(const Settings& settings, const std::string& default_algorithm) {
  std::vector<Recipe> recipes;
  if (settings.has("island")) {
    recipes.push_back(recipe_of_tables(settings));
  } else {
    const auto names =
        settings.has("algorithm") ? settings.texts("algorithm") : std::vector{default_algorithm};
    for (const std::string& name : names) {
      Recipe recipe = at(settings.where("algorithm"), [&] {
        return Recipe::of(name, settings.pairs("set"), settings.integer("population"));
      });
      if (std::ranges::count(recipes, recipe.name(), &Recipe::name) > 0) {
        refuse("{} names {} twice", settings.where("algorithm"), recipe.name());
      }
      recipes.push_back(std::move(recipe));
    }
  }

  std::vector<Part> parts;
  for (Recipe& recipe : recipes) {
    parts.insert(parts.end(), recipe.parts.begin(), recipe.parts.end());
    recipe.islands = settings.integer("islands");
    recipe.interval = settings.integer("interval");
    recipe.migrants = settings.integer("migrants").value_or(1);
    if (const auto name = settings.text("migration")) {
      recipe.migration = at(settings.where("migration"), [&] { return find_migration(*name); });
    }
  }
  for (const Assignment& given : settings.pairs("set")) check_assignment(given, parts);
  return recipes;
}

Limits read_limits(const Settings& settings) {
  Limits limits;
  limits.evaluations = settings.integer("evaluations").value_or(kUnlimited);
  limits.generations = settings.integer("generations").value_or(kUnlimited);
  limits.seconds = settings.number("time-limit").value_or(kInfinity);
  return limits;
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
        "there is {:.3g} GB; lower --population, --islands or --dimension",
        layout.name, layout.islands, layout.role(0).population, dimension, needed / 1e9,
        limit / 1e9);
  }
}

}  // namespace skerry
