// The objective throws on rank 1 only; every rank must come back with an exception.
#include <cstdio>
#include <skerry/skerry.hpp>

int main() {
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int calls = 0;
  try {
    skerry::Wishes wishes{skerry::Recipe::of("etlbo"), {.evaluations = 1'000'000'000'000}};
    wishes.recipe.islands = 2;
    wishes.communicator = MPI_COMM_WORLD;
    const auto fragile = [&](std::span<const double> x) {
      if (rank == 1 && ++calls > 500) throw std::domain_error("the model broke");
      return x[0];
    };
    skerry::minimize(fragile, {0}, {1}, wishes);
  } catch (const std::exception& error) {
    std::printf("%d: %s\n", rank, error.what());
  }
  MPI_Finalize();
}
