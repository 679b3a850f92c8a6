#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "islands/communicator.hpp"

namespace skerry {

struct Message {
  Index rank;  // the sender
  Bytes bytes;
};

// Each channel has one reader on a rank: either its search thread or its supervising thread.
enum class Channel { kControl, kRequest, kReply, kBroker, kWork };

// Whether this is the first of several tasks that srun started with no process manager for MPI.
// Only some builds of MPI can do without one, and the others fail at length.
bool srun_gave_no_mpi();

// All the ranks of this launch. Without a launcher it is one rank, and MPI is never started.
// Two threads may use it at once. A wait spins briefly and then sleeps, so it frees its core.
class World {
 public:
  World();
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  Index rank() const { return rank_; }
  Index size() const { return size_; }
  bool launched() const { return mpi_ != nullptr; }
  Index ranks_on_node() const { return ranks_on_node_; }

  // Collectives, for one thread at a time.
  void barrier();
  Bytes broadcast(Bytes bytes, Index root = 0);
  std::vector<Bytes> gather(Bytes ours);
  // The communicator of the ranks that give the same team number; null for those that give none.
  // Only for size() > 1.
  std::unique_ptr<Communicator> split(std::optional<Index> team);

  // Messages on one channel between two ranks arrive in the order sent. Only for size() > 1.
  void send(Index rank, Channel channel, Bytes bytes);
  void await_sends();
  std::optional<Message> poll(Channel channel);
  Message receive(Channel channel);

  // Ends MPI, on all ranks together, in place of destruction. Any other thread that uses it
  // afterwards sleeps for good, so this is safe whatever that thread was doing.
  void close();

 private:
  struct Mpi;

  std::unique_ptr<Mpi> mpi_;
  Index rank_ = 0;
  Index size_ = 1;
  Index ranks_on_node_ = 1;
};

}  // namespace skerry
