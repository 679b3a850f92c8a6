#pragma once

#include <algorithm>

#include "skerry/algorithms/algorithm.hpp"

namespace skerry {

enum class Form { kInvariant, kPaper };
enum class Update { kBatch, kSequential };

// The `form` and `update` parameters, which the papers' methods and their baselines share.
struct Variant {
  Form form = Form::kInvariant;
  Update update = Update::kBatch;

  void declare(Parameters& parameters);
  // For a method that moves all its members at once. It accepts `update`, which changes nothing,
  // so that one setting serves a whole comparison.
  void declare_for_batches(Parameters& parameters);

  bool paper() const { return form == Form::kPaper; }

  // How many of a phase's n trials are built before any is evaluated and accepted.
  Index batch_size(Index n) const { return update == Update::kBatch ? n : 1; }
};

// Calls build(i, trial) for the first `count` trials. It finds each filled with fresh uniform
// numbers, and overwrites them.
template <class Build>
[[gnu::always_inline]] inline void build_from_draws(Random& random, Points& trials, Index count,
                                                    Build build) {
  // Numbers are drawn a few kilobytes ahead: in long runs, yet still in the cache when used.
  const Index stride = trials.stride();
  const Index ahead = count * stride <= 1024 ? count : std::max<Index>(1, 1024 / stride);
  for (Index first = 0; first < count; first += ahead) {
    const Index drawn = std::min(ahead, count - first);
    random.fill_coarse(Row(trials[first].data(), drawn * stride));
    for (Index i = first; i < first + drawn; ++i) build(i, trials[i]);
  }
}

// A greedy phase over every member in index order, `batch_size` (1 or all) at a time, with
// build(member, trial) as above.
template <class Build>
void greedy_phase(const Search& search, Population& trials, Index batch_size, Build build,
                  Ties ties = Ties::kLose) {
  for (Index first = 0; first < search.population.size(); first += batch_size) {
    build_from_draws(search.random, trials.x, batch_size,
                     [&](Index i, Row trial) { build(first + i, trial); });
    search.evaluate(trials, batch_size);
    search.population.keep_better(trials, first, batch_size, ties);
  }
}

}  // namespace skerry
