#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/format.hpp"
#include "cli/run_report.hpp"
#include "cli/set_point_report.hpp"
#include "core/responses.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t kMostCoordinatesShown = 12;
constexpr std::size_t kMostFailuresShown = 3;
constexpr std::size_t kShownOfAFailure = 120;  // bytes at each end

std::string list_numbers(const std::vector<double>& numbers) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < std::min(numbers.size(), kMostCoordinatesShown); ++i) {
    texts.push_back(fmt::format("{:.8g}", numbers[i]));
  }
  if (numbers.size() > texts.size()) {
    texts.push_back(fmt::format("... (--json gives all {})", numbers.size()));
  }
  return join(texts, " ");
}

void add_point(const std::vector<double>& x, const std::vector<Variable>& named, Rows& rows) {
  if (named.size() != x.size()) return rows.push_back({"x", list_numbers(x)});
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::string value = word_for(named[i], x[i]).value_or(fmt::format("{:.8g}", x[i]));
    rows.push_back({i == 0 ? "x" : "", printable(named[i].name + " = " + value)});
  }
}

void add_responses(const RunRecord& run, double tolerance, Rows& rows) {
  Rows table;
  for (const ResponseRow& row : run.responses) {
    table.push_back(describe_response(row, row.value, tolerance));
  }
  const bool judged = std::ranges::any_of(
      run.responses, [](const Response& r) { return !r.goal.empty() || r.limited(); });
  const char* heading = judged ? "best" : "example";
  for (const std::string& line : split(aligned(table), '\n')) {
    if (!line.empty()) rows.push_back({std::exchange(heading, ""), line});
  }
}

void add_failures(const std::vector<LoggedEvaluation>& log, Rows& rows) {
  const auto groups = group_failures(log);
  for (std::size_t k = 0; k < std::min(groups.size(), kMostFailuresShown); ++k) {
    std::string cause = log[groups[k].front()].outcome.cause();
    std::ranges::replace(cause, '\n', ' ');
    if (cause.size() > 2 * kShownOfAFailure + 20) {
      const std::size_t from = cause.rfind(' ', kShownOfAFailure);
      const std::size_t to = cause.find(' ', cause.size() - kShownOfAFailure);
      if (from < to && to != std::string::npos) cause.replace(from, to - from, " ...");
    }
    rows.push_back({k == 0 ? "failures" : "",
                    fmt::format("{} like: {}", grouped(std::ssize(groups[k])), cause)});
  }
}

std::string describe_stop(const RunRecord& run) {
  if (run.stopped == "target") return "reached the target";
  if (run.stopped == "time-limit") return "reached the time limit";
  if (run.stopped == "failures") return "gave up";
  if (run.stopped == "exhausted") {
    return run.algorithm.starts_with("grid") ? "completed the grid" : "tried every point";
  }
  if (run.stopped == "generations") return "ran all its generations";
  return run.finished() ? "spent its budget" : "unfinished";
}

std::string describe_schedule(const RunRecord& run, const StudyOptions& study) {
  std::string text = run.schedule;
  if (run.parallel != RunRecord::kUnknown) {
    text += fmt::format(", {} at once", grouped(run.parallel));
  }
  if (run.asynchronous()) return text + "; --seed makes a run repeatable";
  text += fmt::format("; to repeat it, give --seed {}", run.seed);
  if (!study.parallel || run.islands > 1) text += fmt::format(" --islands {}", run.islands);
  return study.parallel ? text + fmt::format(" --parallel {}", *study.parallel) : text;
}

std::string describe_noise(const RunRecord& run) {
  if (std::isnan(run.standard_error)) {
    return "this is the luckiest single evaluation; expect a worse value at its point";
  }
  return fmt::format("this is a mean of fresh evaluations, with a standard error of {:.2g}",
                     run.standard_error);
}

std::string describe_run(const StoredRun& stored, const StudyOptions& study) {
  const RunRecord& run = stored.record;
  std::string islands = counted(run.islands, "island");
  if (run.islands > 1) islands += fmt::format(" ({} migration)", run.migration);
  Rows rows = {
      {"problem", fmt::format("{}{}, {}", run.problem,
                              run.shifted ? fmt::format(" (instance {})", run.instance) : "",
                              counted(run.dimension, "variable"))},
      {"algorithm", fmt::format("{}, {}, seed {}", run.algorithm, islands, run.seed)},
      {"schedule", describe_schedule(run, study)}};
  if (run.x.empty()) {
    rows.push_back({"best", run.evaluations > 0 ? "none: every evaluation failed" : "none yet"});
  } else {
    const Rows set_points = set_point_rows(study.problem, run);
    if (run.responses.empty()) {
      rows.push_back(
          {"best", set_points.empty() ? fmt::format("{:.10g}", run.best) : set_points[0][1]});
    }
    add_responses(run, study.problem.tolerance.value_or(Problem().tolerance), rows);
    if (study.problem.noisy || !std::isnan(run.standard_error)) {
      rows.push_back({"noise", describe_noise(run)});
    }
    if (!run.feasible()) {
      rows.push_back(
          {"infeasible",
           fmt::format("no feasible point was found; this is the least violating, by {:.6g}",
                       run.violation)});
    }
    if (!std::isnan(run.error())) rows.push_back({"error", fmt::format("{:.4g}", run.error())});
    if (set_points.empty()) add_point(run.x, declared_variables(study.problem), rows);
    if (!set_points.empty()) rows.insert(rows.end(), set_points.begin() + 1, set_points.end());
    if (!run.constraints.empty() && run.responses.empty()) {
      rows.push_back({"constraints", list_numbers(run.constraints)});
    }
  }
  rows.push_back(
      {"evaluations",
       fmt::format("{}{} in {}; {}", grouped(run.evaluations),
                   run.failed > 0 ? fmt::format(" ({} failed)", grouped(run.failed)) : "",
                   duration(run.seconds), describe_stop(run))});
  add_failures(stored.evaluations, rows);
  return aligned(rows);
}

