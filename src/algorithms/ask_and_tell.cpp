#include "skerry/algorithms/ask_and_tell.hpp"

namespace skerry {

void AskAndTell::prepare(const Search& search) {
  width_ = search.population.size();
  batch_ = Population(search.dimension(), cost(width_));
  search.evaluator.reserve(batch_.size());
}

void AskAndTell::step(const Search& search) {
  for (Index left = cost(width_); left > 0;) {
    const Index first_id = search.evaluator.evaluations();
    ask(search, first_id, left, batch_);
    // A round that could not be filled takes as long as a full one.
    left -= width_ * ceil_div(batch_.size(), width_);
    search.evaluate(batch_);
    tell(search, first_id, batch_);
  }
}

}  // namespace skerry
