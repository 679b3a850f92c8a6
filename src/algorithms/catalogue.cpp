#include "skerry/algorithms/catalogue.hpp"

#include <cctype>

#include "skerry/core/errors.hpp"

namespace skerry {

// Each is defined in the file of its name.
using Factory = std::unique_ptr<Algorithm>();
Factory make_tlbo, make_coach, make_cg_tlbo;
Factory make_ssa, make_assa, make_mfo, make_omfo, make_ga, make_iaga;
Factory make_abc, make_gsa, make_pso, make_de;
Factory make_lshade, make_lsrtde, make_cmaes, make_auto;
Factory make_sobol, make_lhs, make_grid, make_random;

const std::vector<Method>& methods() {
  static const std::vector<Method> catalogue = {
      {"auto",
       "the default: a portfolio that backs whichever search does best",
       {make_auto},
       1,
       "full"},
      {"tlbo", "teaching-learning-based optimisation", {make_tlbo}},
      {"etlbo",
       "efficient TLBO: a class and a coached elite",
       {make_tlbo, make_coach},
       2,
       "shuffle",
       20},
      {"cg-tlbo", "chaotic group TLBO", {make_cg_tlbo}, 4, "group"},
      {"ssa", "salp swarm", {make_ssa}},
      {"assa", "adaptive salp swarm", {make_assa}},
      {"mfo", "moth-flame optimisation", {make_mfo}},
      {"omfo", "opposition-based moth-flame optimisation", {make_omfo}},
      {"ga", "real-coded genetic algorithm", {make_ga}},
      {"iaga", "genetic algorithm with adaptive rates", {make_iaga}},
      {"abc", "artificial bee colony", {make_abc}},
      {"gsa", "gravitational search", {make_gsa}},
      {"pso", "particle swarm", {make_pso}},
      {"de", "differential evolution, rand/1/bin", {make_de}},
      {"lshade", "adaptive differential evolution with a shrinking population", {make_lshade}},
      {"lsrtde", "differential evolution steered by its success rate", {make_lsrtde}},
      {"cmaes", "active CMA-ES with restarts", {make_cmaes}},
  };
  return catalogue;
}

const std::vector<Method>& designs() {
  const auto design = [](const char* name, const char* summary, AlgorithmFactory make) {
    return Method{name, summary, {make}, 1, "none", {}, true};
  };
  static const std::vector<Method> catalogue = {
      design("sobol", "a design of experiments: Sobol's evenly spread sequence", make_sobol),
      design("lhs", "a design of experiments: a Latin hypercube", make_lhs),
      design("grid", "a design of experiments: every combination of levels", make_grid),
      design("random", "a design of experiments: independent uniform points", make_random),
  };
  return catalogue;
}

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const Method& method : methods()) names.push_back(method.name);
  return names;
}

const Method& find_method(std::string_view name) {
  const auto plain = [](std::string_view text) {
    std::string letters;
    for (const unsigned char c : text) {
      if (c != '-' && c != '_') letters += static_cast<char>(std::tolower(c));
    }
    return letters;
  };
  std::vector<std::string> names;
  for (const auto* catalogue : {&methods(), &designs()}) {
    for (const Method& method : *catalogue) {
      if (plain(method.name) == plain(name)) return method;
      names.push_back(method.name);
    }
  }
  refuse("no algorithm is called \"{}\"; {}", name, suggest(name, names));
}

}  // namespace skerry
