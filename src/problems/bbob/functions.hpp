#pragma once

#include <functional>

#include "problems/bbob/block.hpp"
#include "problems/bbob/instance.hpp"

namespace skerry::bbob {

// Gives each point of a block its value above the optimum, without the penalty.
using Formula = std::function<void(Block&)>;

struct Definition {
  Formula (*make)(const Instance&);
  bool rotated = true;
  double penalty = 0.0;  // the weight of the squared distance from the box
  bool penalty_per_variable = false;
};

// Functions are numbered from 1.
const Definition& definition(Index function);

}  // namespace skerry::bbob
