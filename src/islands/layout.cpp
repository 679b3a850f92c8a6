#include "skerry/islands/layout.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "skerry/algorithms/ask_and_tell.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

void configure(Algorithm& algorithm, const Part& part, Parameters& parameters) {
  algorithm.declare(parameters);
  // Plain keys go first, so that `de.weight` overrides `weight`.
  for (const bool qualified : {false, true}) {
    for (const Assignment& given : part.assignments) {
      const auto name = parameter_meant(part.method, given.key);
      if (name && (*name != given.key) == qualified) {
        parameters.set(*name, given.value, given.where);
      }
    }
  }
  parameters.settle();
}

Role make_role(const Part& part, AlgorithmFactory factory, Index dimension) {
  Role role;
  role.name = part.method.name;
  role.make = [part, factory] {
    auto algorithm = factory();
    Parameters parameters;
    configure(*algorithm, part, parameters);
    return algorithm;
  };

  const auto algorithm = factory();
  Parameters parameters;
  configure(*algorithm, part, parameters);
  std::vector<std::string> values;
  for (const Parameter& p : parameters.all()) values.push_back(p.name + '=' + p.text());
  role.parameters = join(values, " ");

  role.asks_and_tells = dynamic_cast<const AskAndTell*>(algorithm.get()) != nullptr;
  role.traits = algorithm->traits(dimension);
  role.population =
      part.population.value_or(part.method.population.value_or(role.traits.population));
  if (role.population < role.traits.least_population) {
    refuse("{} needs a population of at least {} on each island, not {}", role.name,
           role.traits.least_population, role.population);
  }
  role.members = algorithm->members(role.population);
  role.cost = algorithm->cost(role.population);
  return role;
}

void check_pairing(const Layout& layout) {
  for (const Role& role : layout.roles) {
    if (deals(layout.migration) && !role.traits.dealable) {
      refuse(
          "the {} migration deals members out afresh, which {} cannot follow; use ring, torus, "
          "full or none",
          name_of(layout.migration), role.name);
    }
    const bool copies = layout.migration != Migration::kNone && !deals(layout.migration);
    if (copies && layout.islands > 1 && layout.migrants > role.population) {
      refuse("{} migrants are more than {}'s population of {}", layout.migrants, role.name,
             role.population);
    }
  }
}

}  // namespace

Recipe Recipe::of(std::string_view algorithms, const std::vector<Assignment>& assignments,
                  std::optional<Index> population) {
  Recipe recipe;
  for (const std::string& name : split(algorithms, '+')) {
    recipe.parts.push_back({find_method(name), population, assignments});
  }
  return recipe;
}

Recipe Recipe::of(Method method, const std::vector<Assignment>& assignments,
                  std::optional<Index> population) {
  Recipe recipe;
  recipe.parts.push_back({std::move(method), population, assignments});
  return recipe;
}

std::string Recipe::name() const {
  std::vector<std::string> names;
  for (const Part& part : parts) names.push_back(part.method.name);
  return join(names, "+") + label;
}

Index Recipe::own_islands() const {
  if (parts.size() == 1) return parts[0].method.islands;
  Index roles = 0;
  for (const Part& part : parts) roles += std::ssize(part.method.roles);
  return roles;
}

bool Recipe::asks_and_tells() const {
  return parts.size() == 1 && parts[0].method.roles.size() == 1 &&
         dynamic_cast<const AskAndTell*>(parts[0].method.roles[0]().get()) != nullptr;
}

std::vector<Index> Layout::shares(Index evaluations) const {
  std::vector<Index> shares(islands, kUnlimited);
  if (evaluations >= kUnlimited) return shares;
  Index total = 0;
  for (Index k = 0; k < islands; ++k) total += role(k).cost;
  __int128_t cost_so_far = 0;
  Index given = 0;
  for (Index k = 0; k < islands; ++k) {
    cost_so_far += role(k).cost;
    shares[k] = static_cast<Index>((cost_so_far * evaluations + total - 1) / total) - given;
    given += shares[k];
  }
  return shares;
}

double Layout::island_bytes(Index dimension) const {
  constexpr double kBookkeeping = 32e3;
  const double point = sizeof(double) * static_cast<double>(padded(dimension)) + sizeof(Score);
  double most = 0.0;
  for (const Role& role : roles) {
    const double points = role.traits.points_per_member * static_cast<double>(role.population);
    most = std::max(most, points * point + role.traits.other_bytes + kBookkeeping);
  }
  return most;
}

Layout lay_out(const Recipe& recipe, Index dimension) {
  if (recipe.parts.empty() ||
      std::min({recipe.islands.value_or(1), recipe.interval.value_or(1), recipe.migrants}) < 1) {
    refuse(
        "a recipe needs an algorithm, and counts of at least 1 for its islands, interval and "
        "migrants");
  }
  Layout layout;
  layout.name = recipe.name();
  for (const Part& part : recipe.parts) {
    for (const AlgorithmFactory factory : part.method.roles) {
      layout.roles.push_back(make_role(part, factory, dimension));
    }
  }
  layout.islands = recipe.islands.value_or(recipe.own_islands());
  const bool mixed = recipe.parts.size() > 1;
  if (mixed && layout.islands < recipe.own_islands()) {
    refuse("{} needs at least {} islands, not {}", layout.name, recipe.own_islands(),
           layout.islands);
  }

  const Migration own = mixed ? Migration::kRing : find_migration(recipe.parts[0].method.migration);
  layout.migration = recipe.migration.value_or(own);
  // An algorithm's interval suits its own migration; a mix takes the longest.
  Index interval = layout.migration == own ? 1 : Traits{}.interval;
  for (const Role& role : layout.roles) interval = std::max(interval, role.traits.interval);
  layout.interval = recipe.interval.value_or(interval);
  layout.migrants = recipe.migrants;
  check_pairing(layout);
  return layout;
}

std::vector<std::string> parameter_names(const Method& method) {
  std::vector<std::string> names;
  for (const AlgorithmFactory factory : method.roles) {
    const auto algorithm = factory();
    Parameters parameters;
    algorithm->declare(parameters);
    for (const Parameter& parameter : parameters.all()) {
      if (std::ranges::count(names, parameter.name) == 0) names.push_back(parameter.name);
    }
  }
  return names;
}

void check_assignment(const Assignment& given, const std::vector<Part>& parts) {
  std::set<std::string> algorithms;
  std::vector<std::string> keys;
  for (const Part& part : parts) {
    algorithms.insert(part.method.name);
    for (const std::string& name : parameter_names(part.method)) {
      if (parameter_meant(part.method, given.key) == name) return;
      const bool qualified = given.key.find('.') != std::string::npos;
      const std::string key = qualified ? part.method.name + '.' + name : name;
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  refuse("{}: {} {} no parameter \"{}\"; {}", given.where,
         join({algorithms.begin(), algorithms.end()}, ", "), algorithms.size() > 1 ? "have" : "has",
         given.key, suggest(given.key, keys));
}

std::optional<std::string> parameter_meant(const Method& method, const std::string& key) {
  const std::size_t dot = key.find('.');
  if (dot == std::string::npos) return key;
  if (key.substr(0, dot) == method.name) return key.substr(dot + 1);
  return std::nullopt;
}

}  // namespace skerry
