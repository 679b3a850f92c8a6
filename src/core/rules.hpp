#pragma once

#include <optional>
#include <string>
#include <vector>

#include "skerry/core/points.hpp"

namespace skerry {

// What is known beforehand of the points that may be evaluated. Points are in the problem's box.
// Any thread may call.
class Rules {
 public:
  virtual ~Rules() = default;

  virtual bool hold_at(ConstRow x) const = 0;
  // The first rule, as it was written, that a point in the user's variables breaks.
  virtual std::optional<std::string> broken_by(ConstRow point) const = 0;
  // Moves a point that breaks a rule to a near one that keeps them all, as clamping does for
  // bounds.
  virtual void repair(Row x) const = 0;
  // The same for a point of a uniform sample, which should end within the region, not on its edge.
  virtual void spread(Row x) const = 0;
  // The rules to first order: a step d from x keeps each if normal . d <= room.
  struct Tangent {
    Point normal;
    double room;
  };
  virtual std::vector<Tangent> tangents_at(ConstRow x) const = 0;
  // Whether enough uniform points keep them for the others simply to be drawn again.
  virtual bool roomy() const = 0;
};

}  // namespace skerry
