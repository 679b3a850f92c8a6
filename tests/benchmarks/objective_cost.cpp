// What each kind of own problem costs on top of the objective, at D = 10, by the clock.

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "problems/outside.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kDimension = 10;

template <class Measure>
double median(Measure measure) {
  std::array<double, 41> rounds{};
  std::ranges::generate(rounds, measure);
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

class Bench {
 public:
  Bench(const Opener& open, Index size)
      : objective_(open()), points_(kDimension, size), outputs_(size), numbers_(size) {
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < kDimension; ++j) points_[i](j) = std::sin(1.0 + i * kDimension + j);
    }
  }

  double seconds_a_point(Index count) {
    const Index calls = count / points_.size();
    const double start = now();
    for (Index i = 0; i < calls; ++i) {
      objective_->evaluate({points_, outputs_.data(), 1, numbers_.data()});
    }
    if (std::isnan(outputs_.back())) fail("the objective failed");
    return (now() - start) / static_cast<double>(calls * points_.size());
  }

 private:
  std::unique_ptr<Objective> objective_;
  Points points_;
  std::vector<double> outputs_;
  std::vector<Index> numbers_;
};

double seconds_a_bare_start(Index count) {
  std::string program = INSTANT_PROGRAM;
  const std::array<char*, 2> words{program.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  const double start = now();
  for (Index i = 0; i < count; ++i) {
    pid_t pid = 0;
    if (posix_spawn(&pid, words[0], &actions, nullptr, words.data(), environ) != 0) {
      fail("cannot start {}", program);
    }
    waitpid(pid, nullptr, 0);
  }
  posix_spawn_file_actions_destroy(&actions);
  return (now() - start) / static_cast<double>(count);
}

void report() {
  const std::string program = "'" INSTANT_PROGRAM "'";
  const Space space = Space::cube(kDimension, -1, 1);
  for (const Index size : {1, 40, 1000}) {
    Bench plugin(plugin_opener(INSTANT_PLUGIN, "", kDimension), size);
    Bench worker(worker_opener(program, {}), size);
    Bench python(python_opener(INSTANT_PYTHON, space, {}), size);
    fmt::print("batches of {:4}: plugin {:5.1f} ns, Python {:5.2f} us, worker {:5.2f} us a point\n",
               size, 1e9 * median([&] { return plugin.seconds_a_point(100'000); }),
               1e6 * median([&] { return python.seconds_a_point(1000); }),
               1e6 * median([&] { return worker.seconds_a_point(1000); }));
  }
  for (const double timeout : {kInfinity, 60.0}) {
    Bench command(command_opener(program, space, {}, {timeout, 0}), 1);
    fmt::print("command, time-out {}: {:.2f} times a bare start of {:.0f} us\n", timeout,
               median([&] { return command.seconds_a_point(10) / seconds_a_bare_start(10); }),
               1e6 * median([] { return seconds_a_bare_start(5); }));
  }
}

}  // namespace
}  // namespace skerry

int main() try { skerry::report(); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
