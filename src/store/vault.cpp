#include "store/vault.hpp"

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

}  // namespace

Vault::Vault(Destination destination)
    : destination_(std::move(destination)),
      may_replace_(destination_.resume || destination_.overwrite) {
  if (output().empty()) return;
  check_output(output(), may_replace_);
  claim();
  try {
    check_output(output(), may_replace_);  // again: we may have waited for a job that finished it
    stored_journal_ = Ledger::from_journal(File(journal_path(output()), O_RDONLY));
    if (!stored_journal_ && claim_.size() > 0 && !may_replace_) {
      refuse("{} is in the way, and is not a journal", journal_path(output()).string());
    }
    if (stored_journal_ && stored_journal_->has_work() && !may_replace_) {
      refuse("{} holds an unfinished job; add --resume to continue it, or --overwrite to drop it",
             journal_path(output()).string());
    }
    if (!destination_.resume) stored_journal_.reset();
    if (stored_journal_ && stored_journal_->study().holds_results != destination_.holds_results) {
      refuse("the unfinished job of {} is one of `skerry {}`", output().string(),
             destination_.holds_results ? "fit" : "run");
    }
    if (!destination_.resume || stored_journal_ || !fs::exists(output())) return;
    if (destination_.holds_results) stored_results_.emplace(output());
    finished_before_ = !stored_results_ || stored_results_->complete();
  } catch (const std::exception&) {
    abandon();
    throw;
  }
}

// Where the file system has no locks, two jobs may both go on. Each then writes journals and
// results of its own, renamed into place whole, so neither can damage the other's.
void Vault::claim() {
  const Path journal = journal_path(output());
  // The ranks of a killed launcher take a moment to die.
  constexpr double kPatience = 3.0;
  const double start = now();
  File::Lock lock{};
  while (true) {
    claim_ = File(journal, O_RDWR | O_CREAT);
    lock = claim_.try_lock();
    // The holder may have replaced the file between our opening and our locking it.
    const bool stale = lock == File::Lock::kTaken && !claim_.is_at(journal);
    if (!stale && (lock != File::Lock::kHeldByAnother || now() > start + kPatience)) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (lock == File::Lock::kHeldByAnother) {
    refuse("another job is writing {}; wait for it, or choose another --output", output().string());
  }
  if (lock == File::Lock::kTaken) {
    StagedFile::sweep(output());
    StagedFile::sweep(journal);
  }
}

std::optional<StudyHeader> Vault::stored_study() const {
  if (stored_journal_) return stored_journal_->study();
  if (stored_results_) return stored_results_->study();
  return std::nullopt;
}

void Vault::begin(StudyHeader study) {
  study.holds_results = destination_.holds_results;
  const auto fill = [&](File file) {
    if (stored_journal_) return stored_journal_->copy_to(std::move(file));
    Ledger ledger(study, std::move(file));
    if (stored_results_) ledger.import(*stored_results_);
    return ledger;
  };
  if (output().empty()) {
    ledger_ = fill(File::scratch());
  } else {
    replace_journal(fill);
  }
  stored_journal_.reset();
  stored_results_.reset();
  origin_ = now() - ledger_->seconds();
}

// The new file is locked before it takes the journal's name, so the claim has no gap.
void Vault::replace_journal(const std::function<Ledger(File)>& fill) {
  StagedFile staged(journal_path(output()));
  File claim(staged.path(), O_RDWR);
  claim.try_lock();
  Ledger filled = fill(File(staged.path(), O_RDWR, journal_path(output()).string()));
  staged.commit(true);
  ledger_ = std::move(filled);
  claim_ = std::move(claim);
}

void Vault::checkpoint() {
  const auto copy = [this](File file) { return ledger_->copy_to(std::move(file)); };
  if (output().empty()) {
    const Path name = unique_name();
    check_output(name, false);
    destination_.output = name;
    replace_journal(copy);
  } else if (ledger_->mostly_outdated()) {
    replace_journal(copy);
  }
  ledger_->add(entry_of(Entry::Kind::kSeconds, 0, 0, seconds()));
  ledger_->journal().sync();
  if (!destination_.holds_results || finished_before_) return;
  ledger_->publish(output(), {}, may_replace_);
  may_replace_ = true;  // it is ours now
}

void Vault::suspend() {
  checkpoint();
  if (destination_.holds_results) remove_journal();
}

void Vault::finish(const Write& write) {
  if (!output().empty() && !finished_before_) write(output(), may_replace_);
  remove_journal();
  finished_ = true;
}

void Vault::abandon() {
  if (begun() ? !ledger_->has_work() || finished_before_ : claim_.size() == 0) remove_journal();
}

void Vault::remove_journal() {
  std::error_code ignored;
  if (claim_.is_at(journal_path(output()))) fs::remove(journal_path(output()), ignored);
}

}  // namespace skerry
