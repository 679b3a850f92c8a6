#pragma once

#include "islands/communicator.hpp"
#include "mpi/mailbox.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {

// Collectives among consecutive ranks. They are made of plain messages because MPI's own cannot be
// abandoned, and a job must be able to end while some of its ranks are in one.
class RankGroup final : public Communicator {
 public:
  RankGroup(Mailbox& mailbox, Index first, Index size)
      : mailbox_(mailbox), first_(first), size_(size) {}

  Index rank() const override { return mailbox_.rank() - first_; }
  Index size() const override { return size_; }

  void share(std::span<double> reports, Index width) override;
  void swap(std::span<RowTransfer> outgoing, std::span<RowTransfer> incoming,
            Index length) override;
  void broadcast(std::span<double> numbers, Index root) override;
  void sum(PointsView ours, Index islands, Row total) override;
  std::vector<Bytes> gather(Bytes ours) override;

  Bytes broadcast(Bytes bytes, Index root);
  void barrier();

  // Gives every rank the first one's value.
  template <class T>
  void from_first(T& value) {
    if (size_ == 1) return;
    const Bytes bytes = broadcast(rank() == 0 ? to_bytes(value) : Bytes(), 0);
    if (rank() > 0) load_bytes(bytes, value);
  }

 private:
  void send(Index rank, Bytes bytes) {
    mailbox_.send(first_ + rank, Channel::kCollective, std::move(bytes));
  }
  Bytes receive(Index rank) { return mailbox_.receive(Channel::kCollective, first_ + rank); }

  Mailbox& mailbox_;
  Index first_;
  Index size_;
};

}  // namespace skerry
