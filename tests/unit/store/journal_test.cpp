#include "store/journal.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "skerry/core/errors.hpp"
#include "store/hdf5.hpp"
#include "store/signal_window.hpp"
#include "support/plans.hpp"

namespace skerry::testing {
namespace {

using Kind = Entry::Kind;

const StudyHeader kStudy{"seed = 1\n", 3, 3};

SharedFile scratch() { return std::make_shared<File>(File::scratch()); }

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

std::optional<Journal> reopened(std::string_view bytes) {
  SharedFile file = scratch();
  file->write(0, bytes);
  return Journal::read(std::move(file));
}

TEST(Journal, StatesCountOnlyOnceTheirSnapshotFollows) {
  Journal journal(kStudy, scratch());
  journal.add(state(1, 0, "first"));
  EXPECT_FALSE(journal.begun(1));
  journal.add(entry_of(Kind::kSnapshot, 1, 0, some_record(false)) + state(1, 0, "second"));

  EXPECT_EQ(journal.island_entries(1, 0), state(1, 0, "first"));
  EXPECT_EQ(journal.copy_to(scratch(), kStudy).island_entries(1, 0), state(1, 0, "first"));
}

TEST(Journal, ACutOrDamagedJournalKeepsTheEntriesBefore) {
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
    ASSERT_FALSE(reopened(whole.substr(0, at))->damaged());
  }
}

Bytes evaluated(Index number, double seconds = 1.0) {
  const std::vector<LoggedEvaluation> log = {{0,
                                              number,
                                              {1.0 * number},
                                              {-1.0 * number},
                                              0.0,
                                              {Outcome::Status::kOk, 1, 0, seconds, "", {}}}};
  return entry_of(Kind::kEvaluations, 0, 0, log);
}

TEST(Journal, ADamagedByteCostsAtMostItsOwnEntry) {
  Journal journal(kStudy, scratch());
  for (Index number = 0; number < 6; ++number) journal.add(evaluated(number));
  const Bytes whole = journal.entries_after(0);
  for (std::size_t at = 0; at < whole.size() - evaluated(0).size(); ++at) {
    Bytes damaged = whole;
    damaged[at] ^= static_cast<char>(1 << at % 8);
    const auto read = reopened(damaged);
    ASSERT_TRUE(read && read->damaged()) << at;
    ASSERT_GE(read->evaluations(0).size(), 5) << at;
  }
}

TEST(SignalWindow, ASignalTakesBackTheLastSecondAndNoMore) {
  Journal journal(kStudy, scratch());
  SignalWindow window(1.0);
  for (Index number = 0; number < 10; ++number) {
    window.add(journal, evaluated(number), false, 0.3 * number);
  }
  EXPECT_EQ(journal.evaluations(0).size(), 10);  // a kill would lose none
  EXPECT_TRUE(window.in_doubt(3.6));
  EXPECT_FALSE(window.in_doubt(3.8));

  journal.cut_to(window.settled_length(journal, 2.9));
  EXPECT_EQ(journal.evaluations(0).size(), 7);
  EXPECT_EQ(reopened(journal.entries_after(0))->evaluations(0).size(), 7);
}

TEST(SignalWindow, ACrashAndWhatFollowsItAreWrittenOnlyOnceItHasPassed) {
  Journal journal(kStudy, scratch());
  SignalWindow window(1.0);
  window.add(journal, evaluated(0, 0.0), false, 0.0);
  EXPECT_FALSE(window.in_doubt(0.0));
  window.add(journal, evaluated(1, 0.0), true, 0.1);
  window.add(journal, evaluated(2, 0.0), false, 0.2);
  window.release(journal, 1.0);
  EXPECT_EQ(journal.evaluations(0).size(), 1);
  window.release(journal, 1.2);
  EXPECT_EQ(journal.evaluations(0).size(), 3);
}

TEST(Journal, SurvivesAResultsFileWhole) {
  const Path path = Path(::testing::TempDir()) / fmt::format("journal-{}.h5", getpid());
  const RunRecord finished = some_record(true);
  const std::vector<LoggedEvaluation> log = {
      {1, 7, {1, 2, 3}, {kNaN}, kNaN, {Outcome::Status::kTimedOut, 2, 137, 0.5, "Überlauf", {}}}};
  const Bytes logged = entry_of(Kind::kEvaluations, 2, 1, log);
  Journal journal(kStudy, scratch());
  journal.add(entry_of(Kind::kFinished, 0, 0, finished) + state(2, 1, "saved") +
              entry_of(Kind::kSnapshot, 2, 0, some_record(false)) + logged);
  journal.publish(path, {}, true);

  ResultsReader results(path);
  Journal copy(results.study(), scratch());
  copy.import(results);
  std::filesystem::remove(path);

  EXPECT_FALSE(results.complete());
  EXPECT_TRUE(copy.record(0) == to_bytes(finished));
  EXPECT_TRUE(copy.island_entries(2, 1) == state(2, 1, "saved") + logged);
}

TEST(Journal, ARunThatResumedOnAnotherPathKeepsItsBestPoint) {
  const RunRecord finished = some_record(true);
  for (const double logged : {finished.best / 2, finished.best * 2}) {
    const std::vector<LoggedEvaluation> log = {{0, 7, {1, 2, 3}, {logged}, 0.0, {}}};
    Journal journal(kStudy, scratch());
    journal.add(entry_of(Kind::kEvaluations, 1, 0, log) +
                entry_of(Kind::kFinished, 1, 0, finished));
    const auto again = reopened(journal.entries_after(0));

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
