#pragma once

#include <deque>
#include <functional>
#include <list>
#include <vector>

#include "parallel/placement.hpp"
#include "parallel/world.hpp"
#include "skerry/core/objective.hpp"

namespace skerry {

// Whose evaluations a batch holds.
struct Origin {
  Index run = 0;
  Index island = 0;
};

// A batch, or part of one, that owns its data and so can travel.
struct Consignment {
  Origin origin;
  std::uint64_t stream = 0;
  Index width = 1;
  Points points;
  std::vector<Index> numbers;
  std::vector<double> outputs;
  double seconds = 0.0;  // spent evaluating it

  Consignment() = default;
  Consignment(Origin from, const Batch& batch);

  Batch batch();
  void fields(Archive& archive);
};

// A rank's side of its pool. Whenever it has nothing else to do, it evaluates what the broker
// deals.
class Sharer {
 public:
  using Work = std::function<void(Origin, const Batch&)>;

  struct Answer {
    Index evaluated;  // leading points
    double seconds;   // over all the ranks that took part
  };

  Sharer(World& world, Pool pool, Work work) : world_(world), pool_(pool), work_(std::move(work)) {}

  // Has the pool evaluate the batch, dealing no more of it after the deadline.
  Answer share(Origin origin, const Batch& batch, double deadline);

  // For a rank with no islands, or none any more: helps until the pool's holders all say this.
  void help_until_done(bool was_holder);

 private:
  Consignment work_until_answered();

  World& world_;
  Pool pool_;
  Work work_;
};

// Deals a pool's batches, first come first served, to its ranks as they come free. It runs on the
// supervising thread of the pool's first rank, so it answers while that rank evaluates.
class Broker {
 public:
  explicit Broker(World& world) : world_(world) {}

  // Handles the messages that have come. Returns whether the pool is in use.
  bool serve();

 private:
  struct Order {
    Index holder;
    Consignment whole;
    double deadline;
    Index dealt = 0;
    Index returned = 0;

    bool has_more() const {
      return dealt < whole.points.size() && (dealt == 0 || now() < deadline);
    }
  };

  struct Loan {
    Index rank;
    Order* order;
    Index first;
  };

  void read(const Message& message);
  void take_back(Index rank, const Consignment& part);
  void answer_finished_orders();
  void deal(Order& order);
  void dismiss();

  World& world_;
  Pool pool_;
  std::list<Order> orders_;
  std::vector<Loan> loans_;
  std::deque<Index> idle_;
  Index holders_done_ = 0;
};

}  // namespace skerry
