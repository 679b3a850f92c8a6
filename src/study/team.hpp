#pragma once

#include "islands/archipelago.hpp"
#include "study/office.hpp"
#include "study/station.hpp"

namespace skerry {

// One rank of a team that takes runs from the office until there are none left. The team's first
// rank speaks for it.
class Team {
 public:
  Team(Session& session, Station& station, Communicator& communicator, Sharer* sharer,
       const Runs& runs)
      : session_(session),
        station_(station),
        communicator_(communicator),
        sharer_(sharer),
        runs_(runs) {}

  void work();

 private:
  bool leads() const { return communicator_.rank() == 0; }
  std::optional<Ticket> next_ticket();
  std::optional<Ticket> draw_ticket();
  void announce(Index run);
  void run(Ticket ticket);
  void save_snapshot(Index run, Archipelago& islands);
  void report_progress(Index run, const RunPlan& plan, const RunStatus& standing, double seconds);
  // Sends the entries that have gathered along with the request.
  Bytes ask(Request request);

  Session& session_;
  Station& station_;
  Communicator& communicator_;
  Sharer* sharer_;
  const Runs& runs_;

  std::vector<Ticket> hand_;
  Index played_ = 0;
  double dealt_at_ = 0.0;
  Bytes entries_;
  Index snapshots_served_ = session_.snapshot_calls();
  Index progress_served_ = session_.progress_calls();
};

}  // namespace skerry
