#include "runtime/job.hpp"

#include <algorithm>
#include <thread>

#include "runtime/thread_mailbox.hpp"
#include "runtime/worker.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr double kDefaultCheckpointInterval = 60.0;
// A scheduler's signal may reach a program up to a second before it reaches us.
constexpr double kSignalWindow = 1.1;
constexpr Index kMostLocalPrograms = 1024;

// Runs a function as it leaves its scope.
template <class Function>
struct AtExit {
  Function function;
  ~AtExit() { function(); }
};

}  // namespace

Job::Job(Runtime& runtime, const OutputOptions& output, Kind kind, bool names_itself)
    : runtime_(runtime), output_(output) {
  if (output.path == "") refuse("{} is empty", option_origin("output"));
  if (output.resume && !output.path) {
    refuse("{} needs {}, to name the job that it continues", option_name("resume"),
           option_name("output"));
  }
  // Claiming may wait for a dying job, and no lock is held meanwhile.
  std::unique_ptr<CheckpointStore> store;
  if (runtime.is_root()) {
    store = std::make_unique<CheckpointStore>(Destination{output.path.value_or(""), output.resume,
                                                          output.overwrite, kind == Kind::kStudy,
                                                          names_itself});
    stored_ = {store->stored_study().value_or(StudyHeader{}).toml, store->finished_before(),
               store->starts_afresh()};
  }
  runtime.with_root([&](RootState& root) {
    root.store = std::move(store);
    root.checkpoint_interval = output.checkpoint_interval.value_or(kDefaultCheckpointInterval);
  });
  runtime.ranks().from_first(stored_);
}

void Job::extend() {
  stored_.finished = false;
  with_store([](CheckpointStore& store) { store.extend(); });
}

void Job::begin(const JobOutline& outline) {
  std::string before;
  with_store([&](CheckpointStore& store) {
    if (store.stored_study()) before = store.stored_study()->sources;
  });
  const Sources sources(runtime_.is_root() ? outline.sources : std::vector<SourceFile>(), before);
  if (const auto edited = first_edited(before, sources.text()); edited && !output_.accept_edits) {
    refuse(
        "cannot resume {}: {} has changed since the job began, so old and new values would be "
        "mixed; add {} if "
        "the edit changed no values, or start again with {} in place of {}",
        *output_.path, *edited, option_name("accept-edits"), option_name("overwrite"),
        option_name("resume"));
  }
  runtime_.ranks().barrier();  // every rank has accepted its input, and opened its objectives
  with_store([&](CheckpointStore& store) {
    Observer& observer = runtime_.observer();
    if (starts_afresh()) {
      observer.note(
          fmt::format("every point in {} failed, so the job starts afresh", *output_.path));
    }
    if (store.found_damage()) {
      observer.note(fmt::format(
          "the journal of {} is damaged; going on from its sound entries and the last checkpoint",
          *output_.path));
    }
    StudyHeader study;
    study.toml = outline.record;
    study.runs = outline.runs;
    study.study_runs = outline.study_runs;
    store.begin(
        study, sources,
        SignalWindow(outline.has_programs && runtime_.may_be_signalled() ? kSignalWindow : 0.0));
  });
}

// Rank 0 has a scheduler for the runs for as long as `work` lasts.
void Job::schedule(const Runs& runs, Mailbox& replies,
                   const std::function<void(const Placement&)>& work) {
  const AtExit<std::function<void()>> drop{[this] { runtime_.drop_scheduler(); }};
  std::optional<Placement> placement;
  runtime_.with_root([&](RootState& root) {
    const auto [first, stride, count] = runs.numbers;
    Index unfinished = 0;
    for (Index i = 0; i < count; ++i) {
      unfinished += root.store->journal().finished(first + i * stride) ? 0 : 1;
    }
    if (unfinished == 0) return;
    placement = place(replies.size(), unfinished, runs);
    root.scheduler.emplace(*root.store, runs, *placement,
                           [&replies](Index worker, const Reply& reply) {
                             replies.send(worker, Channel::kReply, to_bytes(reply));
                           });
  });
  runtime_.ranks().from_first(placement);
  if (placement) work(*placement);
}

