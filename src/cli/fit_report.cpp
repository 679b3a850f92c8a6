#include "cli/fit_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cli/format.hpp"
#include "cli/json.hpp"
#include "core/text.hpp"

namespace skerry {
namespace {

constexpr std::size_t kInputsShown = 10;

std::vector<RowSet> sets_in(const FitReport& report) {
  if (report.sets[kTestRows].rows.empty()) return {kTrainRows, kValidationRows};
  return {kTrainRows, kValidationRows, kTestRows};
}

void add_errors(Json& json, const FitReport& report, const ModelErrors& tried) {
  for (const RowSet set : sets_in(report)) {
    for (const auto& [name, value] : kMeasures) {
      json[kRowSetNames[set]][name] = tried.errors[set].*value;
    }
  }
}

std::vector<RowSet> adapted_sets_in(const FitReport& report) {
  std::vector<RowSet> sets{kValidationRows, kTestRows};
  std::erase_if(sets, [&](RowSet set) { return report.adapted[set].rows.empty(); });
  return sets;
}

// Each input with the delays at which it is used, in the user's order.
std::vector<std::pair<std::string, std::vector<Index>>> delays_of(const FeatureMap& map) {
  std::vector<std::pair<std::string, std::vector<Index>>> all;
  for (const Index input : map.table_order) {
    std::vector<Index>& delays = all.emplace_back(map.inputs[input], std::vector<Index>()).second;
    for (const Feature& feature : map.features) {
      if (feature.is_of_input() && feature.input == input) delays.push_back(feature.lag);
    }
    std::ranges::sort(delays);
    delays.erase(std::unique(delays.begin(), delays.end()), delays.end());
  }
  return all;
}

std::vector<std::string> calendar_of(const FeatureMap& map) {
  std::vector<std::string> cycles;
  for (const Feature& feature : map.features) {
    if (feature.is_calendar() && feature.part == 0) cycles.push_back(map.source_of(feature));
  }
  return cycles;
}

void add_log(Json& json, const FeatureMap& map, const FitReport& report) {
  for (const RowSet set : adapted_sets_in(report)) {
    const PredictedRows& rows = report.adapted[set];
    const Errors errors = Errors::of(rows.measured, rows.predicted);
    Json& entry = json[fmt::format("{}_adapted", kRowSetNames[set])];
    for (const auto& [name, value] : kMeasures) entry[name] = errors.*value;
    entry["rows"] = rows.rows.size();
    entry["coverage"] = rows.coverage();
  }
  json["time"] = map.time ? Json(map.time.column) : Json();
  json["calendar"] = calendar_of(map);
  if (map.delay == 0) return;
  for (const auto& [input, delays] : delays_of(map)) json["delays"][input] = delays;
}

Json document(const SoftSensor& model, const FitReport& report) {
  const FeatureMap& map = model.map;
  Json json = {{"model", model.kind},
               {"target", map.target},
               {"rows", report.sets[kTrainRows].rows.size()},
               {"inputs", pick(map.inputs, map.table_order)},
               {"lags", map.lags},
               {"evaluations", report.evaluations},
               {"seconds", report.seconds}};
  add_errors(json, report, report.compared[0]);
  for (const RowSet set : sets_in(report)) {
    json[kRowSetNames[set]]["rows"] = report.sets[set].rows.size();
    json[kRowSetNames[set]]["coverage"] = report.sets[set].coverage();
  }
  if (!json.contains("test")) json["test"] = nullptr;
  add_log(json, map, report);
  json["split"] = report.split;
  json["folds"] = report.folds;
  json["dropped"] = report.dropped;
  json["left_out"] = report.left_out;
  json["notes"] = report.notes;
  for (const ModelErrors& tried : std::span(report.compared).subspan(1)) {
    Json& entry = json[tried.role + 's'][tried.name] = {{"weight", tried.weight}};
    add_errors(entry, report, tried);
  }
  for (const auto& [input, share] : report.importance) json["importance"][input] = share;
  return json;
}

std::string figure(double value) {
  return std::isfinite(value) ? fmt::format("{:.4g}", value) : "-";
}
std::string percent(double share) { return fmt::format("{:.0f}%", 100.0 * share); }

std::string describe_log(const FeatureMap& map) {
  std::string text;
  if (map.time) {
    const std::vector<std::string> cycles = calendar_of(map);
    text = fmt::format("time: {}{}\n", join(map.time.columns(), " and "),
                       cycles.empty() ? "" : ", which also gives the " + join(cycles, ", "));
  }
  if (map.delay == 0) return text;
  std::vector<std::string> items;
  for (const auto& [input, delays] : delays_of(map)) {
    if (delays.back() > 0) items.push_back(fmt::format("{} {}", input, fmt::join(delays, ", ")));
  }
  return text +
         fmt::format("delays found, in rows: {}\n", items.empty() ? "none" : join(items, "; "));
}

std::string heading(const FeatureMap& map, const FitReport& report) {
  std::string text =
      fmt::format("{} from {}{}, on {} of {}\n", map.target,
                  map.inputs.empty() ? "its own past" : counted(std::ssize(map.inputs), "input"),
                  map.lags > 0 ? " with " + counted(map.lags, "lag") : "",
                  counted(std::ssize(report.sets[kTrainRows].rows), "row"), report.source);
  text += describe_log(map);
  for (const std::string& note : report.notes) text += note + '\n';
  return text;
}

std::string error_table(const FitReport& report) {
  std::vector<std::vector<std::string>> rows{
      {"", "RMSE", "MAE", "MAPE %", "largest", "R2", "in 90% interval"}};
  const auto add = [&rows](const std::string& name, const PredictedRows& set) {
    const Errors errors = Errors::of(set.measured, set.predicted);
    rows.push_back({name});
    for (const NamedMeasure& measure : kMeasures) {
      rows.back().push_back(figure(errors.*measure.value));
    }
    rows.back().push_back(percent(set.coverage()));
  };
  for (const RowSet set : sets_in(report)) add(kRowSetNames[set], report.sets[set]);
  for (const RowSet set : adapted_sets_in(report)) {
    add(fmt::format("{}, --adapt", kRowSetNames[set]), report.adapted[set]);
  }
  return aligned(rows);
}

std::string comparison(const FitReport& report) {
  std::vector<std::vector<std::string>> rows{{"RMSE of"}};
  for (const RowSet set : sets_in(report)) rows[0].emplace_back(kRowSetNames[set]);
  rows[0].emplace_back("weight");
  for (const ModelErrors& tried : std::span(report.compared).subspan(1)) {
    rows.push_back({tried.name});
    for (const RowSet set : sets_in(report)) {
      rows.back().push_back(figure(tried.errors[set].rmse));
    }
    if (tried.weight > 0.0) rows.back().push_back(percent(tried.weight));
  }
  return aligned(rows);
}

std::string ranking(const FitReport& report) {
  std::vector<std::string> items;
  for (const auto& [input, share] : report.importance) {
    if (items.size() == kInputsShown) {
      items.push_back(fmt::format("and {} more", report.importance.size() - kInputsShown));
      break;
    }
    const bool all_small = report.importance[0].share < 0.05;
    items.push_back(fmt::format("{} {:.{}f}%", input, 100.0 * share, all_small ? 1 : 0));
  }
  return "importance: " + join(items, ", ") + '\n';
}

std::string method(const SoftSensor& model, const FitReport& report) {
  const char* held_out = report.split == "forward"
                             ? "blocks of rows, each predicted from earlier ones only"
                         : report.split == "blocks" ? "blocks of rows, as neighbours are alike"
                                                    : "rows at random";
  std::string text = fmt::format("validation: {} of {}\n", counted(report.folds, "fold"), held_out);
  const double rmse = report.compared[0].errors[kValidationRows].rmse;
  for (const ModelErrors& tried : report.compared) {
    if (tried.role != "baseline") continue;
    if (tried.name == "untuned" && tried.weight == 1.0) {
      text += "tuning did not help on held-out rows, so the model is the untuned one\n";
    } else if (tried.name != "untuned" && tried.errors[kValidationRows].rmse <= rmse) {
      text +=
          fmt::format("warning: on held-out rows the model is no better than the {}\n", tried.name);
    }
  }
  return text + fmt::format("model {}: {} in {}\n", model.kind,
                            counted(report.evaluations, "evaluation"), duration(report.seconds));
}

}  // namespace

void print_fit(Terminal& terminal, const Fit& fit, bool json) {
  const auto& [model, report] = fit;
  if (json) return terminal.print(to_text(document(model, report)) + '\n');
  terminal.print(printable(heading(model.map, report) + '\n' + error_table(report) + '\n' +
                           comparison(report) + '\n' + ranking(report) + method(model, report)));
}

}  // namespace skerry
