#include "parallel/mpi_fabric.hpp"

#include <algorithm>

#include "core/activity.hpp"
#include "parallel/calls.hpp"

namespace skerry {
namespace {

constexpr int kShareTag = 1;
constexpr int kSwapTag = 2;

}  // namespace

template <class CountOf>
void MpiFabric::Parts::set(Index ranks, CountOf count_of) {
  counts.resize(ranks);
  offsets.resize(ranks + 1);
  for (Index r = 0; r < ranks; ++r) {
    counts[r] = to_count(count_of(r));
    offsets[r + 1] = to_count(Index{offsets[r]} + counts[r]);
  }
}

MpiFabric::MpiFabric(MPI_Comm parent, int colour) {
  const auto lock = lock_mpi();
  communicator_ = boost::mpi::communicator(parent, boost::mpi::comm_attach).split(colour);
  handle_ = *communicator_;
  rank_ = communicator_->rank();
  size_ = communicator_->size();
}

MpiFabric::~MpiFabric() {
  const auto lock = lock_mpi();
  communicator_.reset();
}

// Bruck's all-gather: before each round a rank has the reports of the `held` ranks from itself on,
// round the circle. It takes log2(P) rounds, where Open MPI's MPI_Iallgatherv takes P - 1.
void MpiFabric::share(std::span<double> reports, Index width) {
  const ActivityScope scope(
      Activity::kWaiting);  // this is where the faster islands wait for the slower
  const Blocks islands{std::ssize(reports) / width, size_};
  const auto post_circle = [&](auto post, Index peer, Index first, Index count) {
    for (const auto& [from, to] :
         {std::pair(first, std::min(first + count, size_)),
          std::pair(Index{0}, std::max<Index>(0, first + count - size_))}) {
      const Index length = (islands.first(to) - islands.first(from)) * width;
      if (length == 0) continue;
      post(&reports[islands.first(from) * width], to_count(length), MPI_DOUBLE, to_count(peer),
           kShareTag, handle_, &requests_.emplace_back());
    }
  };
  for (Index held = 1; held < size_; held *= 2) {
    const Index count = std::min(held, size_ - held);
    const Index ahead = (rank_ + held) % size_;
    requests_.clear();
    {
      const auto lock = lock_mpi();
      post_circle(MPI_Irecv, ahead, ahead, count);
      post_circle(MPI_Isend, (rank_ - held + size_) % size_, rank_, count);
    }
    await(requests_);
  }
}

// One message for each rank, described by the addresses of its rows, so nothing is copied here.
template <class Post>
void MpiFabric::post_by_rank(std::span<RowTransfer> parcels, Index length, Post post) {
  std::ranges::stable_sort(parcels, {}, &RowTransfer::rank);
  for (auto parcel = parcels.begin(); parcel != parcels.end();) {
    const Index rank = parcel->rank;
    addresses_.clear();
    for (; parcel != parcels.end() && parcel->rank == rank; ++parcel) {
      MPI_Get_address(parcel->row, &addresses_.emplace_back());
    }
    MPI_Datatype rows = MPI_DATATYPE_NULL;
    MPI_Type_create_hindexed_block(to_count(std::ssize(addresses_)), to_count(length),
                                   addresses_.data(), MPI_DOUBLE, &rows);
    MPI_Type_commit(&rows);
    post(MPI_BOTTOM, 1, rows, to_count(rank), kSwapTag, handle_, &requests_.emplace_back());
    MPI_Type_free(&rows);
  }
}

void MpiFabric::swap(std::span<RowTransfer> outgoing, std::span<RowTransfer> incoming,
                     Index length) {
  requests_.clear();
  {
    const auto lock = lock_mpi();
    post_by_rank(incoming, length, MPI_Irecv);
    post_by_rank(outgoing, length, MPI_Isend);
  }
  await(requests_);
}

void MpiFabric::broadcast(std::span<double> numbers, Index root) {
  complete([&](MPI_Request* request) {
    MPI_Ibcast(numbers.data(), to_count(std::ssize(numbers)), MPI_DOUBLE, to_count(root), handle_,
               request);
  });
}

// A reduction would add in an order that depends on the ranks. Instead each rank takes a slice of
// the coordinates from every island, adds in island order, and shares its slice of the total.
void MpiFabric::sum(PointsView ours, Index islands, Row total) {
  const Blocks holders{islands, size_};
  const Blocks slices{total.dimension(), size_};
  const Index our_slice = slices.size(rank_);
  outbox_.clear();
  for (Index r = 0; r < size_; ++r) {
    for (Index i = 0; i < ours.size(); ++i) {
      outbox_.insert(outbox_.end(), &ours[i](slices.first(r)), &ours[i](slices.first(r + 1)));
    }
  }
  inbox_.resize(islands * our_slice + 1);
  sent_.set(size_, [&](Index r) { return ours.size() * slices.size(r); });
  received_.set(size_, [&](Index r) { return holders.size(r) * our_slice; });
  complete([&](MPI_Request* request) {
    MPI_Ialltoallv(outbox_.data(), sent_.counts.data(), sent_.offsets.data(), MPI_DOUBLE,
                   inbox_.data(), received_.counts.data(), received_.offsets.data(), MPI_DOUBLE,
                   handle_, request);
  });

  double* sums = &total(slices.first(rank_));
  std::fill_n(sums, our_slice, 0.0);
  for (Index k = 0; k < islands; ++k) {
    for (Index i = 0; i < our_slice; ++i) sums[i] += inbox_[k * our_slice + i];
  }
  share(total.coordinates(), 1);
}

std::vector<Bytes> MpiFabric::gather(Bytes ours) {
  const ActivityScope scope(Activity::kWaiting);
  Index length = std::ssize(ours);
  std::vector<Index> lengths(rank_ == 0 ? size_ : 0);
  complete([&](MPI_Request* request) {
    MPI_Igather(&length, 1, MPI_INT64_T, lengths.data(), 1, MPI_INT64_T, 0, handle_, request);
  });
  received_.set(std::ssize(lengths), [&](Index r) { return lengths[r]; });
  Bytes joined(received_.offsets.back(), '\0');
  complete([&](MPI_Request* request) {
    MPI_Igatherv(ours.data(), to_count(length), MPI_BYTE, joined.data(), received_.counts.data(),
                 received_.offsets.data(), MPI_BYTE, 0, handle_, request);
  });
  std::vector<Bytes> all(lengths.size());
  for (std::size_t r = 0; r < all.size(); ++r) {
    all[r] = joined.substr(received_.offsets[r], lengths[r]);
  }
  return all;
}

void MpiFabric::barrier() {
  const ActivityScope scope(Activity::kWaiting);
  complete([&](MPI_Request* request) { MPI_Ibarrier(handle_, request); });
}

Bytes MpiFabric::broadcast(Bytes bytes, Index root) {
  const ActivityScope scope(Activity::kWaiting);
  auto length = static_cast<double>(bytes.size());
  broadcast({&length, 1}, root);
  bytes.resize(static_cast<std::size_t>(length));
  complete([&](MPI_Request* request) {
    MPI_Ibcast(bytes.data(), to_count(std::ssize(bytes)), MPI_BYTE, to_count(root), handle_,
               request);
  });
  return bytes;
}

}  // namespace skerry
