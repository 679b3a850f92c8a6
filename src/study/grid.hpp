#pragma once

#include <map>

#include "runtime/job.hpp"
#include "study/problem_setup.hpp"

namespace skerry {

// The plans of a study's runs, made as they are needed. The seed varies fastest, then the
// algorithm, the instance, the dimension and the problem.
class Grid {
 public:
  // Records in the options the defaults that it takes. They must outlive it.
  explicit Grid(StudyOptions& options);

  Index size() const { return std::ssize(choices_) * std::ssize(recipes_) * *options_.runs; }
  std::vector<Recipe>& recipes() { return recipes_; }
  const Problem& first_problem() { return *problem(0); }
  Limits limits_for(const Problem& problem) const;
  std::vector<SourceFile> sources() const;
  // What the user should know of the first problem's starting points and known points.
  std::vector<std::string> notes();

  // Makes every problem and layout once, and unless the job is finished opens the objectives, so
  // that bad input is refused before any work. The runs' numbers are left to the caller.
  Runs check(Job& job);

  RunPlan plan(Index run);

 private:
  std::shared_ptr<const Problem> problem(Index choice);
  bool keeps_log(const Problem& problem) const;
  const Layout& layout(const Problem& problem, Index recipe);

  const StudyOptions& options_;
  std::vector<ProblemChoice> choices_;
  std::vector<Recipe> recipes_;
  std::map<Index, std::shared_ptr<const Problem>> problems_;
  std::map<std::pair<Index, Index>, Layout> layouts_;
};

}  // namespace skerry
