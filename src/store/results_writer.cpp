#include "store/columns.hpp"
#include "store/results_schema.hpp"

namespace skerry {
namespace {

template <class Row>
void define(ColumnsWriter& table) {
  Index run = 0;
  Row row{};
  table.define(row_of(run, row));
}

template <class Row>
void add_rows(ColumnsWriter& table, Index run, std::vector<Row>& rows) {
  for (Row& row : rows) table.add(row_of(run, row));
}

void add_numbers(ColumnsWriter& column, std::span<double> values) {
  for (double& value : values) column.add(row_of("", value));
}

void add_causes(ColumnsWriter& column, const std::vector<LoggedEvaluation>& log) {
  std::vector<Index> causes(log.size());
  const auto groups = group_failures(log);
  for (Index g = 0; g < std::ssize(groups); ++g) {
    for (const Index place : groups[g]) causes[place] = g + 1;
  }
  for (Index& cause : causes) column.add(row_of("", cause));
}

}  // namespace

struct ResultsWriter::Tables {
  explicit Tables(const Path& path) : file(path, kResultsFormat, kResultsVersion) {}

  Hdf5Writer file;
  ColumnsWriter runs{file, "/runs"};
  ColumnsWriter variables{file, "/variables"};
  ColumnsWriter choices{file, "/choices"};
  ColumnsWriter responses{file, "/responses"};
  ColumnsWriter trace{file, "/trace"};
  ColumnsWriter improvements{file, "/improvements"};
  ColumnsWriter migrations{file, "/migrations"};
  ColumnsWriter evaluations{file, "/evaluations"};
  ColumnsWriter ranks{file, "/ranks"};
  ColumnsWriter solution_x{file, "/solutions"};
  ColumnsWriter solution_constraints{file, "/solutions"};
  ColumnsWriter causes{file, "/evaluations"};
  ColumnsWriter evaluated_x{file, "/evaluations"};
  ColumnsWriter evaluated_constraints{file, "/evaluations"};
  ColumnsWriter evaluated_responses{file, "/evaluations"};

  bool has_responses = false;
  Index finished_runs = 0;
  Index x_offset = 0;
  Index rank_count = 0;
  std::vector<std::uint8_t> checkpoint;
};

ResultsWriter::ResultsWriter(const Path& path, const StudyHeader& study)
    : tables_(std::make_unique<Tables>(path)) {
  Tables& t = *tables_;
  t.file.attribute("/", "study", study.toml);
  t.file.attribute("/", "sources", study.sources);
  t.file.attribute("/", "planned_runs", study.runs);
  t.file.attribute("/", "study_runs", study.study_runs);

  RunExtras extras;
  RunRecord record;
  double number = 0.0;
  Index cause = 0;
  t.runs.define(row_of(extras, record));
  define<VariableRow>(t.variables);
  define<ChoiceRow>(t.choices);
  define<ResponseRow>(t.responses);
  define<TraceRow>(t.trace);
  define<ImprovementRow>(t.improvements);
  define<MigrationRow>(t.migrations);
  define<LoggedEvaluation>(t.evaluations);
  define<ActivityTimes>(t.ranks);
  t.solution_x.define(row_of("x", number));
  t.solution_constraints.define(row_of("constraints", number));
  t.causes.define(row_of("cause", cause));
  t.evaluated_x.define(row_of("x", number));
  t.evaluated_constraints.define(row_of("constraints", number));
}

ResultsWriter::~ResultsWriter() = default;

void ResultsWriter::add(StoredRun& run) {
  Tables& t = *tables_;
  RunRecord& record = run.record;
  RunExtras extras{run.run,           record.error(),
                   record.feasible(), std::ssize(record.constraints),
                   t.x_offset,        std::ssize(record.responses)};
  t.runs.add(row_of(extras, record));
  t.finished_runs += record.finished() ? 1 : 0;

  std::vector<double> x = record.x;
  x.resize(record.dimension, kNaN);
  add_numbers(t.solution_x, x);
  add_numbers(t.solution_constraints, record.constraints);
  t.x_offset += record.dimension;

  add_rows(t.variables, run.run, record.variables);
  add_rows(t.choices, run.run, record.choices);
  add_rows(t.responses, run.run, record.responses);
  add_rows(t.trace, run.run, record.trace);
  add_rows(t.improvements, run.run, record.improvements);
  add_rows(t.migrations, run.run, record.migrations);
  add_rows(t.evaluations, run.run, run.evaluations);
  add_causes(t.causes, run.evaluations);
  if (double number = 0.0; extras.responses > 0 && !std::exchange(t.has_responses, true)) {
    t.evaluated_responses.define(row_of("responses", number));
  }
  for (LoggedEvaluation& evaluation : run.evaluations) {
    add_numbers(t.evaluated_x, evaluation.x);
    add_numbers(t.evaluated_constraints,
                std::span(evaluation.outputs).subspan(1, extras.constraints));
    add_numbers(t.evaluated_responses, std::span(evaluation.outputs).last(extras.responses));
  }
}

void ResultsWriter::add_rank(ActivityTimes times) {
  tables_->ranks.add(row_of(tables_->rank_count, times));
  ++tables_->rank_count;
}

void ResultsWriter::add_checkpoint(std::string_view entries) {
  std::vector<std::uint8_t>& buffer = tables_->checkpoint;
  buffer.insert(buffer.end(), entries.begin(), entries.end());
  if (std::ssize(buffer) < 32 * kBufferedRows) return;
  tables_->file.append("/checkpoint/entries", buffer);
  buffer.clear();
}

void ResultsWriter::commit(bool may_replace) {
  Tables& t = *tables_;
  for (ColumnsWriter* table :
       {&t.runs, &t.variables, &t.choices, &t.causes, &t.trace, &t.improvements, &t.migrations,
        &t.evaluations, &t.ranks, &t.solution_x, &t.solution_constraints, &t.evaluated_x,
        &t.evaluated_constraints, &t.responses, &t.evaluated_responses}) {
    table->flush();
  }
  if (!t.checkpoint.empty()) t.file.append("/checkpoint/entries", t.checkpoint);
  t.file.attribute("/", "finished_runs", t.finished_runs);
  t.file.commit(may_replace);
}

}  // namespace skerry
