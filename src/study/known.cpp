#include "study/known.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/responses.hpp"
#include "core/rules.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"
#include "store/results.hpp"
#include "study/own_problems.hpp"
#include "study/point_files.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

// The rows of one file after another.
class Collector {
 public:
  explicit Collector(const Problem& problem)
      : problem_(problem), x_(problem.space.dimension()), points_(problem.space.dimension(), 0) {}

  // The problem's responses if it has any, and otherwise its objective and constraints.
  Index value_count() const {
    return problem_.responses.empty() ? problem_.width() : std::ssize(problem_.responses);
  }

  void add(std::span<const double> x, std::span<const double> values) {
    const Space& space = problem_.space;
    for (Index i = 0; i < space.dimension(); ++i) {
      (*x_)(i) = as_allowed(space, i, x[i]);
      if (!space.allows(i, (*x_)(i))) {
        return leave_out("lie outside the variables' bounds or values",
                         [&] { return space.describe(i); });
      }
    }
    if (const auto rule = problem_.rules ? problem_.rules->broken_by(*x_) : std::nullopt) {
      return leave_out("break a rule", [&] { return *rule; });
    }
    points_.push_back((*x_).coordinates());
    outputs_.resize(outputs_.size() + problem_.width());
    const std::span row = std::span(outputs_).last(problem_.width());
    if (problem_.responses.empty()) {
      std::ranges::copy(values, row.begin());
    } else {
      outputs_from_responses(problem_.responses, values, row);
    }
  }

  template <class Detail>
  void leave_out(const char* reason, Detail detail) {
    auto& [count, first] = left_out_[reason];
    if (count++ == 0) first = (line > 0 ? fmt::format("line {}, ", line) : "") + detail();
  }

  Index line = 0;  // of the row that is being added, in a table

  void end_file(const std::string& path) {
    line = 0;
    std::vector<std::string> reasons;
    for (const auto& [reason, rows] : std::exchange(left_out_, {})) {
      reasons.push_back(fmt::format("{} that {} (first: {})", rows.first, reason, rows.second));
    }
    if (std::exchange(rows_before_, points_.size()) == points_.size()) {
      refuse("{}: {} has no point that can be used{}{}", option_origin("known"), path,
             reasons.empty() ? "" : ", only ", join(reasons, " and "));
    }
    if (reasons.empty()) return;
    notes_.push_back(
        fmt::format("{}: left out of the known points: {}", path, join(reasons, " and ")));
  }

  std::shared_ptr<const KnownPoints> finish() {
    auto known = std::make_shared<KnownPoints>(problem_, std::move(points_), std::move(outputs_));
    known->notes = std::move(notes_);
    return known;
  }

 private:
  const Problem& problem_;
  Point x_;
  Points points_;
  std::vector<double> outputs_;
  std::map<std::string_view, std::pair<Index, std::string>> left_out_;
  Index rows_before_ = 0;
  std::vector<std::string> notes_;
};

bool is_needed(const Problem& problem, Index value) {
  return problem.responses.empty() || spoils(problem.responses[value], kNaN);
}

std::vector<Index> value_columns(const TableHeader& header, const Problem& problem, Index count) {
  const Index dimension = problem.space.dimension();
  std::vector<Index> columns;
  for (Index v = 0; v < count; ++v) {
    const std::string name = !problem.responses.empty() ? problem.responses[v].name
                             : v == 0                   ? "objective"
                                                        : fmt::format("constraint {}", v);
    const auto found = !header.named               ? std::optional(dimension + v)
                       : problem.responses.empty() ? unnamed_output_column(header, problem, v)
                                                   : header.find(name);
    columns.push_back(found                   ? *found
                      : is_needed(problem, v) ? header.require(name, ", which a known point needs")
                                              : kNoColumn);
  }
  return columns;
}

