#include "api/embedding.hpp"

#include <thread>

#include "mpi/mpi_mailbox.hpp"
#include "runtime/thread_mailbox.hpp"

namespace skerry {
namespace {

class Callbacks final : public Observer {
 public:
  Callbacks(const Context& context, const std::function<void(const Journal&)>& cut_short)
      : context_(context), cut_short_(cut_short) {}

  void progress(const Journal& journal) override {
    if (context_.progress) context_.progress(journal.share_done());
  }
  void note(const std::string& message) override {
    if (context_.note) context_.note(message);
  }
  void cut_short(const Journal& journal) override {
    if (cut_short_) cut_short_(journal);
  }

 private:
  const Context& context_;
  const std::function<void(const Journal&)>& cut_short_;
};

}  // namespace

bool run_embedded(const Context& context, bool thread_wanted,
                  const std::function<void(Runtime&)>& body,
                  const std::function<void(const Journal&)>& cut_short) {
  auto mailbox =
      context.communicator != MPI_COMM_NULL ? open_mpi_mailbox(context.communicator) : nullptr;
  if (!mailbox || mailbox->size() == 1) mailbox = std::move(open_thread_mailboxes(1)[0]);
  const bool supervised = thread_wanted && (mailbox->size() == 1 || mpi_allows_threads());

  Callbacks observer(context, cut_short);
  Runtime runtime(*mailbox, observer, context.stop, supervised);
  {
    const std::jthread supervisor =
        supervised ? std::jthread([&] { runtime.supervise(); }) : std::jthread();
    runtime.execute([&] { body(runtime); });
  }
  runtime.rethrow_failure();
  return runtime.ending().status == Ending::Status::kDone;
}

}  // namespace skerry
