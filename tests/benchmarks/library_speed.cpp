// benchmark_library DIMENSION EVALUATIONS ALGORITHM: nanoseconds an evaluation of a plain lambda.
#include "core/text.hpp"
#include "skerry/skerry.hpp"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const skerry::Index dimension = skerry::parse_integer(argv[1]).value_or(1);
  const skerry::Index evaluations = skerry::parse_integer(argv[2]).value_or(1);
  const auto sphere = [](std::span<const double> x) {
    double sum = 0.0;
    for (const double coordinate : x) sum += (coordinate - 1) * (coordinate - 1);
    return sum;
  };
  const skerry::RunRecord run =
      skerry::minimize(sphere, std::vector(dimension, -100.0), std::vector(dimension, 100.0),
                       {skerry::Recipe::of(argv[3]), {.evaluations = evaluations}});
  fmt::print("{:.0f}\n", 1e9 * run.seconds / static_cast<double>(run.evaluations));
}
