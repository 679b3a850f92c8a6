#include "cli/set_point_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/format.hpp"
#include "study/model_problem.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

// How much better than a typical row the answer should be, with its 90% interval.
struct Gain {
  double value;
  double lower;
  double upper;
};

Gain gain_of(const Reading& at, bool maximize) {
  if (maximize) return {at.value - at.typical, at.lower - at.typical, at.upper - at.typical};
  return {at.typical - at.value, at.typical - at.upper, at.typical - at.lower};
}

// To the decimal place of the resolution's first digit.
std::string rounded(double value, double resolution) {
  const double unit = std::pow(10.0, std::floor(std::log10(resolution)));
  const double steps = std::round(value / unit);
  return std::abs(steps) < 1e8 ? fmt::format("{:.8g}", steps * unit + 0.0)
                               : fmt::format("{:.8g}", value);
}

// A searched setting is given to a hundredth of its range or better, and within its bounds.
std::string setting(const Variable& variable, double value) {
  if (const auto word = word_for(variable, value)) return *word;
  const bool exact = variable.integer || !variable.choices.empty() || value == variable.lower ||
                     value == variable.upper;
  const double range = variable.log_scaled ? value : variable.upper - variable.lower;
  const double room = 2.0 * std::min(value - variable.lower, variable.upper - value);
  return rounded(value, exact ? 0.0 : std::clamp(room, 1e-4 * range, 1e-2 * range));
}

double resolution_of(const Reading& reading) { return (reading.upper - reading.lower) / 20.0; }

std::string with_interval(double value, double lower, double upper, double resolution) {
  return fmt::format("{}, 90% interval {} to {}", rounded(value, resolution),
                     rounded(lower, resolution), rounded(upper, resolution));
}

}  // namespace

std::vector<std::vector<std::string>> set_point_rows(const ProblemOptions& options,
                                                     const RunRecord& run) {
  const std::vector<Reading> readings = readings_at_best(options, run);
  if (readings.empty()) return {};
  const Reading& sought = readings[0];
  const double resolution = resolution_of(sought);
  std::vector<std::vector<std::string>> rows{{"best", rounded(run.best, resolution)}};
  const std::vector<Variable> variables = declared_variables(options);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    rows.push_back({i == 0 ? "x" : "",
                    printable(variables[i].name + " = " + setting(variables[i], run.x[i]))});
  }
  for (const Reading& reading : readings) {
    rows.push_back(
        {&reading == &sought ? "predicted" : "",
         fmt::format(
             "{} = {}{}{}", printable(reading.target),
             with_interval(reading.value, reading.lower, reading.upper, resolution_of(reading)),
             reading.doubt.empty() ? "" : "; not to be trusted, as ", reading.doubt)});
    if (std::abs(reading.plain - reading.value) <= resolution_of(reading)) continue;
    rows.push_back({"", fmt::format("the model itself says {}, but that rests on outlying readings",
                                    rounded(reading.plain, resolution_of(reading)))});
  }
  const auto [gain, lower, upper] = gain_of(sought, options.maximize);
  rows.push_back({"gain", fmt::format("{}, over a typical row at the same fixed inputs ({} = {}){}",
                                      with_interval(gain, lower, upper, resolution),
                                      printable(sought.target), rounded(sought.typical, resolution),
                                      lower > 0.0 ? "" : "; there may be none")});
  return rows;
}

void add_set_points(const ProblemOptions& options, const RunRecord& run, Json& json) {
  const std::vector<Reading> readings = readings_at_best(options, run);
  if (readings.empty()) return;
  for (const Reading& reading : readings) {
    json["predicted"].push_back({{"target", reading.target},
                                 {"value", reading.value},
                                 {"lower", reading.lower},
                                 {"upper", reading.upper},
                                 {"plain", reading.plain},
                                 {"typical", reading.typical},
                                 {"supported", reading.doubt.empty()}});
  }
  const auto [gain, lower, upper] = gain_of(readings[0], options.maximize);
  json["gain"] = {{"value", gain}, {"lower", lower}, {"upper", upper}};
}

}  // namespace skerry