// The finished runs of one algorithm on one problem and dimension, over instances and seeds.
struct Group {
  std::string problem;
  Index dimension;
  std::string algorithm;
  bool maximize;
  bool by_error;
  Index runs = 0;
  double evaluations = 0.0;
  double seconds = 0.0;
  std::vector<double> values = {};  // of the feasible ones

  void add(const RunRecord& run) {
    ++runs;
    evaluations += static_cast<double>(run.evaluations);
    seconds += run.seconds;
    if (run.feasible()) values.push_back(by_error ? run.error() : run.best);
  }

  std::vector<std::string> row() {
    std::ranges::sort(values);
    if (maximize) std::ranges::reverse(values);
    const Index n = std::ssize(values);
    const auto shown = [n](auto value) { return n > 0 ? fmt::format("{:.5g}", value()) : "-"; };
    return {problem,
            std::to_string(dimension),
            algorithm,
            n == runs ? grouped(runs) : fmt::format("{} ({} feasible)", grouped(runs), grouped(n)),
            by_error ? "error" : "value",
            shown([&] { return values.front(); }),
            shown([&] { return std::midpoint(values[(n - 1) / 2], values[n / 2]); }),
            shown([&] { return values.back(); }),
            grouped(std::llround(evaluations / static_cast<double>(runs))),
            duration(seconds / static_cast<double>(runs))};
  }
};

// A problem's runs lie together, so only its groups are held.
class StudyTable {
 public:
  void add(const RunRecord& run) {
    if (!run.finished()) return;
    if (!groups_.empty() &&
        (groups_[0].problem != run.problem || groups_[0].dimension != run.dimension)) {
      close_groups();
    }
    const bool by_error = !std::isnan(run.optimum);
    auto group = std::ranges::find_if(groups_, [&](const Group& g) {
      return g.algorithm == run.algorithm && g.by_error == by_error;
    });
    if (group == groups_.end()) {
      group = groups_.insert(group,
                             {run.problem, run.dimension, run.algorithm, run.maximize, by_error});
    }
    group->add(run);
  }

  std::string text() {
    close_groups();
    return rows_.size() > 1 ? aligned(rows_) : "";
  }

 private:
  void close_groups() {
    for (Group& group : groups_) rows_.push_back(group.row());
    groups_.clear();
  }

  std::vector<Group> groups_;
  Rows rows_ = {{"problem", "D", "algorithm", "runs", "measure", "best", "median", "worst",
                 "evaluations", "time"}};
};

}  // namespace

std::vector<std::string> describe_response(const Response& response, double value,
                                           double tolerance) {
  constexpr double kBinding = 1e-3;  // of the limit
  std::vector<std::string> terms;
  if (!response.goal.empty()) terms.push_back(response.goal);
  for (const auto& [words, limit] : {std::pair("at least", response.at_least),
                                     {"at most", response.at_most},
                                     {"equals", response.equals}}) {
    if (!std::isnan(limit)) terms.push_back(fmt::format("{} {}", words, limit));
  }
  const bool equality = !std::isnan(response.equals);
  const double excess = excess_of(response, value) - (equality ? tolerance : 0.0);
  const char* state = excess > 0.0 ? ": broken" : excess > -kBinding && !equality ? ": binds" : "";
  if (std::isnan(value)) return {printable(response.name), join(terms, ", ")};
  const std::string shown = fmt::format("{} = {:.8g} {}", response.name, value, response.unit);
  return {printable(trim(shown)), join(terms, ", ") + state};
}

RunSource runs_in(const Journal& journal, bool json) {
  return [&journal, json](const auto& visit) {
    journal.for_each_run(reads_log(journal.study(), json), visit);
  };
}

void print_summary(Terminal& terminal, const RunSource& runs, const StudyOptions& study) {
  StudyTable table;
  std::string first;
  Index count = 0;
  runs([&](const StoredRun& run) {
    if (count++ == 0) first = describe_run(run, study);
    table.add(run.record);
  });
  terminal.print(count == 1 ? first : table.text());
}

}  // namespace skerry
