#include "runtime/rank_group.hpp"

#include <algorithm>
#include <cstring>

#include "core/activity.hpp"

namespace skerry {
namespace {

void pack(std::span<const double> numbers, Bytes& bytes) {
  bytes.append(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
}

void unpack(std::string_view& bytes, std::span<double> numbers) {
  std::memcpy(numbers.data(), bytes.data(), numbers.size_bytes());
  bytes.remove_prefix(numbers.size_bytes());
}

// Calls use(rank, its rows) for each rank in the list.
template <class Use>
void by_rank(std::span<RowTransfer> rows, Use use) {
  std::ranges::stable_sort(rows, {}, &RowTransfer::rank);
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end =
        std::ranges::upper_bound(first, rows.end(), first->rank, {}, &RowTransfer::rank);
    use(first->rank, std::span(first, end));
    first = end;
  }
}

}  // namespace

// Bruck's all-gather, in log2(P) rounds: before each, a rank has the reports of the `held` ranks
// from itself on, round the circle.
void RankGroup::share(std::span<double> reports, Index width) {
  if (size_ == 1) return;
  const ActivityScope scope(Activity::kWaiting);  // here the faster islands wait for the slower
  const Blocks islands{std::ssize(reports) / width, size_};
  const auto arc = [&](Index first, Index count) {
    const auto between = [&](Index from, Index to) {
      return reports.subspan(islands.first(from) * width,
                             (islands.first(to) - islands.first(from)) * width);
    };
    return std::array{between(first, std::min(first + count, size_)),
                      between(0, std::max<Index>(0, first + count - size_))};
  };
  for (Index held = 1; held < size_; held *= 2) {
    const Index count = std::min(held, size_ - held);
    const Index ahead = (rank() + held) % size_;
    Bytes bytes;
    for (const auto part : arc(rank(), count)) pack(part, bytes);
    send((rank() - held + size_) % size_, std::move(bytes));
    bytes = receive(ahead);
    std::string_view rest = bytes;
    for (const auto part : arc(ahead, count)) unpack(rest, part);
  }
  mailbox_.await_sends();
}

void RankGroup::swap(std::span<RowTransfer> outgoing, std::span<RowTransfer> incoming,
                     Index length) {
  if (size_ == 1) return;
  by_rank(outgoing, [&](Index rank, auto rows) {
    Bytes bytes;
    bytes.reserve(rows.size() * length * sizeof(double));
    for (const RowTransfer& transfer : rows) pack(std::span(transfer.row, length), bytes);
    send(rank, std::move(bytes));
  });
  by_rank(incoming, [&](Index rank, auto rows) {
    const Bytes bytes = receive(rank);
    std::string_view rest = bytes;
    for (const RowTransfer& transfer : rows) unpack(rest, std::span(transfer.row, length));
  });
  mailbox_.await_sends();
}

// Down a binomial tree.
Bytes RankGroup::broadcast(Bytes bytes, Index root) {
  const ActivityScope scope(Activity::kWaiting);
  const Index place = (rank() - root + size_) % size_;
  for (Index informed = 1; informed < size_; informed *= 2) {
    if (place < informed && place + informed < size_) send((rank() + informed) % size_, bytes);
    if (place >= informed && place < 2 * informed) {
      bytes = receive((rank() - informed + size_) % size_);
    }
  }
  if (size_ > 1) mailbox_.await_sends();
  return bytes;
}

void RankGroup::broadcast(std::span<double> numbers, Index root) {
  if (size_ == 1) return;
  Bytes bytes;
  if (rank() == root) pack(numbers, bytes);
  bytes = broadcast(std::move(bytes), root);
  std::string_view rest = bytes;
  unpack(rest, numbers);
}

// A reduction would add in an order that depends on the ranks. Instead each rank takes a slice of
// the coordinates from every island, adds in island order, and shares its slice of the total.
void RankGroup::sum(PointsView ours, Index islands, Row total) {
  if (size_ == 1) return Communicator::sum(ours, islands, total);
  const Blocks slices{total.dimension(), size_};
  Bytes own;
  for (Index r = 0; r < size_; ++r) {
    Bytes bytes;
    for (Index i = 0; i < ours.size(); ++i) {
      pack(ours[i].coordinates().subspan(slices.first(r), slices.size(r)), bytes);
    }
    if (r == rank()) {
      own = std::move(bytes);
    } else if (!bytes.empty()) {
      send(r, std::move(bytes));
    }
  }

  const auto sums = total.coordinates().subspan(slices.first(rank()), slices.size(rank()));
  std::ranges::fill(sums, 0.0);
  std::vector<double> slice(sums.size());
  for (Index r = 0; r < size_ && !sums.empty(); ++r) {
    const Bytes bytes = r == rank() ? own : receive(r);
    for (std::string_view rest = bytes; !rest.empty();) {
      unpack(rest, slice);
      std::ranges::transform(sums, slice, sums.begin(), std::plus());
    }
  }
  share(total.coordinates(), 1);
}

std::vector<Bytes> RankGroup::gather(Bytes ours) {
  const ActivityScope scope(Activity::kWaiting);
  std::vector<Bytes> all;
  if (rank() > 0) {
    send(0, std::move(ours));
    mailbox_.await_sends();
    return all;
  }
  all.push_back(std::move(ours));
  for (Index r = 1; r < size_; ++r) all.push_back(receive(r));
  return all;
}

void RankGroup::barrier() {
  gather({});
  broadcast(Bytes(), 0);
}

}  // namespace skerry
