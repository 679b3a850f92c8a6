#pragma once

#include <span>
#include <vector>

#include "skerry/core/points.hpp"

namespace skerry {

// Splits `items` into consecutive blocks, one for each of `holders`, as evenly as can be.
struct Blocks {
  Index items;
  Index holders;

  Index first(Index holder) const { return holder * items / holders; }
  Index size(Index holder) const { return first(holder + 1) - first(holder); }
  Index holder_of(Index item) const { return ((item + 1) * holders - 1) / items; }
};

// One row of numbers on its way to, or from, another rank.
struct RowTransfer {
  Index rank;
  double* row;
};

// Joins the ranks that hold a run's islands, which lie on them in Blocks. All ranks make the same
// calls in the same order. This base class is the communicator of a single rank.
class Communicator {
 public:
  virtual ~Communicator() = default;

  virtual Index rank() const { return 0; }
  virtual Index size() const { return 1; }

  // `reports` has `width` numbers for each island: ours are filled in, and all are on return.
  virtual void share(std::span<double> /*reports*/, Index /*width*/) {}

  // Rows between two ranks arrive in the order sent. The lists may be reordered.
  virtual void swap(std::span<RowTransfer> /*outgoing*/, std::span<RowTransfer> /*incoming*/,
                    Index /*length*/) {}

  virtual void broadcast(std::span<double> /*numbers*/, Index /*root*/) {}

  // Adds up one row for each of `islands`, in island order, whichever ranks hold them.
  virtual void sum(PointsView ours, Index /*islands*/, Row total) { sum_points(ours, total); }

  // Every rank's bytes on rank 0, and nothing elsewhere.
  virtual std::vector<Bytes> gather(Bytes ours) { return {std::move(ours)}; }
};

}  // namespace skerry
