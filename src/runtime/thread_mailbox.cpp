#include "runtime/thread_mailbox.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>

namespace skerry {
namespace {

struct Inbox {
  std::mutex mutex;
  std::condition_variable filled;
  std::list<std::pair<Channel, Message>> messages;

  std::optional<Message> take(Channel channel, Index from) {
    const auto found = std::ranges::find_if(messages, [&](const auto& held) {
      return held.first == channel && (from == kAnyRank || held.second.rank == from);
    });
    if (found == messages.end()) return std::nullopt;
    Message message = std::move(found->second);
    messages.erase(found);
    return message;
  }
};

class ThreadMailbox final : public Mailbox {
 public:
  ThreadMailbox(std::shared_ptr<std::vector<Inbox>> inboxes, Index rank)
      : Mailbox(rank, std::ssize(*inboxes)),
        inboxes_(std::move(inboxes)),
        own_((*inboxes_)[rank]) {}

  void send(Index to, Channel channel, Bytes bytes) override {
    Inbox& inbox = (*inboxes_)[to];
    {
      const std::lock_guard lock(inbox.mutex);
      inbox.messages.emplace_back(channel, Message{rank(), std::move(bytes)});
    }
    inbox.filled.notify_one();
  }

  std::optional<Message> poll(Channel channel, Index from) override {
    const std::lock_guard lock(own_.mutex);
    return own_.take(channel, from);
  }

  Bytes receive(Channel channel, Index from) override {
    constexpr std::chrono::milliseconds kBetweenChecks(20);
    for (std::optional<Message> message;; while_waiting()) {
      std::unique_lock lock(own_.mutex);
      const auto arrived = [&] { return (message = own_.take(channel, from)).has_value(); };
      if (arrived() || own_.filled.wait_for(lock, kBetweenChecks, arrived)) {
        return std::move(message->bytes);
      }
    }
  }

 private:
  std::shared_ptr<std::vector<Inbox>> inboxes_;
  Inbox& own_;
};

}  // namespace

std::vector<std::unique_ptr<Mailbox>> open_thread_mailboxes(Index count) {
  const auto inboxes = std::make_shared<std::vector<Inbox>>(count);
  std::vector<std::unique_ptr<Mailbox>> mailboxes(count);
  for (Index rank = 0; rank < count; ++rank) {
    mailboxes[rank] = std::make_unique<ThreadMailbox>(inboxes, rank);
  }
  return mailboxes;
}

}  // namespace skerry
