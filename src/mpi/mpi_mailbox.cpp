#include "mpi/mpi_mailbox.hpp"

#include <array>
#include <boost/mpi/communicator.hpp>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace skerry {
namespace {

// MPI counts in int, so a message goes as pieces of this length, ended by a shorter one.
constexpr std::size_t kPiece = std::size_t{1} << 30;

// Seconds before a wait begins to sleep. Ranks in step usually meet well within the first.
constexpr double kCollectiveSpin = 1e-3;
constexpr double kMessageSpin = 50e-6;

// A blocked MPI call would burn its core, and hold the lock all the while. Sleeps grow with the
// wait, so they add at most a few percent to it.
template <class Done>
void poll_until(double spin_seconds, const std::function<void()>& meanwhile, Done done) {
  constexpr double kBeforeYielding = 20e-6;
  constexpr double kLongestSleep = 2e-3;
  if (done()) return;
  const double start = now();
  while (!done()) {
    const double waited = now() - start;
    if (waited < kBeforeYielding) continue;
    meanwhile();
    if (waited < spin_seconds) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::min(waited / 8, kLongestSleep)));
    }
  }
}

struct Transfer {
  Message message;
  MPI_Request request = MPI_REQUEST_NULL;

  bool done() {
    int finished = 0;
    MPI_Test(&request, &finished, MPI_STATUS_IGNORE);
    return finished != 0;
  }
};

class MpiMailbox final : public Mailbox {
 public:
  explicit MpiMailbox(const boost::mpi::communicator& own)
      : Mailbox(own.rank(), own.size()), communicator_(own) {
    MPI_Comm_set_errhandler(own, MPI_ERRORS_ARE_FATAL);  // we could recover from none
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(own, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    ranks_on_node_ = boost::mpi::communicator(node, boost::mpi::comm_take_ownership).size();
  }

  Index ranks_on_node() const override { return ranks_on_node_; }

  void send(Index rank, Channel channel, Bytes bytes) override {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    for (; bytes.size() >= kPiece; bytes.erase(0, kPiece)) {
      send_piece(rank, channel, bytes.substr(0, kPiece));
    }
    send_piece(rank, channel, std::move(bytes));
  }

  std::optional<Message> poll(Channel channel, Index from) override {
    const std::lock_guard lock(mutex_);
    if (closed_) return std::nullopt;
    // A probe that finds nothing then lets MPI take in what has come, so only a second is sure.
    auto message = take(channel, from);
    return message ? std::move(message) : take(channel, from);
  }

  Bytes receive(Channel channel, Index from) override {
    std::optional<Message> message;
    poll_until(channel == Channel::kCollective ? kCollectiveSpin : kMessageSpin, while_waiting,
               [&] { return (message = poll(channel, from)).has_value(); });
    return std::move(message->bytes);
  }

  void await_sends() override {
    poll_until(kCollectiveSpin, while_waiting, [this] {
      const std::lock_guard lock(mutex_);
      return closed_ || all_sent();
    });
  }

  // A message left under way could turn up in a later communicator of the caller's.
  void close() override {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    const auto discard = [this] {
      for (std::size_t c = 0; c < inboxes_.size(); ++c) {
        while (take(static_cast<Channel>(c), kAnyRank)) continue;
      }
    };
    for (Index under_way = 1; under_way != 0;) {
      discard();
      under_way = sent_less_received_;
      Transfer sum;
      MPI_Iallreduce(MPI_IN_PLACE, &under_way, 1, MPI_INT64_T, MPI_SUM, communicator_,
                     &sum.request);
      poll_until(kMessageSpin, discard, [&] { return sum.done(); });
    }
    poll_until(kMessageSpin, discard, [this] { return all_sent(); });
  }

 private:
  struct Inbox {
    std::optional<Transfer> arriving;
    std::map<Index, Bytes> begun;  // by sender: the pieces so far of a very long message
  };

  void send_piece(Index rank, Channel channel, Bytes piece) {
    all_sent();
    Transfer& transfer = leaving_.emplace_back(Transfer{{rank, std::move(piece)}});
    const Bytes& bytes = transfer.message.bytes;
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(rank),
              static_cast<int>(channel), communicator_, &transfer.request);
    ++sent_less_received_;
  }

  bool all_sent() {
    while (!leaving_.empty() && leaving_.front().done()) leaving_.pop_front();
    return leaving_.empty();
  }

  std::optional<Message> take(Channel channel, Index from) {
    Inbox& inbox = inboxes_[static_cast<int>(channel)];
    if (!inbox.arriving) {
      int found = 0;
      MPI_Message handle = MPI_MESSAGE_NULL;
      MPI_Status status;
      MPI_Improbe(from == kAnyRank ? MPI_ANY_SOURCE : static_cast<int>(from),
                  static_cast<int>(channel), communicator_, &found, &handle, &status);
      if (found == 0) return std::nullopt;
      int length = 0;
      MPI_Get_count(&status, MPI_BYTE, &length);
      Transfer& next = inbox.arriving.emplace(Transfer{{status.MPI_SOURCE, Bytes(length, '\0')}});
      MPI_Imrecv(next.message.bytes.data(), length, MPI_BYTE, &handle, &next.request);
    }
    if (!inbox.arriving->done()) return std::nullopt;

    --sent_less_received_;
    Message message = std::move(inbox.arriving->message);
    inbox.arriving.reset();
    if (message.bytes.size() == kPiece) {
      inbox.begun[message.rank] += message.bytes;
      return std::nullopt;
    }
    if (auto begun = inbox.begun.extract(message.rank)) message.bytes.insert(0, begun.mapped());
    return message;
  }

  std::mutex mutex_;
  boost::mpi::communicator communicator_;
  Index ranks_on_node_ = 1;
  std::deque<Transfer> leaving_;
  std::array<Inbox, 4> inboxes_;
  Index sent_less_received_ = 0;
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<Mailbox> open_mpi_mailbox(MPI_Comm communicator) {
  return std::make_unique<MpiMailbox>(
      boost::mpi::communicator(communicator, boost::mpi::comm_duplicate));
}

bool mpi_allows_threads() {
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  return level == MPI_THREAD_MULTIPLE;
}

}  // namespace skerry
