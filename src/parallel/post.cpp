#include "parallel/post.hpp"

#include "parallel/calls.hpp"

namespace skerry {
namespace {

// A message goes as pieces of this length, ended by a shorter one.
constexpr std::size_t kPiece = std::size_t{1} << 30;

}  // namespace

bool Post::Transfer::done() {
  int finished = 0;
  MPI_Test(&request, &finished, MPI_STATUS_IGNORE);
  return finished != 0;
}

void Post::send(Index rank, Channel channel, Bytes bytes) {
  for (; bytes.size() >= kPiece; bytes.erase(0, kPiece)) {
    send_piece(rank, channel, bytes.substr(0, kPiece));
  }
  send_piece(rank, channel, std::move(bytes));
}

void Post::send_piece(Index rank, Channel channel, Bytes piece) {
  Transfer& transfer = leaving_.emplace_back(Transfer{{rank, std::move(piece)}, MPI_REQUEST_NULL});
  const Bytes& bytes = transfer.message.bytes;
  MPI_Isend(bytes.data(), to_count(std::ssize(bytes)), MPI_BYTE, to_count(rank),
            static_cast<int>(channel), communicator_, &transfer.request);
}

bool Post::all_sent() {
  while (!leaving_.empty() && leaving_.front().done()) leaving_.pop_front();
  return leaving_.empty();
}

std::optional<Message> Post::poll(Channel channel) {
  all_sent();
  Inbox& inbox = inboxes_[channel];
  // A probe that finds nothing then lets MPI take in what has come, so only the second one is sure.
  for (int misses = 0; misses < 2 && !inbox.arriving; ++misses) {
    int found = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, static_cast<int>(channel), communicator_, &found, &handle, &status);
    if (found == 0) continue;
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    Transfer& next = inbox.arriving.emplace(
        Transfer{{status.MPI_SOURCE, Bytes(length, '\0')}, MPI_REQUEST_NULL});
    MPI_Imrecv(next.message.bytes.data(), length, MPI_BYTE, &handle, &next.request);
  }
  if (!inbox.arriving || !inbox.arriving->done()) return std::nullopt;

  Message message = std::move(inbox.arriving->message);
  inbox.arriving.reset();
  if (message.bytes.size() == kPiece) {
    inbox.begun[message.rank] += message.bytes;
    return std::nullopt;
  }
  if (auto begun = inbox.begun.extract(message.rank)) message.bytes.insert(0, begun.mapped());
  return message;
}

}  // namespace skerry
