#include "study/starts.hpp"

#include <algorithm>
#include <set>

#include "config/declarations.hpp"
#include "core/known_points.hpp"
#include "core/rules.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"
#include "store/results.hpp"
#include "study/point_files.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

// Each variable's column: by name where both sides have names, and otherwise in order.
std::vector<Index> match_columns(const TableHeader& header, Index width, const Space& space) {
  const bool by_name = header.named && (!space.variables()[0].name.empty() || header.find("x1"));
  if (!by_name && width != space.dimension()) {
    refuse("{} has points of {} values, but the dimension is {}", header.source, width,
           space.dimension());
  }
  return variable_columns(header, by_name, space, "starting");
}

}  // namespace

Starts::Starts(const ProblemOptions& options) {
  for (const std::string& path : options.start) {
    check_point_file(path, "start");
    files_.push_back(is_hdf5(path) ? read_results(path) : read_csv(path, table_options(options)));
  }
}

Starts::File Starts::read_csv(const std::string& path, const TableOptions& options) {
  TableReader reader(path, options);
  File file{unguarded(reader.header()), {}, true};
  while (reader.next()) {
    Row& row = file.rows.emplace_back();
    row.where = fmt::format("{}:{}: row {}", path, reader.line(), file.rows.size());
    for (Index c = 0; c < std::ssize(reader.cells()); ++c) {
      row.cells.push_back({reader.number(c), std::string(unguarded(trim(reader.cells()[c])))});
    }
  }
  if (file.rows.empty()) refuse("{} has no starting point", path);
  return file;
}

Starts::File Starts::read_results(const std::string& path) {
  ResultsReader results(path);
  const std::vector<Variable> variables =
      declared_variables(from_record<StudyOptions>(results.study().toml, path).problem);
  File file{{path, {}, !variables.empty()}, {}};
  for (const Variable& variable : variables) file.header.names.push_back(variable.name);
  while (const auto run = results.next(false)) {
    const std::vector<double>& x = run->record.x;
    if (x.empty()) continue;
    Row& row = file.rows.emplace_back(
        Row{fmt::format("{}: run {}", path, run->run + 1), {}, run->record.problem});
    for (std::size_t i = 0; i < x.size(); ++i) {
      const auto word = i < variables.size() ? word_for(variables[i], x[i]) : std::nullopt;
      row.cells.push_back({word ? kNaN : x[i], word.value_or(fmt::format("{}", x[i]))});
    }
  }
  if (file.rows.empty()) refuse("{} has no run with a best point to start from", path);
  return file;
}

// An earlier study may hold many problems and dimensions: the nearest match is meant.
std::vector<const Starts::Row*> Starts::rows_for(const File& file, const Problem& problem) {
  const auto nearness = [&](const Row& row) {
    return std::pair(std::ssize(row.cells) == problem.space.dimension(),
                     row.problem == problem.name);
  };
  const auto nearest = nearness(*std::ranges::max_element(file.rows, {}, nearness));
  std::vector<const Row*> rows;
  for (const Row& row : file.rows) {
    if (nearness(row) == nearest) rows.push_back(&row);
  }
  return rows;
}

std::string Starts::table_with_results(const Problem& problem) const {
  for (const File& file : files_) {
    const auto has = [&](const Response& r) { return file.header.find(r.name).has_value(); };
    if (file.is_table && (std::ranges::any_of(problem.responses, has) ||
                          unnamed_output_column(file.header, problem, 0))) {
      return file.header.source;
    }
  }
  return {};
}

Points Starts::fitted_to(const Problem& problem) const {
  const Space& space = problem.space;
  Points points(space.dimension(), 0);
  std::set<std::vector<double>> seen;
  for (const File& file : files_) {
    const std::vector<const Row*> rows = rows_for(file, problem);
    const auto columns = match_columns(file.header, std::ssize(rows[0]->cells), space);
    for (const Row* row : rows) {
      std::vector<double> x;
      for (Index i = 0; i < space.dimension(); ++i) {
        const Variable& variable = space.variables()[i];
        x.push_back(variable.lower);
        if (columns[i] == kNoColumn) continue;
        const Cell& cell = row->cells[columns[i]];
        x[i] = variable.labels.empty() ? cell.number
                                       : parse_value(variable, cell.text).value_or(cell.number);
        x[i] = as_allowed(space, i, x[i]);
        check_value(space, i, x[i], cell.text, row->where);
      }
      if (const auto rule = problem.rules ? problem.rules->broken_by(*Point(x)) : std::nullopt) {
        refuse("{}: this starting point breaks the rule \"{}\"", row->where, *rule);
      }
      const bool known = problem.known && !problem.noisy && !problem.known->find(x).empty();
      if (!known && seen.insert(x).second) points.push_back(x);
    }
  }
  return points;
}

}  // namespace skerry
