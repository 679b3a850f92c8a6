#include "store/ledger.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "skerry/core/errors.hpp"
#include "store/hdf5.hpp"
#include "support/plans.hpp"

namespace skerry::testing {
namespace {

using Kind = Entry::Kind;

const StudyHeader kStudy{"seed = 1\n", 3, 3};

RunRecord some_record(bool finished) {
  RunRecord record = solve("etlbo", classic("sphere", 3), evaluations(300));
  if (!finished) record.stopped = RunRecord::kUnfinished;
  return record;
}

Bytes state(Index run, Index island, std::string_view text) {
  Bytes bytes;
  Entry{Kind::kIsland, run, island, text}.append_to(bytes);
  return bytes;
}

std::optional<Ledger> reopened(std::string_view bytes) {
  File file = File::scratch();
  file.write(0, bytes);
  return Ledger::from_journal(std::move(file));
}

TEST(Ledger, StatesCountOnlyOnceTheirSnapshotFollows) {
  Ledger ledger(kStudy, File::scratch());
  ledger.add(state(1, 0, "first"));
  EXPECT_FALSE(ledger.begun(1));
  ledger.add(entry_of(Kind::kSnapshot, 1, 0, some_record(false)) + state(1, 0, "second"));

  EXPECT_EQ(ledger.island_entries(1, 0), state(1, 0, "first"));
  EXPECT_EQ(ledger.copy_to(File::scratch()).island_entries(1, 0), state(1, 0, "first"));
}

TEST(Ledger, ACutOrDamagedJournalKeepsTheEntriesBefore) {
  const Bytes head =
      entry_of(Kind::kStudy, 0, 0, kStudy) + entry_of(Kind::kFinished, 0, 0, some_record(true));
  const Bytes whole = head + entry_of(Kind::kFinished, 2, 0, some_record(true));
  ASSERT_EQ(reopened(whole)->finished_runs(), 2);
  EXPECT_FALSE(reopened(whole.substr(0, 20)));

  for (std::size_t at = head.size(); at < whole.size(); at += at < head.size() + 40 ? 1 : 97) {
    ASSERT_EQ(reopened(whole.substr(0, at))->finished_runs(), 1);
    Bytes damaged = whole;
    damaged[at] ^= 0x40;
    ASSERT_EQ(reopened(damaged)->finished_runs(), 1);
  }
}

TEST(Ledger, SurvivesAResultsFileWhole) {
  const Path path = Path(::testing::TempDir()) / fmt::format("ledger-{}.h5", getpid());
  const RunRecord finished = some_record(true);
  const std::vector<LoggedEvaluation> log = {
      {1, 7, {1, 2, 3}, {kNaN}, kNaN, {Outcome::Status::kTimedOut, 2, 137, 0.5, "Überlauf"}}};
  const Bytes logged = entry_of(Kind::kEvaluations, 2, 1, log);
  Ledger ledger(kStudy, File::scratch());
  ledger.add(entry_of(Kind::kFinished, 0, 0, finished) + state(2, 1, "saved") +
             entry_of(Kind::kSnapshot, 2, 0, some_record(false)) + logged);
  ledger.publish(path, {}, true);

  ResultsReader results(path);
  Ledger copy(results.study(), File::scratch());
  copy.import(results);
  std::filesystem::remove(path);

  EXPECT_FALSE(results.complete());
  EXPECT_TRUE(copy.record(0) == to_bytes(finished));
  EXPECT_TRUE(copy.island_entries(2, 1) == state(2, 1, "saved") + logged);
}

TEST(Ledger, ARunThatResumedOnAnotherPathKeepsItsBestPoint) {
  const RunRecord finished = some_record(true);
  for (const double logged : {finished.best / 2, finished.best * 2}) {
    const std::vector<LoggedEvaluation> log = {{0, 7, {1, 2, 3}, {logged}, 0.0, {}}};
    Ledger ledger(kStudy, File::scratch());
    ledger.add(entry_of(Kind::kEvaluations, 1, 0, log) + entry_of(Kind::kFinished, 1, 0, finished));
    const auto again = reopened(ledger.journal().read(0, ledger.journal().size()));

    const auto record = from_bytes<RunRecord>(again->record(1));
    EXPECT_EQ(again->finished_runs(), 1);
    EXPECT_EQ(record.best, std::min(logged, finished.best));
    EXPECT_EQ(record.x, logged < finished.best ? log[0].x : finished.x);
  }
}

TEST(Hdf5, AFileThatAppearedMeanwhileIsNotReplaced) {
  const Path path = Path(::testing::TempDir()) / fmt::format("rival-{}.h5", getpid());
  Hdf5Writer late(path, "late", 1);
  EXPECT_FALSE(std::filesystem::exists(path));
  Hdf5Writer(path, "early", 1).commit(false);

  EXPECT_THROW(late.commit(false), std::runtime_error);
  EXPECT_EQ(Hdf5Reader(path).format(), "early");
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace skerry::testing
