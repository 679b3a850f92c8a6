#pragma once

#include <mpi.h>

#include <boost/mpi/communicator.hpp>
#include <optional>

#include "islands/communicator.hpp"

namespace skerry {

// Flat buffers over a communicator of its own.
class MpiFabric final : public Communicator {
 public:
  // Makes its communicator by splitting `parent`, on all of that one's ranks together.
  MpiFabric(MPI_Comm parent, int colour);
  ~MpiFabric() override;
  MpiFabric(const MpiFabric&) = delete;
  MpiFabric& operator=(const MpiFabric&) = delete;

  Index rank() const override { return rank_; }
  Index size() const override { return size_; }

  void share(std::span<double> reports, Index width) override;
  void swap(std::span<RowTransfer> outgoing, std::span<RowTransfer> incoming,
            Index length) override;
  void broadcast(std::span<double> numbers, Index root) override;
  void sum(PointsView ours, Index islands, Row total) override;
  std::vector<Bytes> gather(Bytes ours) override;

  void barrier();
  Bytes broadcast(Bytes bytes, Index root);

 private:
  // The counts and offsets of a buffer that has one part for each rank.
  struct Parts {
    std::vector<int> counts;
    std::vector<int> offsets;

    template <class CountOf>
    void set(Index ranks, CountOf count_of);
  };

  template <class Post>
  void post_by_rank(std::span<RowTransfer> parcels, Index length, Post post);

  std::optional<boost::mpi::communicator> communicator_;
  MPI_Comm handle_;
  Index rank_;
  Index size_;

  Parts sent_;
  Parts received_;
  std::vector<double> outbox_;
  std::vector<double> inbox_;
  std::vector<MPI_Aint> addresses_;
  std::vector<MPI_Request> requests_;
};

}  // namespace skerry
