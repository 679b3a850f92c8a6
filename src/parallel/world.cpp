#include "parallel/world.hpp"

#include <algorithm>
#include <boost/mpi/environment.hpp>
#include <cstdlib>

#include "core/activity.hpp"
#include "core/text.hpp"
#include "parallel/calls.hpp"
#include "parallel/mpi_fabric.hpp"
#include "parallel/post.hpp"

namespace skerry {
namespace {

constexpr double kMessageSpin = 50e-6;

// Open MPI, PMIx, MPICH's and Intel's Hydra, MVAPICH, and Cray's two launchers.
bool has_process_manager() {
  constexpr std::array kMarks = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",   "PMI_ID",
                                 "MPIRUN_RANK",          "ALPS_APP_PE", "PALS_RANKID"};
  return std::ranges::any_of(kMarks, [](const char* name) { return std::getenv(name) != nullptr; });
}

Index slurm_number(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : parse_integer(text).value_or(0);
}

bool under_srun() { return slurm_number("SLURM_STEP_NUM_TASKS") > 1; }

Index count_ranks_on_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  return boost::mpi::communicator(node, boost::mpi::comm_take_ownership).size();
}

}  // namespace

bool srun_gave_no_mpi() {
  return under_srun() && !has_process_manager() && slurm_number("SLURM_PROCID") == 0;
}

struct World::Mpi {
  boost::mpi::environment environment{boost::mpi::threading::serialized};
  // Boost asks MPI to return its errors, but every one of them would be fatal to us anyway.
  int fatal = MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
  MpiFabric everyone{MPI_COMM_WORLD, 0};
  Post post;
};

World::World() {
  if (!has_process_manager() && !under_srun()) return;
  mpi_ = std::make_unique<Mpi>();
  rank_ = mpi_->everyone.rank();
  size_ = mpi_->everyone.size();
  ranks_on_node_ = count_ranks_on_node();
}

World::~World() = default;

void World::close() {
  if (!mpi_) return;
  lock_mpi().release();  // locked for good
  MPI_Finalize();
}

void World::barrier() {
  if (size_ > 1) mpi_->everyone.barrier();
}

Bytes World::broadcast(Bytes bytes, Index root) {
  return size_ > 1 ? mpi_->everyone.broadcast(std::move(bytes), root) : bytes;
}

std::vector<Bytes> World::gather(Bytes ours) {
  return size_ > 1 ? mpi_->everyone.gather(std::move(ours))
                   : Communicator().gather(std::move(ours));
}

std::unique_ptr<Communicator> World::split(std::optional<Index> team) {
  barrier();  // splitting blocks, with the lock held, so first make sure that all have come
  auto communicator = std::make_unique<MpiFabric>(MPI_COMM_WORLD, to_count(team.value_or(size_)));
  return team ? std::move(communicator) : nullptr;
}

void World::send(Index rank, Channel channel, Bytes bytes) {
  const auto lock = lock_mpi();
  mpi_->post.send(rank, channel, std::move(bytes));
}

void World::await_sends() {
  poll_until(kMessageSpin, [this] {
    const auto lock = lock_mpi();
    return mpi_->post.all_sent();
  });
}

std::optional<Message> World::poll(Channel channel) {
  if (size_ == 1) return std::nullopt;
  const auto lock = lock_mpi();
  return mpi_->post.poll(channel);
}

Message World::receive(Channel channel) {
  const ActivityScope scope(Activity::kWaiting);
  std::optional<Message> message;
  poll_until(kMessageSpin, [&] { return (message = poll(channel)).has_value(); });
  return std::move(*message);
}

}  // namespace skerry
