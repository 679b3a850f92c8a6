#include "study/job.hpp"

#include <algorithm>

#include "skerry/core/errors.hpp"
#include "study/team.hpp"

namespace skerry {
namespace {

constexpr double kDefaultCheckpointInterval = 60.0;

template <class T>
T from_root(World& world, const T& value) {
  return from_bytes<T>(world.broadcast(to_bytes(value)));
}

}  // namespace

Job::Job(Session& session, const OutputOptions& output, bool holds_results)
    : session_(session),
      station_(std::make_unique<Station>(session)),
      output_(output.path.value_or("")) {
  if (output.path && output_.empty()) refuse("{} is empty", option_origin("output"));
  if (output.resume && output_.empty()) {
    refuse("--resume needs --output, to name the job that it continues");
  }
  if (session.is_root()) {
    Office& office = session.office();
    const std::lock_guard lock(office.mutex);
    const Vault& vault =
        office.vault.emplace(Destination{output_, output.resume, output.overwrite, holds_results});
    office.checkpoint_interval = output.checkpoint_interval.value_or(kDefaultCheckpointInterval);
    stored_study_ = vault.stored_study().value_or(StudyHeader{}).toml;
    finished_before_ = vault.finished_before();
  }
  stored_study_ = from_root(session.world(), stored_study_);
  finished_before_ = from_root(session.world(), finished_before_);
}

Job::~Job() = default;

void Job::open(const std::shared_ptr<const Problem>& problem) { station_->open(problem); }

void Job::begin(const std::string& record, Index runs, Index study_runs) {
  session_.world().barrier();  // every rank has accepted its input, and opened its objectives
  with_vault([&](Vault& vault) { vault.begin({record, runs, study_runs}); });
}

void Job::run(const Runs& runs) {
  World& world = session_.world();
  Index unfinished = 0;
  with_vault([&](Vault&) { unfinished = session_.office().offer(runs.numbers, world.size()); });
  unfinished = from_root(world, unfinished);
  if (unfinished == 0) return;

  const Placement placement = place(world.rank(), world.size(), unfinished, runs.least_islands);
  const auto communicator =
      placement.team_size > 1 ? world.split(placement.team) : std::make_unique<Communicator>();
  Sharer sharer(world, placement.pool, [&](Origin origin, const Batch& batch) {
    station_->evaluate(*station_->open(runs.plan(origin.run)), origin, batch, kInfinity);
  });
  const bool sharing = placement.pool.has_spare_ranks();
  if (placement.team)
    Team(session_, *station_, *communicator, sharing ? &sharer : nullptr, runs).work();
  if (sharing) sharer.help_until_done(placement.team.has_value());
  ask_office(session_, {Request::Want::kReceipt});  // so all that we journalled has arrived
  world.barrier();
}

std::vector<RunRecord> Job::run(const std::vector<RunPlan>& plans) {
  const Index first = std::exchange(next_run_, next_run_ + std::ssize(plans));
  Index least_islands = kMaxIslands;
  for (const RunPlan& plan : plans) least_islands = std::min(least_islands, plan.layout.islands);
  run({{first, 1, std::ssize(plans)}, least_islands, [&](Index run) {
         return plans[run - first];
       }});

  std::vector<Bytes> stored;
  with_vault([&](Vault& vault) {
    for (Index run = first; run < next_run_; ++run) stored.push_back(vault.ledger().record(run));
  });
  std::vector<RunRecord> records;
  for (const Bytes& bytes : from_root(session_.world(), stored)) {
    records.push_back(from_bytes<RunRecord>(bytes));
  }
  return records;
}

std::vector<Bytes> Job::map(Index count, const std::function<Bytes(Index)>& task) {
  World& world = session_.world();
  const Index first = std::exchange(next_run_, next_run_ + count);
  with_vault([&](Vault&) { session_.office().offer({first, 1, count}, world.size()); });
  world.barrier();
  for (Request request{.want = Request::Want::kTickets, .tickets = 1};;) {
    const auto hand = from_bytes<std::vector<Ticket>>(ask_office(session_, request));
    if (hand.empty()) break;
    // A task has no state to save, so no checkpoint should wait for it.
    ask_office(session_, {.want = Request::Want::kRelease, .ends_snapshot = true});
    const ActivityScope scope(Activity::kEvaluating);
    request.entries.clear();
    Entry{Entry::Kind::kTask, hand[0].run, 0, task(hand[0].run - first)}.append_to(request.entries);
  }
  world.barrier();
  std::vector<Bytes> results(count);
  for (Index i = 0; i < count; ++i) {
    with_vault([&](Vault& vault) { results[i] = vault.ledger().record(first + i); });
    results[i] = world.broadcast(std::move(results[i]));
  }
  return results;
}

std::vector<ActivityTimes> Job::wind_down() {
  const ActivityTimes ours = session_.timesheet();
  station_->close_all();
  std::vector<ActivityTimes> ranks;
  for (const Bytes& bytes : session_.world().gather(to_bytes(ours))) {
    ranks.push_back(from_bytes<ActivityTimes>(bytes));
  }
  return ranks;
}

void Job::finish(const Vault::Write& write) {
  with_vault([&](Vault& vault) { vault.finish(write); });
}

void Job::with_vault(const std::function<void(Vault&)>& use) {
  if (!session_.is_root()) return;
  const std::lock_guard lock(session_.office().mutex);
  use(*session_.office().vault);
}

}  // namespace skerry
