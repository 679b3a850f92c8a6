#pragma once

#include <deque>
#include <functional>
#include <string_view>

#include "islands/assembly.hpp"
#include "islands/exchange.hpp"

namespace skerry {

// One rank's part of a run. In an epoch each island runs some generations alone; then all share a
// report, from which every rank derives the same status, stop and exchange. Nothing in the
// result depends on which rank holds an island.
class Archipelago {
 public:
  // executor_of(island) must outlive this.
  Archipelago(const RunPlan& plan, Communicator& communicator,
              const std::function<Executor&(Index)>& executor_of);

  // Runs the next epoch, on all ranks together. Returns whether any of them raised its flag by its
  // end, which lets them agree to save themselves at the same epoch.
  bool advance(const std::function<bool()>& flag = {});

  bool stopped() const { return !stopped_.empty(); }
  const RunStatus& status() const { return status_; }
  double seconds() const { return islands_.front().seconds(); }

  // On all ranks together; rank 0's result is the whole one.
  RunRecord record();

  // This rank holds islands first_island() to first_island() + island_count() - 1.
  Index first_island() const { return first_; }
  Index island_count() const { return std::ssize(islands_); }

  // Between epochs, the run's whole state is that of its islands. Load all of this rank's or none.
  Bytes save(Index island);
  // Once the run has ended. It leaves out the time, so that it is the same on any machine.
  Bytes save_final(Index island);
  static Bytes with_seconds(std::string_view final_state, double seconds);
  void load(Index island, std::string_view state);

 private:
  struct Report;

  Report& report(Index island);
  // The evaluations of an island in generation g of the epoch.
  double& cost(Index island, Index g) { return reports_[island * width_ + costs_offset_ + g]; }
  void evolve(Index generations);
  void write_reports(bool flag, bool exchanging);
  void number_improvements(Index generations);
  unsigned read_reports();
  std::string_view reason_to_stop(unsigned flags) const;
  void fields(Index island, Archive& archive);

  const RunPlan& plan_;
  Communicator& communicator_;
  Blocks blocks_;
  Index first_;
  News news_;
  std::deque<Island> islands_;
  Exchange exchange_;

  Index interval_;
  Index costs_offset_;
  Index width_;  // of one report, in doubles
  std::vector<double> reports_;

  RunStatus status_;
  std::string_view stopped_;
  std::vector<std::vector<Improvement>> histories_;  // of our islands, in the run's numbering
  bool flushing_;
};

// A whole run in this process, with the objective called directly.
RunRecord run_alone(const RunPlan& plan);

}  // namespace skerry
