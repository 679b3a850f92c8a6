#include "store/checkpoint_store.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>

#include <random>
#include <thread>

#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

namespace fs = std::filesystem;

Path unique_name() {
  const std::time_t time = std::time(nullptr);
  std::tm local{};
  localtime_r(&time, &local);
  return fmt::format("skerry-{:%Y%m%d-%H%M%S}-{:06x}.h5", local, std::random_device()() >> 8);
}

// Version 0.1 kept the journal beside a link, rather than beside the file that it names.
Path journal_beside_link(const Path& output) {
  std::error_code absent;
  const Path journal = output.string() + ".journal";
  return fs::is_symlink(output, absent) && fs::exists(journal, absent) ? journal : Path();
}

}  // namespace

CheckpointStore::CheckpointStore(Destination destination)
    : destination_(std::move(destination)),
      may_replace_(destination_.resume || destination_.overwrite) {
  if (output().empty()) return;
  check_output(output(), may_replace_);
  claim();
  try {
    check_output(output(), may_replace_);  // again: we may have waited for a job that finished it
    find_stored_job();
  } catch (const std::exception&) {
    abandon();
    throw;
  }
}

// Where the file system has no locks, two jobs may both go on. Each then writes journals and
// results of its own, renamed into place whole, so neither can damage the other's.
void CheckpointStore::claim() {
  journal_path_ = journal_path(output());
  // The ranks of a killed launcher take a moment to die.
  constexpr double kPatience = 3.0;
  const double start = now();
  File::Lock lock{};
  while (true) {
    claim_ = std::make_shared<File>(journal_path_, O_RDWR | O_CREAT);
    lock = claim_->try_lock();
    // The holder may have replaced the file between our opening and our locking it.
    const bool stale = lock == File::Lock::kTaken && !claim_->is_at(journal_path_);
    if (!stale && (lock != File::Lock::kHeldByAnother || now() > start + kPatience)) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (lock == File::Lock::kHeldByAnother) {
    refuse("another job is writing {}; wait for it, or choose another {}", output().string(),
           option_name("output"));
  }
  if (lock == File::Lock::kTaken) {
    StagedFile::sweep(output());
    StagedFile::sweep(journal_path_);
  }
}

void CheckpointStore::find_stored_job() {
  const Path old = journal_beside_link(output());
  const bool moved = claim_->size() == 0 && !old.empty();
  stored_journal_ = Journal::read(moved ? std::make_shared<File>(old, O_RDONLY) : claim_);
  if (!stored_journal_ && claim_->size() > 0 && !destination_.overwrite) {
    refuse("{} is in the way, and is damaged or no journal; {} replaces it", journal_path_.string(),
           option_name("overwrite"));
  }
  if (stored_journal_ && stored_journal_->has_work() && !may_replace_) {
    refuse("{} holds an unfinished job; add {} to continue it, or {} to drop it",
           journal_path_.string(), option_name("resume"), option_name("overwrite"));
  }
  if (!destination_.resume) return stored_journal_.reset();

  bool any_worked = false;
  bool any_failed = false;
  const auto tally = [&](const StoredRun& run) {
    any_worked = any_worked || !run.record.x.empty();
    any_failed = any_failed || run.record.failed > 0;
  };
  if (stored_journal_) {
    stored_study_ = stored_journal_->study();
    if (stored_study_->holds_results != destination_.holds_results) {
      refuse("the unfinished job of {} is one of `skerry {}`", output().string(),
             destination_.holds_results ? "fit" : "run");
    }
    if (found_damage()) return find_checkpoint_for_repair();
    stored_journal_->for_each_run(false, tally);
  } else if (fs::exists(output()) && !destination_.holds_results) {
    finished_before_ = true;
  } else if (fs::exists(output())) {
    stored_study_ = stored_results_.emplace(output()).study();
    finished_before_ = stored_results_->complete();
    ResultsReader runs(output());
    for (auto run = runs.next(false); run && !any_worked; run = runs.next(false)) tally(*run);
  }

  if (!stored_study_ || any_worked) return;
  stored_study_->sources.clear();  // there are no values for an edit to spoil
  if (!any_failed) return;
  stored_journal_.reset();
  stored_results_.reset();
  finished_before_ = false;
}

// The output may be another job's, which this one was to replace.
void CheckpointStore::find_checkpoint_for_repair() {
  try {
    const StudyHeader study = stored_results_.emplace(output()).study();
    if (!stored_results_->complete() && study.toml == stored_study_->toml &&
        !first_edited(study.sources, stored_study_->sources)) {
      return;
    }
  } catch (const InputError&) {
    // There is none, so the journal's sound entries are all that we have.
  }
  stored_results_.reset();
}

void CheckpointStore::begin(StudyHeader study, Sources sources, SignalWindow window) {
  study.holds_results = destination_.holds_results;
  study.sources = sources.text();
  const auto continued = [&](SharedFile file) {
    if (stored_journal_ && !stored_results_) {
      return stored_journal_->copy_to(std::move(file), study);
    }
    Journal journal(study, std::move(file));
    if (stored_results_) journal.import(*stored_results_);
    if (stored_journal_) journal.supplement(*stored_journal_);
    return journal;
  };
  replace_journal([&](SharedFile file) {
    if (!extended_) return continued(std::move(file));
    return continued(std::make_shared<File>(File::scratch())).reopened_in(std::move(file));
  });
  std::error_code absent;
  fs::remove(journal_beside_link(output()), absent);
  stored_journal_.reset();
  stored_results_.reset();
  sources_ = std::move(sources);
  window_ = std::move(window);
  origin_ = now() - journal_->seconds();
}

// The new file is locked before it takes the journal's name, so the claim has no gap.
void CheckpointStore::replace_journal(const std::function<Journal(SharedFile)>& fill) {
  if (output().empty()) {
    journal_ = fill(std::make_shared<File>(File::scratch()));
    return;
  }
  StagedFile staged(journal_path_);
  auto file = std::make_shared<File>(staged.path(), O_RDWR, journal_path_.string());
  file->try_lock();
  Journal filled = fill(file);
  staged.commit(true, file.get());
  journal_ = std::move(filled);
  claim_ = std::move(file);
}

void CheckpointStore::add(std::string_view entries, bool crashed, double time) {
  constexpr double kBetweenChecks = 0.01;
  if (time > sources_checked_ + kBetweenChecks) {
    sources_checked_ = time;
    note_written_sources();
  }
  window_.add(*journal_, entries, crashed, time);
}

void CheckpointStore::note_written_sources() {
  if (!sources_.drop_written()) return;
  StudyHeader study = journal_->study();
  study.sources = sources_.text();
  journal_->add(entry_of(Entry::Kind::kStudy, 0, 0, study));
}

void CheckpointStore::retract(double time) {
  window_.release(*journal_, time);
  journal_->cut_to(window_.settled_length(*journal_, time));
  window_ = SignalWindow();
}

// What is not yet settled is copied as it stands, so that it can still be taken back.
void CheckpointStore::compact_journal() {
  const Index settled = window_.settled_length(*journal_, now());
  const Bytes rest = journal_->entries_after(settled);
  Index copied = 0;
  replace_journal([&](SharedFile file) {
    Journal copy = (rest.empty() ? *journal_ : journal_->up_to(settled))
                       .copy_to(std::move(file), journal_->study());
    copied = copy.length();
    copy.add(rest);
    return copy;
  });
  window_.shift(copied - settled);
}

void CheckpointStore::checkpoint() {
  const bool naming = output().empty() && destination_.names_itself;
  if (naming) {
    const Path name = unique_name();
    check_output(name, false);
    destination_.output = name;
    journal_path_ = journal_path(name);
  }
  if (naming || journal_->mostly_outdated()) compact_journal();
  if (output().empty()) return;
  note_written_sources();
  journal_->add(entry_of(Entry::Kind::kSeconds, 0, 0, seconds()));
  journal_->sync();
  if (!destination_.holds_results || finished_before_) return;
  journal_->publish(output(), {}, may_replace_);
  may_replace_ = true;  // it is ours now
}

void CheckpointStore::suspend() {
  window_.release(*journal_, kInfinity);
  checkpoint();
  if (destination_.holds_results) remove_journal();
}

void CheckpointStore::finish(const Write& write) {
  if (begun()) note_written_sources();
  if (!output().empty() && !finished_before_) write(output(), may_replace_);
  remove_journal();
  finished_ = true;
}

void CheckpointStore::abandon() {
  if (begun() ? !journal_->has_work() || finished_before_ : claim_ && claim_->size() == 0) {
    remove_journal();
  }
}

void CheckpointStore::remove_journal() {
  std::error_code ignored;
  if (claim_ && claim_->is_at(journal_path_)) fs::remove(journal_path_, ignored);
}

}  // namespace skerry
