#include "cli/fit_report.hpp"

#include <fmt/format.h>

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

void add_errors(Json& json, const FitReport& report, const Contender& contender) {
  for (const RowSet set : sets_in(report)) {
    for (const auto& [name, value] : kMeasures) {
      json[kRowSetNames[set]][name] = contender.errors[set].*value;
    }
  }
}

Json document(const Model& model, const FitReport& report) {
  Json json = {{"model", model.kind},
               {"target", model.target},
               {"rows", report.sets[kTrainRows].rows.size()},
               {"inputs", pick(model.inputs, model.table_order)},
               {"lags", model.lags},
               {"evaluations", report.evaluations},
               {"seconds", report.seconds}};
  add_errors(json, report, report.contenders[0]);
  for (const RowSet set : sets_in(report)) {
    json[kRowSetNames[set]]["rows"] = report.sets[set].rows.size();
    json[kRowSetNames[set]]["coverage"] = report.sets[set].coverage();
  }
  if (!json.contains("test")) json["test"] = nullptr;
  json["split"] = report.split;
  json["folds"] = report.folds;
  json["dropped"] = report.dropped;
  json["left_out"] = report.left_out;
  json["notes"] = report.notes;
  for (const Contender& contender : std::span(report.contenders).subspan(1)) {
    Json& entry = json[contender.role + 's'][contender.name] = {{"weight", contender.weight}};
    add_errors(entry, report, contender);
  }
  for (const auto& [input, share] : report.importance) json["importance"][input] = share;
  return json;
}

std::string figure(double value) {
  return std::isfinite(value) ? fmt::format("{:.4g}", value) : "-";
}
std::string percent(double share) { return fmt::format("{:.0f}%", 100.0 * share); }

std::string heading(const Model& model, const FitReport& report) {
  std::string text = fmt::format(
      "{} from {}{}, on {} of {}\n", model.target,
      model.inputs.empty() ? "its own past" : counted(std::ssize(model.inputs), "input"),
      model.lags > 0 ? " with " + counted(model.lags, "lag") : "",
      counted(std::ssize(report.sets[kTrainRows].rows), "row"), report.source);
  for (const std::string& note : report.notes) text += note + '\n';
  return text;
}

std::string error_table(const FitReport& report) {
  std::vector<std::vector<std::string>> rows{
      {"", "RMSE", "MAE", "MAPE %", "largest", "R2", "in 90% interval"}};
  for (const RowSet set : sets_in(report)) {
    rows.push_back({kRowSetNames[set]});
    for (const auto& [name, value] : kMeasures) {
      rows.back().push_back(figure(report.contenders[0].errors[set].*value));
    }
    rows.back().push_back(percent(report.sets[set].coverage()));
  }
  return aligned(rows);
}

std::string comparison(const FitReport& report) {
  std::vector<std::vector<std::string>> rows{{"RMSE of"}};
  for (const RowSet set : sets_in(report)) rows[0].emplace_back(kRowSetNames[set]);
  rows[0].emplace_back("weight");
  for (const Contender& contender : std::span(report.contenders).subspan(1)) {
    rows.push_back({contender.name});
    for (const RowSet set : sets_in(report)) {
      rows.back().push_back(figure(contender.errors[set].rmse));
    }
    if (contender.weight > 0.0) rows.back().push_back(percent(contender.weight));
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
    items.push_back(input + ' ' + percent(share));
  }
  return "importance: " + join(items, ", ") + '\n';
}

std::string method(const Model& model, const FitReport& report) {
  const char* held_out = report.split == "forward"
                             ? "blocks of rows, each predicted from earlier ones only"
                         : report.split == "blocks" ? "blocks of rows, as neighbours are alike"
                                                    : "rows at random";
  std::string text = fmt::format("validation: {} of {}\n", counted(report.folds, "fold"), held_out);
  const double rmse = report.contenders[0].errors[kValidationRows].rmse;
  for (const Contender& contender : report.contenders) {
    if (contender.role != "baseline") continue;
    if (contender.name == "untuned" && contender.weight == 1.0) {
      text += "tuning did not help on held-out rows, so the model is the untuned one\n";
    } else if (contender.name != "untuned" && contender.errors[kValidationRows].rmse <= rmse) {
      text += fmt::format("warning: on held-out rows the model is no better than the {}\n",
                          contender.name);
    }
  }
  return text + fmt::format("model {}: {} in {}\n", model.kind,
                            counted(report.evaluations, "evaluation"), duration(report.seconds));
}

}  // namespace

void print_fit(Terminal& terminal, const Fit& fit, bool json) {
  const auto& [model, report] = fit;
  if (json) return terminal.print(to_text(document(model, report)) + '\n');
  terminal.print(printable(heading(model, report) + '\n' + error_table(report) + '\n' +
                           comparison(report) + '\n' + ranking(report) + method(model, report)));
}

}  // namespace skerry
