// The even and the odd ranks each minimise a function of their own, on their own communicator.
#include <cmath>
#include <cstdio>
#include <skerry/skerry.hpp>

int main() {
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);

  const double a = 1 + rank % 2;
  const auto valley = [a](std::span<const double> x) {
    return std::pow(a - x[0], 2) + 100 * std::pow(x[1] - x[0] * x[0], 2);
  };
  const skerry::RunRecord result = skerry::minimize(
      valley, {-5, -5}, {5, 5}, {.limits = {.evaluations = 20'000}, .communicator = half});

  std::printf("rank %d: x = %.4f %.4f\n", rank, result.x[0], result.x[1]);
  MPI_Finalize();
}
