#include "study/office.hpp"

#include <algorithm>

namespace skerry {

void Request::fields(Archive& archive) {
  archive("want", want);
  archive("entries", entries);
  archive("ends_snapshot", ends_snapshot);
  archive("run", run);
  archive("island", island);
  archive("tickets", tickets);
  archive("unused", unused);
}

Index Office::offer(RunNumbers numbers, Index ranks) {
  undealt_ = numbers;
  ranks_ = ranks;
  Index unfinished = 0;
  for (Index i = 0; i < numbers.count; ++i) {
    unfinished += vault->ledger().finished(numbers.first + i * numbers.stride) ? 0 : 1;
  }
  return unfinished;
}

Bytes Office::handle(Index rank, const Request& request) {
  Ledger& ledger = vault->ledger();
  ledger.add(request.entries);
  if (request.ends_snapshot) awaited_.erase(rank);
  if (request.want == Request::Want::kRelease) working_.erase(rank);
  if (request.want == Request::Want::kTickets) return to_bytes(deal(rank, request));
  if (request.want == Request::Want::kIsland) {
    return ledger.island_entries(request.run, request.island);
  }
  return {};
}

std::vector<Ticket> Office::deal(Index rank, const Request& request) {
  handed_back_.insert(handed_back_.end(), request.unused.begin(), request.unused.end());
  // Hands shrink towards the end, so that the teams finish together.
  const Index left = undealt_.count + std::ssize(handed_back_);
  const Index count = std::min(request.tickets, 1 + left / (4 * ranks_));
  std::vector<Ticket> hand;
  for (; std::ssize(hand) < count && !handed_back_.empty(); handed_back_.pop_front()) {
    hand.push_back(handed_back_.front());
  }
  const Ledger& ledger = vault->ledger();
  for (; std::ssize(hand) < count && undealt_.count > 0; --undealt_.count) {
    const Index run = undealt_.first;
    if (!ledger.finished(run)) hand.push_back({run, ledger.begun(run) ? 1 : 0});
    undealt_.first += undealt_.stride;
  }

  awaited_.erase(rank);
  if (hand.empty()) {
    working_.erase(rank);
  } else {
    working_.insert(rank);
  }
  return hand;
}

Bytes ask_office(Session& session, const Request& request) {
  const ActivityScope scope(Activity::kWriting);
  if (session.is_root()) {
    const std::lock_guard lock(session.office().mutex);
    return session.office().handle(0, request);
  }
  World& world = session.world();
  world.await_sends();  // the one before, so that they cannot pile up
  world.send(0, Channel::kRequest, to_bytes(request));
  return request.wants_answer() ? world.receive(Channel::kReply).bytes : Bytes();
}

}  // namespace skerry
