#pragma once

#include <functional>
#include <optional>

#include "skerry/core/types.hpp"

namespace skerry {

struct Message {
  Index rank;  // the sender
  Bytes bytes;
};

// Each channel has one reader at a time on a rank.
enum class Channel { kControl, kRequest, kReply, kCollective };

inline constexpr Index kAnyRank = -1;

// One rank's messages, between processes or between threads. Those on one channel between two ranks
// arrive in the order sent. Messages own their bytes, so a rank may give up waiting at any moment.
class Mailbox {
 public:
  Mailbox(Index rank, Index size) : rank_(rank), size_(size) {}
  virtual ~Mailbox() = default;
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  Index rank() const { return rank_; }
  Index size() const { return size_; }
  virtual Index ranks_on_node() const { return 1; }

  // Neither of these ever blocks.
  virtual void send(Index rank, Channel channel, Bytes bytes) = 0;
  virtual std::optional<Message> poll(Channel channel, Index from) = 0;

  // These wait without burning a core. They keep calling `while_waiting`, which may throw.
  virtual Bytes receive(Channel channel, Index from) = 0;
  virtual void await_sends() {}
  std::function<void()> while_waiting = [] {};

  // On all ranks together: discards whatever is under way. Nothing is sent or received after it.
  virtual void close() {}

 private:
  Index rank_;
  Index size_;
};

}  // namespace skerry