// NaN for an empty cell.
double number_in(TableReader& reader, Index column) {
  const double number = reader.number(column);
  if (!std::isnan(number)) return number;
  const std::string_view text = trim(reader.cells()[column]);
  if (const auto infinite = parse_number(text); infinite && std::isinf(*infinite)) return *infinite;
  if (reader.text(column).empty()) return kNaN;
  refuse("{}:{}: {} is \"{}\", which is not a number", reader.header().source, reader.line(),
         reader.header().names[column], text);
}

void read_table(const std::string& path, const TableOptions& options, const Problem& problem,
                Collector& known) {
  TableReader reader(path, options);
  const TableHeader header = unguarded(reader.header());
  const Space& space = problem.space;
  const Index width = std::ssize(header.names);
  if (!header.named && width != space.dimension() + known.value_count()) {
    refuse("{} has no header and {} columns, but a known point has {} variables and {} results",
           path, width, space.dimension(), known.value_count());
  }
  const std::vector<Index> variables = variable_columns(header, header.named, space, "known");
  const std::vector<Index> results = value_columns(header, problem, known.value_count());
  const auto status = own_column(header, problem, "status");

  std::vector<double> x(variables.size());
  std::vector<double> values(results.size());
  while (reader.next()) {
    if (reader.is_summary()) continue;
    for (Index i = 0; i < space.dimension(); ++i) {
      const Variable& variable = space.variables()[i];
      const Index c = variables[i];
      x[i] = c == kNoColumn ? variable.lower
             : variable.labels.empty()
                 ? number_in(reader, c)
                 : parse_value(variable, unguarded(trim(reader.cells()[c]))).value_or(kNaN);
    }
    const std::string_view outcome = status ? trim(reader.cells()[*status]) : "";
    const bool failed = outcome == "failed" || outcome == "timed-out";
    Index lacking = -1;
    for (Index v = 0; v < std::ssize(values); ++v) {
      values[v] = failed || results[v] == kNoColumn ? kNaN : number_in(reader, results[v]);
      if (!failed && std::isnan(values[v]) && is_needed(problem, v)) lacking = results[v];
    }
    known.line = reader.line();
    if (lacking < 0) {
      known.add(x, values);
    } else {
      known.leave_out("lack a result", [&] { return header.names[lacking]; });
    }
  }
}

// Turns a stored run's points and outputs into this problem's.
class RunReader {
 public:
  RunReader(const std::string& path, const RunRecord& run, const Problem& problem)
      : run_(run), problem_(problem) {
    TableHeader header{path, {}};
    const bool named = !run.variables.empty() && !run.variables[0].name.empty();
    for (Index i = 0; i < run.dimension; ++i) header.names.push_back(run.variable_name(i));
    const bool by_name = named && !problem.space.variables()[0].name.empty();
    if (!by_name && run.dimension != problem.space.dimension()) {
      refuse("{} has points of {} values, but the dimension is {}", path, run.dimension,
             problem.space.dimension());
    }
    variables_ = variable_columns(header, by_name, problem.space, "known");
    if (by_name) refuse_unmatched_variables(path);
    match_outputs(path);
  }

  void add(std::span<const double> point, std::span<const double> outputs, Collector& known) {
    x_.clear();
    values_.clear();
    for (Index i = 0; i < std::ssize(variables_); ++i) {
      const Variable& variable = problem_.space.variables()[i];
      const Index c = variables_[i];
      const auto word = c == kNoColumn ? std::nullopt : run_.word_for(c, point[c]);
      x_.push_back(c == kNoColumn ? variable.lower
                   : word         ? parse_value(variable, *word).value_or(kNaN)
                                  : point[c]);
    }
    for (const Index c : outputs_) values_.push_back(c == kNoColumn ? kNaN : outputs[c]);
    known.add(x_, values_);
  }

