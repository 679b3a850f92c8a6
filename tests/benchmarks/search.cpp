// The optimisers' own speed, in CPU nanoseconds an evaluation, over whole runs with tracing on.
//   benchmark_search [teaching|pagmo|sizes|catalogue|conditions|migrations|bbob [ALGORITHM]]
#include <cmath>
#include <ctime>
#include <map>
#include <numeric>

#include "islands/archipelago.hpp"
#include "peer.hpp"
#include "problems/bbob.hpp"
#include "skerry/core/errors.hpp"
#include "support/problems.hpp"

namespace skerry::benchmarks {
namespace {

constexpr Index kPopulation = 40;

// Empty for all.
using Only = std::string_view;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// The fastest of at least two runs, and of as many as fit in 15 ms. A run returns its evaluations.
double nanoseconds_each(const std::function<Index()>& run) {
  double fastest = kInfinity;
  const double start = cpu_seconds();
  for (Index runs = 0; runs < 2 || cpu_seconds() < start + 0.015; ++runs) {
    const double before = cpu_seconds();
    const auto evaluations = static_cast<double>(run());
    fastest = std::min(fastest, 1e9 * (cpu_seconds() - before) / evaluations);
  }
  return fastest;
}

using testing::classic;

// The papers' 1000, or fewer where a generation is long.
Index generations_for(Index dimension, Index population = kPopulation) {
  return std::clamp<Index>(2'000'000 / (dimension * population), 50, 1000);
}

double time_ours(const Recipe& recipe, const Problem& problem, Index generations) {
  Limits limits;
  limits.generations = generations;
  const RunPlan plan{std::make_shared<Problem>(problem), lay_out(recipe, problem.space.dimension()),
                     limits};
  return nanoseconds_each([&plan] { return run_alone(plan).evaluations; });
}

double time_pagmo(const std::string& algorithm, const Problem& problem, PeerObjective objective,
                  Index population = kPopulation) {
  const Index generations = generations_for(problem.space.dimension(), population);
  return nanoseconds_each(
      [&] { return run_pagmo(algorithm, problem, objective, population, generations); });
}

std::string summary(const std::vector<double>& ratios) {
  double logs = 0.0;
  for (const double ratio : ratios) logs += std::log(ratio);
  return fmt::format("geometric mean {:.1f}x, least {:.1f}x",
                     std::exp(logs / static_cast<double>(ratios.size())), std::ranges::min(ratios));
}

bool passes_over(Only only, std::string_view name) { return !only.empty() && only != name; }

void teaching_beside_pagmo(Only only) {
  fmt::print("\nThe TLBO family beside pagmo's default DE: our ns, ratio (to its rand/1/bin)\n");
  for (const std::string name : {"tlbo", "etlbo", "cg-tlbo"}) {
    if (passes_over(only, name)) continue;
    std::vector<double> ratios;
    std::vector<double> binomial;
    for (const char* function : {"rastrigin", "rosenbrock"}) {
      fmt::print("{:8} {:11}", name, function);
      for (const Index d : {10, 30, 1000}) {
        const Problem problem = classic(function, d);
        const double ours = time_ours(Recipe::of(name), problem, generations_for(d));
        ratios.push_back(time_pagmo("de-exp", problem, PeerObjective::kItsOwn) / ours);
        binomial.push_back(time_pagmo("de", problem, PeerObjective::kItsOwn) / ours);
        fmt::print(" | D={} {:5.1f} {:4.1f}x ({:4.1f}x)", d, ours, ratios.back(), binomial.back());
      }
      fmt::print("\n");
    }
    fmt::print("{:8} {} ({})\n", name, summary(ratios), summary(binomial));
  }
}

void same_beside_pagmo(Only only) {
  fmt::print(
      "\nBeside pagmo's same algorithm: our ns, ratio (ratio when pagmo calls our function)\n");
  std::map<std::string, std::vector<double>> own;
  std::map<std::string, std::vector<double>> borrowed;
  for (const std::string name : {"de", "pso", "ga", "abc", "cmaes"}) {
    if (passes_over(only, name)) continue;
    for (const char* function : {"rastrigin", "rosenbrock", "ackley", "griewank"}) {
      fmt::print("{:6} {:11}", name, function);
      for (const Index d : {10, 30, 100, 1000}) {
        if (name == "cmaes" && d > 100) continue;
        const Problem problem = classic(function, d);
        const double ours =
            time_ours(Recipe::of(name, {}, kPopulation), problem, generations_for(d));
        const double ratio = time_pagmo(name, problem, PeerObjective::kItsOwn) / ours;
        const double like = time_pagmo(name, problem, PeerObjective::kOurs) / ours;
        for (const std::string& key : {name, std::string("all")}) {
          own[key].push_back(ratio);
          borrowed[key].push_back(like);
        }
        fmt::print(" | D={} {:5.1f} {:4.1f}x ({:4.1f}x)", d, ours, ratio, like);
      }
      fmt::print("\n");
    }
    fmt::print("{:6} {} ({})\n", name, summary(own[name]), summary(borrowed[name]));
  }
  if (only.empty()) fmt::print("all    {} ({})\n", summary(own["all"]), summary(borrowed["all"]));
}

struct Size {
  Index dimension;
  Index population;
};

constexpr std::array<Size, 8> kSizes = {
    {{2, 5}, {2, 40}, {10, 40}, {37, 23}, {101, 333}, {1000, 40}, {10'000, 20}, {13, 5000}}};

// One row of a table over those sizes.
template <class Cell>
void print_row(std::string_view name, Cell cell) {
  fmt::print("{:8}", name);
  for (const Size size : kSizes) fmt::print("{:>14}", cell(size));
  fmt::print("\n");
}

void print_heading(std::string_view title) {
  fmt::print("\n{}, for D x population\n", title);
  print_row("", [](Size size) { return fmt::format("{} x {}", size.dimension, size.population); });
}

// As the method runs by default, its islands sharing the population.
double time_at(const Method& method, const std::string& update, Size size) {
  const bool quadratic = method.name == "gsa" && size.population > 1000;
  const Recipe recipe = Recipe::of(method.name, {{"update", update, "benchmark"}},
                                   std::max<Index>(2, size.population / method.islands));
  return time_ours(recipe, classic("rastrigin", size.dimension),
                   quadratic ? 2 : generations_for(size.dimension, size.population));
}

// The least that any search could take: the function alone, on points that are already there.
double time_function(Size size) {
  const Problem problem = classic("rastrigin", size.dimension);
  const auto objective = problem.open();
  const Points x(size.dimension, size.population);
  std::vector<double> values(size.population);
  const std::vector<Index> numbers(size.population);
  const Index generations = generations_for(size.dimension, size.population);
  return nanoseconds_each([&] {
    for (Index g = 0; g < generations; ++g) {
      objective->evaluate({x, values.data(), 1, numbers.data()});
    }
    return generations * size.population;
  });
}

void sizes_beside_pagmo(Only only) {
  print_heading("Rastrigin: our ns (ratio to pagmo's same algorithm)");
  for (const std::string name : {"de", "pso", "ga", "abc", "cmaes"}) {
    if (passes_over(only, name)) continue;
    print_row(name, [&](Size size) -> std::string {
      if (name == "cmaes" && size.dimension > 100) return "-";  // pagmo would take minutes
      const double ours = time_at(find_method(name), "batch", size);
      const double theirs = time_pagmo(name, classic("rastrigin", size.dimension),
                                       PeerObjective::kItsOwn, size.population);
      return fmt::format("{:.0f} ({:.0f}x)", ours, theirs / ours);
    });
  }
}

void catalogue_beside_de(Only only) {
  for (const std::string update : {"batch", "sequential"}) {
    print_heading(fmt::format("Rastrigin, update={}: ns (times DE's)", update));
    print_row("function", [](Size size) { return fmt::format("{:.0f}", time_function(size)); });
    for (const Method& method : methods()) {
      if (passes_over(only, method.name)) continue;
      if (update != "batch" && std::ranges::count(parameter_names(method), "update") == 0) continue;
      print_row(method.name, [&](Size size) {
        const double ns = time_at(method, update, size);
        const double de = method.name == "de" ? ns : time_at(find_method("de"), update, size);
        return fmt::format("{:.0f} ({:.1f})", ns, ns / de);
      });
    }
  }
}

// What takes a search off its quickest path, beside the same search without it.
void conditions(Only only) {
  constexpr Index kDimension = 11;
  constexpr Index kGenerations = 20'000;
  const Problem plain = classic("sphere", kDimension);
  const auto with_first = [&plain](const Variable& first) {
    std::vector<Variable> variables = plain.space.variables();
    variables[0] = first;
    Problem problem = plain;
    problem.space = Space(variables);
    return problem;
  };
  Variable integer = testing::between(-100, 100);
  integer.integer = true;
  const auto own = [&plain](Index constraints) {
    return testing::constrained_problem(plain.space, constraints, [=](auto x, double* out) {
      out[0] = std::transform_reduce(x.begin(), x.end(), x.begin(), 0.0) - 2 * x[3];
      for (Index c = 1; c <= constraints; ++c) out[c] = 1 + x[c] * x[c + 2];
    });
  };

  fmt::print(
      "\nA sphere at D = {}, far past convergence: ns, then ratios to it (the last to own)\n{:8}",
      kDimension, "");
  for (const char* name : {"ns", "at origin", "integer", "fixed", "own", "constrained"}) {
    fmt::print("{:>12}", name);
  }
  for (const Method& method : methods()) {
    if (passes_over(only, method.name)) continue;
    const Recipe recipe = Recipe::of(method.name, {}, kPopulation / method.islands);
    const auto time = [&](const Problem& problem) {
      return time_ours(recipe, problem, kGenerations);
    };
    const double ns = time(plain);
    const double unconstrained = time(own(0));
    fmt::print("\n{:8}{:12.0f}", method.name, ns);
    for (const double ratio :
         {time(classic("sphere", kDimension, false)) / ns, time(with_first(integer)) / ns,
          time(with_first(testing::between(1, 1))) / ns, unconstrained / ns,
          time(own(2)) / unconstrained}) {
      fmt::print("{:12.2f}", ratio);
    }
  }
  fmt::print("\n");
}

void migrations(Only only) {
  const std::string name = only.empty() ? "de" : std::string(only);
  fmt::print("\n{} on Rastrigin, D=30, islands of 20: ns, exchanging every 1 / 10 generations\n",
             name);
  for (const std::string& migration : migration_names()) {
    fmt::print("{:8}", migration);
    for (const Index islands : {2, 16, 256}) {
      Recipe recipe = Recipe::of(name, {}, 20);
      recipe.islands = islands;
      recipe.migration = find_migration(migration);
      fmt::print(" | {} islands", islands);
      for (const Index interval : {1, 10}) {
        recipe.interval = interval;
        fmt::print(" {:5.1f}",
                   time_ours(recipe, classic("rastrigin", 30), generations_for(30, 20 * islands)));
      }
    }
    fmt::print("\n");
  }
}

void bbob(Only only) {
  const std::string name = only.empty() ? "de" : std::string(only);
  fmt::print("\n{} on BBOB functions 1 to 24: ns, with the instance's set-up\n", name);
  for (const Index d : {10, 40}) {
    fmt::print("D={}", d);
    for (Index f = 1; f <= kBbobFunctions; ++f) {
      fmt::print(" {:3.0f}",
                 time_ours(Recipe::of(name), bbob_problem(f, d, 1), generations_for(d)));
    }
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace skerry::benchmarks

int main(int argc, char** argv) try {
  using namespace skerry::benchmarks;
  const std::vector<std::pair<Only, void (*)(Only)>> parts = {{"teaching", teaching_beside_pagmo},
                                                              {"pagmo", same_beside_pagmo},
                                                              {"sizes", sizes_beside_pagmo},
                                                              {"catalogue", catalogue_beside_de},
                                                              {"conditions", conditions},
                                                              {"migrations", migrations},
                                                              {"bbob", bbob}};
  const Only part = argc > 1 ? argv[1] : "";
  const Only algorithm = argc > 2 ? argv[2] : "";
  if (!algorithm.empty()) skerry::find_method(algorithm);
  if (std::ranges::all_of(parts, [&](const auto& p) { return passes_over(part, p.first); })) {
    skerry::refuse(
        "choose from teaching, pagmo, sizes, catalogue, conditions, migrations and bbob");
  }
  for (const auto& [name, run] : parts) {
    if (!passes_over(part, name)) run(algorithm);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchmark_search: %s\n", error.what());
  return 2;
}
