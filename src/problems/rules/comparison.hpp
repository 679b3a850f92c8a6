#pragma once

#include <memory>
#include <string>
#include <vector>

#include "skerry/core/space.hpp"

namespace mu {
class Parser;
}

namespace skerry::rules {

// Two sides of a formula, which read their variables from one point.
class Comparison {
 public:
  enum class Kind {
    kAtMost,
    kBelow,
    kEqual,
    kCondition,  // true or false, with nothing to say how nearly
  };

  // "a < b <= c" and "a < b && b <= c" each give two. `point` must outlive them.
  static std::vector<Comparison> parse(const std::string& formula, const Space& space, Row point);

  // Its value at the point is the left side less the right, so above 0 where it is broken.
  struct Value {
    double excess;
    double size;  // of the sides, for judging rounding
  };
  Value evaluate() const;

  Kind kind = Kind::kAtMost;
  std::string formula;
  std::vector<Index> variables;

 private:
  std::shared_ptr<mu::Parser> left_;
  std::shared_ptr<mu::Parser> right_;
};

}  // namespace skerry::rules
