#include <cmath>

#include "core/text.hpp"
#include "store/columns.hpp"
#include "store/results_schema.hpp"

namespace skerry {
namespace {

// The rows of a run lie together, in the order of the runs.
template <class Row>
std::vector<Row> read_rows(ColumnsReader& table, Index run) {
  std::vector<Row> rows;
  for (; table.left() > 0; table.advance()) {
    Index owner = 0;
    Row row{};
    table.peek(row_of(owner, row));
    if (owner != run) break;
    rows.push_back(std::move(row));
  }
  return rows;
}

void read_numbers(ColumnsReader& column, std::string_view name, Index count,
                  std::vector<double>& values) {
  for (Index i = 0; i < count; ++i, column.advance()) {
    column.peek(row_of(name, values.emplace_back()));
  }
}

}  // namespace

struct ResultsReader::Tables {
  explicit Tables(const Path& path) : file(path) {}

  Hdf5Reader file;
  Index version = file.expect(kResultsFormat, kResultsVersion);
  ColumnsReader runs{file, "/runs", "run"};
  ColumnsReader variables{file, "/variables", "run", version >= 2};
  ColumnsReader choices{file, "/choices", "run", version >= 2};
  ColumnsReader responses{file, "/responses", "run", version >= 2};
  ColumnsReader trace{file, "/trace", "run"};
  ColumnsReader improvements{file, "/improvements", "run"};
  ColumnsReader migrations{file, "/migrations", "run"};
  ColumnsReader evaluations{file, "/evaluations", "run"};
  ColumnsReader solution_x{file, "/solutions", "x"};
  ColumnsReader solution_constraints{file, "/solutions", "constraints"};
  ColumnsReader evaluated_x{file, "/evaluations", "x"};
  ColumnsReader evaluated_constraints{file, "/evaluations", "constraints"};
  ColumnsReader evaluated_responses{file, "/evaluations", "responses",
                                    file.has("/evaluations/responses")};
  Index last_run = -1;
};

ResultsReader::ResultsReader(const Path& path) : tables_(std::make_unique<Tables>(path)) {}

ResultsReader::~ResultsReader() = default;

StudyHeader ResultsReader::study() const {
  const Hdf5Reader& file = tables_->file;
  return {file.attribute<std::string>("/", "study"), file.attribute<Index>("/", "planned_runs"),
          file.attribute<Index>("/", "study_runs"), true,
          tables_->version < 2 ? "" : unescape_bytes(file.attribute<std::string>("/", "sources"))};
}

bool ResultsReader::complete() const {
  return tables_->file.attribute<Index>("/", "finished_runs") == study().runs;
}

std::optional<StoredRun> ResultsReader::next(bool details) {
  Tables& t = *tables_;
  if (t.runs.left() == 0) return std::nullopt;
  StoredRun stored;
  RunRecord& record = stored.record;
  RunExtras extras{.version = t.version};
  t.runs.peek(row_of(extras, record));
  t.runs.advance();
  if (extras.run <= t.last_run || extras.run >= kMaxRuns) {
    refuse("{} is damaged: its runs are out of order", t.file.path().string());
  }
  stored.run = t.last_run = extras.run;

  read_numbers(t.solution_x, "x", record.dimension, record.x);
  read_numbers(t.solution_constraints, "constraints", extras.constraints, record.constraints);
  if (std::isnan(record.best)) record.x.clear();
  record.responses = read_rows<ResponseRow>(t.responses, stored.run);
  if (!details) return stored;

  record.variables = read_rows<VariableRow>(t.variables, stored.run);
  record.choices = read_rows<ChoiceRow>(t.choices, stored.run);
  record.trace = read_rows<TraceRow>(t.trace, stored.run);
  record.improvements = read_rows<ImprovementRow>(t.improvements, stored.run);
  record.migrations = read_rows<MigrationRow>(t.migrations, stored.run);
  stored.evaluations = read_rows<LoggedEvaluation>(t.evaluations, stored.run);
  for (LoggedEvaluation& evaluation : stored.evaluations) {
    read_numbers(t.evaluated_x, "x", record.dimension, evaluation.x);
    read_numbers(t.evaluated_constraints, "constraints", extras.constraints, evaluation.outputs);
    read_numbers(t.evaluated_responses, "responses", std::ssize(record.responses),
                 evaluation.outputs);
  }
  return stored;
}

std::vector<ActivityTimes> ResultsReader::ranks() {
  std::vector<ActivityTimes> ranks;
  for (ColumnsReader table(tables_->file, "/ranks", "rank"); table.left() > 0; table.advance()) {
    Index rank = 0;
    table.peek(row_of(rank, ranks.emplace_back()));
  }
  return ranks;
}

Bytes ResultsReader::checkpoint(Index offset, Index length) const {
  const Hdf5Reader& file = tables_->file;
  if (!file.has("/checkpoint")) return {};
  const auto bytes = file.read<std::uint8_t>("/checkpoint/entries", offset, length);
  return {bytes.begin(), bytes.end()};
}

}  // namespace skerry
