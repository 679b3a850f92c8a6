// What a plugin, a worker and a command cost on top of the objective, at D = 10, by the clock.
// Usage: objective_cost INSTANT_LIBRARY INSTANT_PROGRAM, both built from instant.c.

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "skerry/core/errors.hpp"
#include "skerry/problems/outside.hpp"

namespace skerry {
namespace {

constexpr Index kDimension = 10;

// The median of 21 rounds, in seconds a call.
template <class Action>
double timed(int calls, Action action) {
  std::array<double, 21> rounds{};
  for (double& round : rounds) {
    const double start = now();
    for (int i = 0; i < calls; ++i) action();
    round = (now() - start) / calls;
  }
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

double per_point(const Opener& open, Index size, int calls) {
  Points points(kDimension, size);
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < kDimension; ++j) points[i](j) = std::sin(1.0 + i * kDimension + j);
  }
  std::vector<double> outputs(size);
  const std::vector<Index> numbers(size);
  const auto objective = open();
  const double seconds = timed(calls, [&] {
    objective->evaluate({points, outputs.data(), 1, numbers.data()});
  });
  if (std::isnan(outputs.back())) fail("the objective failed");
  return seconds / static_cast<double>(size);
}

double bare_start(char* program) {
  const std::array<char*, 2> words{program, nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  const double seconds = timed(20, [&] {
    pid_t pid = 0;
    if (posix_spawn(&pid, program, &actions, nullptr, words.data(), environ) != 0)
      fail("cannot start {}", program);
    waitpid(pid, nullptr, 0);
  });
  posix_spawn_file_actions_destroy(&actions);
  return seconds;
}

void report(char* library, char* program) {
  for (const Index size : {1, 40, 1000}) {
    const int calls = static_cast<int>(2000 / size);
    fmt::print("batches of {:4}: plugin {:5.1f} ns, worker {:5.2f} us a point\n", size,
               1e9 * per_point(plugin_opener(library, "", kDimension), size, 100 * calls),
               1e6 * per_point(worker_opener(program, {}), size, calls));
  }
  const Space space = Space::cube(kDimension, -1, 1);
  for (const double timeout : {kInfinity, 60.0}) {
    const double bare = bare_start(program);
    const double command = per_point(command_opener(program, space, {}, {timeout, 0}), 1, 20);
    fmt::print("command, time-out {}: {:.0f} us, {:.2f} times a bare start\n", timeout,
               1e6 * command, command / bare);
  }
}

}  // namespace
}  // namespace skerry

int main(int argc, char** argv) try {
  if (argc != 3) skerry::fail("usage: objective_cost INSTANT_LIBRARY INSTANT_PROGRAM");
  skerry::report(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
