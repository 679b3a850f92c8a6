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

// A greedy phase over every member in index order, `batch_size` (1 or all) at a time.
// build(i, trial) finds the trial filled with fresh uniform numbers, and overwrites them.
template <class Build>
void greedy_phase(const Search& search, Population& trials, Index batch_size, Build build,
                  Ties ties = Ties::kLose) {
  // Numbers are drawn a few kilobytes ahead: in long runs, yet still in the cache when used.
  const Index ahead = std::max<Index>(1, 1024 / trials.x.stride());
  for (Index first = 0; first < search.population.size(); first += batch_size) {
    for (Index drawn = 0; drawn < batch_size; drawn += ahead) {
      const Index count = std::min(ahead, batch_size - drawn);
      search.random.fill_uniform(Row(trials.x[drawn].data(), count * trials.x.stride()));
      for (Index i = drawn; i < drawn + count; ++i) build(first + i, trials.x[i]);
    }
    search.evaluate(trials, batch_size);
    search.population.keep_better(trials, first, batch_size, ties);
  }
}

}  // namespace skerry
