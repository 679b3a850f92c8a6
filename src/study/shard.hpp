#pragma once

#include "core/text.hpp"
#include "skerry/core/errors.hpp"
#include "study/job.hpp"

namespace skerry {

// Part `index`, from 1, of `count`. Runs are dealt to the parts in turn, which evens out their
// cost.
struct Shard {
  Index index = 1;
  Index count = 1;

  RunNumbers runs(Index study_runs) const {
    return {index - 1, count, ceil_div(std::max<Index>(0, study_runs - index + 1), count)};
  }
};

inline Shard read_shard(const Settings& settings) {
  const std::string text = settings.text("shard").value_or("1/1");
  const auto parts = split(text, '/');
  const Shard shard{parse_integer(parts.front()).value_or(0),
                    parse_integer(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.index < 1 || shard.index > shard.count || shard.count > kMaxRuns) {
    refuse("{} is \"{}\"; it must be I/N, with I from 1 to N", settings.where("shard"), text);
  }
  return shard;
}

}  // namespace skerry
