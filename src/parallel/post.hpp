#pragma once

#include <mpi.h>

#include <boost/mpi/communicator.hpp>
#include <list>
#include <map>

#include "parallel/world.hpp"

namespace skerry {

// Messages of any length, none of whose calls ever blocks. The caller holds the MPI lock.
class Post {
 public:
  Post() : communicator_(MPI_COMM_WORLD, boost::mpi::comm_duplicate) {}

  void send(Index rank, Channel channel, Bytes bytes);
  bool all_sent();
  std::optional<Message> poll(Channel channel);

 private:
  struct Transfer {
    Message message;
    MPI_Request request;

    bool done();
  };

  struct Inbox {
    std::optional<Transfer> arriving;
    std::map<Index, Bytes> begun;  // by sender: the pieces so far of a very long message
  };

  void send_piece(Index rank, Channel channel, Bytes piece);

  boost::mpi::communicator communicator_;
  std::list<Transfer> leaving_;
  std::map<Channel, Inbox> inboxes_;
};

}  // namespace skerry
