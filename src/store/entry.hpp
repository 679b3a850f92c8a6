#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "skerry/core/archive.hpp"
#include "store/files.hpp"

namespace skerry {

// One fact about a job. Entries have the same bytes in messages, journals and checkpoints.
struct Entry {
  // The numbers are part of the file format.
  enum class Kind : std::uint32_t {
    kStudy = 1,          // StudyHeader; the first, and again whenever it changes
    kFinished = 2,       // RunRecord
    kIsland = 3,         // an island's saved state, which counts once a snapshot follows
    kSnapshot = 4,       // RunRecord of an unfinished run, as of the island states before it
    kEvaluations = 5,    // LoggedEvaluations of an outside program, kept in the results
    kReplay = 6,         // LoggedEvaluations of a slow library, kept until a snapshot covers them
    kProgress = 7,       // RunProgress
    kFailure = 8,        // the text of a first failure
    kTask = 9,           // the result of a fit's task, which is numbered like a run
    kClock = 10,         // ClockReading of an island whose evaluations are journalled
    kSeconds = 11,       // the time that the job has run for
    kAsksAndTells = 12,  // AsksAndTells of an asynchronous run
    kFinalState = 13,    // an island's state at the end, from which a larger budget goes on
  };

  Kind kind;
  Index run = 0;
  Index island = 0;
  std::string_view payload = {};

  // With a header and a checksum.
  void append_to(Bytes& out) const;
  Index encoded_size() const;
};

// The seconds into its run at which an island began a generation.
struct ClockReading {
  Index generation;
  double seconds;
};

// What an asynchronous search did next, in order: -n asks for up to n points, and any other number
// tells the point with that id.
struct AsksAndTells {
  double seconds = 0.0;
  std::vector<Index> events;

  void fields(Archive& archive) {
    archive("s", seconds);
    archive("e", events);
  }
};

template <class T>
Bytes entry_of(Entry::Kind kind, Index run, Index island, const T& value) {
  Bytes bytes;
  Entry{kind, run, island, to_bytes(value)}.append_to(bytes);
  return bytes;
}

// Reads up to `length` bytes from `offset`.
using ByteSource = std::function<Bytes(Index offset, Index length)>;

// Visits each sound entry with its offset. Returns whether any was damaged, rather than just the
// last cut short.
bool scan_entries(const ByteSource& source,
                  const std::function<void(Index offset, std::string_view entry)>& visit);

// Takes the first entry off trusted bytes.
Entry pop_entry(std::string_view& bytes);

// Where a job aimed at this output keeps its journal.
Path journal_path(const Path& output);

}  // namespace skerry