void Job::run(const Runs& given) {
  std::mutex planning;
  Runs runs = given;
  runs.plan = [&](Index run) {
    const std::lock_guard lock(planning);
    return given.plan(run);
  };

  // A lone process runs several programs at once by having threads take the place of ranks.
  const bool threads = runtime_.ranks().size() == 1 && runtime_.is_supervised() &&
                       runs.costliest == Problem::Kind::kProgram;
  const auto mailboxes =
      open_thread_mailboxes(threads ? std::min(runs.parallel.value_or(1), kMostLocalPrograms) : 0);
  for (const auto& mailbox : mailboxes) mailbox->while_waiting = [this] { runtime_.check(); };
  Mailbox& own = threads ? *mailboxes[0] : runtime_.mailbox();

  schedule(runs, own, [&](const Placement& placement) {
    std::vector<std::jthread> others;
    // An exception must end the job before it waits for the others.
    const bool done = runtime_.guard([&] {
      for (Index w = 1; w < std::ssize(mailboxes); ++w) {
        others.emplace_back([&, w, &objectives = runtime_.objectives(w)] {
          runtime_.guard([&] {
            Worker(runtime_, *mailboxes[w], objectives, runs).work(placement);
            objectives.close_all();
          });
        });
      }
      Worker(runtime_, own, runtime_.objectives(), runs).work(placement);
    });
    if (!done) runtime_.await_halt();
  });
}

std::vector<RunRecord> Job::run(const std::vector<RunPlan>& plans) {
  const Index first = std::exchange(next_run_, next_run_ + std::ssize(plans));
  Runs runs{
      {first, 1, std::ssize(plans)}, [&](Index run) { return plans[run - first]; }, kMaxIslands};
  for (const RunPlan& plan : plans) {
    runs.least_islands = std::min(runs.least_islands, plan.layout.islands);
    runs.costliest = std::max(runs.costliest, plan.problem->kind);
  }
  run(runs);
  std::vector<RunRecord> records;
  for (const Bytes& bytes : results(first, std::ssize(plans))) {
    records.push_back(from_bytes<RunRecord>(bytes));
  }
  return records;
}

std::vector<Bytes> Job::map(Index count, const std::function<Bytes(Index)>& task) {
  const Index first = std::exchange(next_run_, next_run_ + count);
  const Runs runs{{first, 1, count}};
  schedule(runs, runtime_.mailbox(), [&](const Placement&) {
    Worker worker(runtime_, runtime_.mailbox(), runtime_.objectives(), runs);
    while (true) {
      const Reply reply = worker.ask({.kind = Request::Kind::kRuns, .count = 1});
      if (reply.runs.empty()) break;
      worker.ask({Request::Kind::kStateless});
      runtime_.check();
      const ActivityScope scope(Activity::kEvaluating);
      const Index run = reply.runs[0].run;
      Entry{Entry::Kind::kTask, run, 0, task(run - first)}.append_to(worker.entries);
    }
    worker.ask({Request::Kind::kIdle});
  });
  return results(first, count);
}

std::vector<Bytes> Job::results(Index first, Index count) {
  std::vector<Bytes> all(count);
  for (Index i = 0; i < count; ++i) {
    with_store([&](CheckpointStore& store) { all[i] = store.journal().record(first + i); });
    all[i] = runtime_.ranks().broadcast(std::move(all[i]), 0);
  }
  return all;
}

std::vector<ActivityTimes> Job::wind_down() {
  const ActivityTimes ours = runtime_.times();
  runtime_.objectives().close_all();
  // A signal may be on its way that has already spoilt the last answers.
  for (bool in_doubt = runtime_.is_root(); in_doubt;) {
    with_store([&](CheckpointStore& store) {
      const double time = now();
      store.release(time);
      in_doubt = store.window().in_doubt(time);
    });
    if (in_doubt) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (runtime_.signalled()) runtime_.await_halt();
    runtime_.check();
  }
  std::vector<ActivityTimes> ranks;
  for (const Bytes& bytes : runtime_.ranks().gather(to_bytes(ours))) {
    ranks.push_back(from_bytes<ActivityTimes>(bytes));
  }
  return ranks;
}

void Job::with_store(const std::function<void(CheckpointStore&)>& use) {
  runtime_.with_root([&](RootState& root) { use(*root.store); });
}

}  // namespace skerry
