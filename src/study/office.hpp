#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <set>

#include "study/job.hpp"

namespace skerry {

// A run for a team to take.
struct Ticket {
  Index run;
  Index begun;  // 1 if the office holds saved state or evaluations for it
};

// What a rank sends to the office: entries for the journal, and perhaps a question.
struct Request {
  enum class Want { kNothing, kReceipt, kTickets, kIsland, kRelease };

  Want want = Want::kNothing;
  Bytes entries = {};
  bool ends_snapshot = false;
  Index run = 0;  // for kIsland
  Index island = 0;
  Index tickets = 0;  // for kTickets: how many, and those handed back unused
  std::vector<Ticket> unused = {};

  bool wants_answer() const { return want != Want::kNothing && want != Want::kRelease; }
  void fields(Archive& archive);
};

// Rank 0's records: the vault, and which runs are yet to be dealt. Both threads of rank 0 use it,
// holding its mutex.
class Office {
 public:
  std::mutex mutex;
  std::optional<Vault> vault;
  double checkpoint_interval = kInfinity;

  bool at_work() const { return vault && vault->begun() && !vault->finished(); }

  // Makes these the runs to deal among so many ranks. Returns how many are unfinished.
  Index offer(RunNumbers numbers, Index ranks);

  Bytes handle(Index rank, const Request& request);

  // Begins to wait for a snapshot from every team that has a run.
  void await_snapshots() { awaited_ = working_; }
  bool has_all_snapshots() const { return awaited_.empty(); }

 private:
  std::vector<Ticket> deal(Index rank, const Request& request);

  RunNumbers undealt_;
  std::deque<Ticket> handed_back_;
  Index ranks_ = 1;
  std::set<Index> working_;  // the first ranks of teams
  std::set<Index> awaited_;
};

// From any rank's search thread. Returns the office's answer, if one is wanted.
Bytes ask_office(Session& session, const Request& request);

}  // namespace skerry
