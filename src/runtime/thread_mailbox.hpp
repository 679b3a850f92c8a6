#pragma once

#include <memory>
#include <vector>

#include "mpi/mailbox.hpp"

namespace skerry {

// The mailboxes of so many threads, which take the place of ranks where there is no launcher.
std::vector<std::unique_ptr<Mailbox>> open_thread_mailboxes(Index count);

}  // namespace skerry