 private:
  // Its values depended on a variable that this problem would not tell apart.
  void refuse_unmatched_variables(const std::string& path) const {
    for (Index c = 0; c < std::ssize(run_.variables); ++c) {
      const VariableRow& theirs = run_.variables[c];
      if (theirs.lower == theirs.upper || std::ranges::count(variables_, c) > 0) continue;
      refuse("{} varied {}, which is no variable here; add it with the value that it now has", path,
             theirs.name);
    }
  }

  void match_outputs(const std::string& path) {
    const Index constraints = std::ssize(run_.constraints);
    if (problem_.responses.empty() && constraints != problem_.constraints()) {
      refuse("{} has {} constraints, but this problem has {}", path, constraints,
             problem_.constraints());
    }
    for (Index c = 0; c <= constraints && problem_.responses.empty(); ++c) outputs_.push_back(c);
    for (const Response& ours : problem_.responses) {
      const auto theirs = std::ranges::find(run_.responses, ours.name, &Response::name);
      const bool found = theirs != run_.responses.end();
      if (!found && spoils(ours, kNaN)) refuse("{} has no response \"{}\"", path, ours.name);
      if (found && theirs->unit != ours.unit && !theirs->unit.empty() && !ours.unit.empty()) {
        refuse("{} has {} in {}, not in {}", path, ours.name, theirs->unit, ours.unit);
      }
      outputs_.push_back(found ? 1 + constraints + (theirs - run_.responses.begin()) : kNoColumn);
    }
  }

  const RunRecord& run_;
  const Problem& problem_;
  std::vector<Index> variables_;
  std::vector<Index> outputs_;
  std::vector<double> x_;
  std::vector<double> values_;
};

// A program may have been renamed, so a file of just one is taken at the user's word.
void read_results(const std::string& path, const Problem& problem, Collector& known) {
  std::set<std::string> names;
  ResultsReader outline(path);
  while (const auto stored = outline.next(false)) names.insert(stored->record.problem);
  const bool renamed =
      names.size() == 1 && (is_own_problem(*names.begin()) || is_own_problem(problem.name));
  bool any = false;
  ResultsReader results(path);
  while (auto stored = results.next()) {
    RunRecord& run = stored->record;
    const bool same = run.problem == problem.name && run.instance == problem.instance &&
                      run.shifted == problem.shifted && run.dimension == problem.space.dimension();
    if (!same && !renamed) continue;
    any = true;
    if (run.variables.empty()) name_variables(results.study().toml, path, run);
    RunReader reader(path, run, problem);
    bool logs_best = run.x.empty();
    for (const LoggedEvaluation& row : stored->evaluations) {
      reader.add(row.x, row.outputs, known);
      logs_best = logs_best || row.x == run.x;
    }
    if (!logs_best) reader.add(run.x, run.outputs(), known);
  }
  if (any) return;
  refuse("{}: {} has no run of {} with this dimension, instance and shift", option_origin("known"),
         path, problem.name);
}

}  // namespace

void refuse_outdated_known(const ProblemOptions& options, const std::vector<SourceFile>& sources) {
  for (const std::string& path : options.known) {
    if (!is_hdf5(path)) continue;
    const std::string then = ResultsReader(path).study().sources;
    const auto edited =
        then.empty() ? std::nullopt : first_edited(then, Sources(sources, then).text());
    if (!edited || std::ranges::count(options.known, *edited) > 0) continue;
    refuse(
        "{}: {} has changed since {} was made, so its values may no longer hold; add {} if the "
        "edit changed no values",
        option_origin("known"), *edited, path, option_name("accept-edits"));
  }
}

std::shared_ptr<const KnownPoints> read_known(const ProblemOptions& options,
                                              const Problem& problem) {
  Collector known(problem);
  for (const std::string& path : options.known) {
    check_point_file(path, "known");
    if (is_hdf5(path)) {
      read_results(path, problem, known);
    } else {
      read_table(path, table_options(options), problem, known);
    }
    known.end_file(path);
  }
  return known.finish();
}

}  // namespace skerry
