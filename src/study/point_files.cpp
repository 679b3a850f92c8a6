#include "study/point_files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "config/declarations.hpp"
#include "skerry/core/errors.hpp"
#include "study/variables.hpp"

namespace skerry {

void check_point_file(const std::string& path, std::string_view option) {
  if (std::error_code ignored; path == "-" || std::filesystem::is_other(path, ignored)) {
    refuse("{}: {} must be a plain file, since every rank reads it", option_origin(option), path);
  }
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    refuse("{}: there is no file {}", option_origin(option), path);
  }
}

bool is_hdf5(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\x89HDF";
}

TableOptions table_options(const ProblemOptions& options) {
  return {.encoding = options.encoding, .missing = {}, .decimal = options.decimal};
}

std::vector<Index> variable_columns(const TableHeader& header, bool by_name, const Space& space,
                                    std::string_view kind_of_point) {
  const std::string purpose = fmt::format(", which a {} point needs", kind_of_point);
  std::vector<Index> columns;
  for (Index i = 0; i < space.dimension(); ++i) {
    if (!by_name) {
      columns.push_back(i);
    } else if (space.coordinate_of(i) < 0) {
      columns.push_back(header.find(space.name(i)).value_or(kNoColumn));
    } else {
      columns.push_back(header.require(space.name(i), purpose));
    }
  }
  return columns;
}

std::optional<Index> own_column(const TableHeader& header, const Problem& problem,
                                const std::string& name) {
  if (const auto prefixed = header.find("skerry_" + name)) return prefixed;
  const auto found = header.find(name);
  if (!found) return std::nullopt;
  const std::string& spelt = header.names[*found];
  const bool taken = std::ranges::count(problem.space.variables(), spelt, &Variable::name) > 0 ||
                     std::ranges::count(problem.responses, spelt, &Response::name) > 0;
  return taken ? std::nullopt : found;
}

std::optional<Index> unnamed_output_column(const TableHeader& header, const Problem& problem,
                                           Index output) {
  const std::vector<std::string> names =
      output == 0
          ? std::vector<std::string>{"objective", "value"}
          : std::vector{fmt::format("constraint {}", output), fmt::format("constraint{}", output)};
  for (const std::string& name : names) {
    if (const auto found = own_column(header, problem, name)) return found;
  }
  return std::nullopt;
}

std::string_view unguarded(std::string_view cell) {
  const bool guarded = cell.starts_with('\'') && cell.find_first_of("=+-@") == 1;
  return cell.substr(guarded ? 1 : 0);
}

TableHeader unguarded(TableHeader header) {
  for (std::string& name : header.names) name = std::string(unguarded(name));
  return header;
}

double as_allowed(const Space& space, Index variable, double value) {
  const double step = space.variables()[variable].step;
  if (step == 0.0) return value + 0.0;  // adding zero turns -0 into 0
  const double nearest = space.nearest(variable, value);
  return std::abs(nearest - value) <= 1e-9 * step ? nearest : value;
}

void name_variables(const std::string& study, const std::string& path, RunRecord& run) {
  for (const Variable& v : declared_variables(from_record<StudyOptions>(study, path).problem)) {
    for (const double value : v.labels.empty() ? std::vector<double>() : v.choices) {
      run.choices.push_back(
          {std::ssize(run.variables), value, v.labels[static_cast<Index>(value)]});
    }
    run.variables.push_back({v.name, "", v.lower, v.upper, v.log_scaled});
  }
}

}  // namespace skerry
