// All ranks but the last run a study, stop it, resume it, and then fit a model to a table.
#include <cstdio>
#include <skerry/skerry.hpp>

namespace {

void work(MPI_Comm ranks, bool speaks) {
  skerry::StudyOptions study;
  study.problem.names = {"bbob:15-16"};
  study.search.algorithm = {"de", "etlbo"};
  study.search.evaluations = 300'000;
  study.runs = 10;
  study.output = {.path = "study.h5", .resume = true};

  skerry::StopToken stop;
  const auto stop_once_begun = [&stop](double share_done) {
    if (share_done > 0) stop.request();
  };
  const bool finished = skerry::run_study(study, {ranks, &stop, stop_once_begun}).finished;
  if (speaks && !finished) std::puts("the study was stopped");

  const skerry::StudyResult result = skerry::run_study(study, {ranks});
  if (speaks) std::printf("resumed: %zu runs\n", result.runs.size());

  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i < 100; ++i) {
    x.push_back(i * 37 % 100 / 100.0);
    y.push_back(x.back() * x.back());
  }
  skerry::Table table;
  table.add_numbers("x", x);
  table.add_numbers("y", y);
  skerry::FitOptions options;
  options.target = "y";
  options.output = {.path = "square.h5", .overwrite = true};
  const skerry::Model model = skerry::fit(table, options, {ranks}).value();

  skerry::Table row;
  row.add_numbers("x", {0.5});
  const double predicted = model.predict(row)[0].value;
  if (speaks) std::printf("y(0.5) = %.2f\n", predicted);
}

}  // namespace

int main() {
  // With threads allowed, rank 0 serves the others while it evaluates.
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const bool takes_part = rank == 0 || rank + 1 < size;
  MPI_Comm ranks = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, takes_part ? 0 : MPI_UNDEFINED, rank, &ranks);
  if (takes_part) work(ranks, rank == 0);
  MPI_Finalize();
}
