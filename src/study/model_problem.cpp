#include "study/model_problem.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/lags.hpp"
#include "data/table.hpp"
#include "problems/set_points.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"
#include "store/model_file.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

using enum Option::Type;
using enum Option::Count;

const char* const kChecksum = "checksum-of-the-models";

// A column may have any name, but a variable's has to work in flags and templates.
std::string variable_name(std::string column) {
  std::ranges::replace_if(
      column, [](char c) { return std::string_view("{}:,\"\t\r\n").find(c) != std::string::npos; },
      '_');
  return parse_number(column) ? '_' + column : std::string(trim(column));
}

// One variable, as the training data know it.
struct Input {
  double least;
  double greatest;
  double usual;
  bool earlier;  // a reading of an earlier row, which no one can set any more
};

// The models of a problem, and the union of their features.
class Plant {
 public:
  Plant(const Settings& settings, const std::string& problem) {
    search.extrapolate = settings.flag("extrapolate");
    names.source = problem;
    sensor_in(problem.substr(problem.find(':') + 1));
    for (const std::string& text : settings.texts("require")) {
      require(text, settings.where("require"));
    }
    for (std::size_t k = 0; k < paths_.size(); ++k) {
      const std::string& target = search.sensors[k].model.target;
      if (!names.find(variable_name(target))) continue;
      refuse(
          "{} predicts {}, which another of the models takes as an input; fit that one again "
          "with --ignore, or bound {} as a variable",
          paths_[k], target, target);
    }
  }

  Index find(const std::string& name, const std::string& where) const {
    if (const auto found = names.find(variable_name(name))) return *found;
    refuse("{}: the models have no input \"{}\"; {}", where, name, suggest(name, names.names));
  }

  // Of what the models learnt, so that fitting the same model again changes nothing.
  std::string checksum() const {
    std::uint64_t sum = 0;
    for (const Sensor& sensor : search.sensors) sum = mix(sum, sensor.model.checksum());
    return fmt::format("{:016x}", sum);
  }

  SetPoints search;
  TableHeader names;  // for its matching, whatever the case
  std::vector<Input> inputs;

 private:
  // "load.h5>=250"
  void require(const std::string& text, const std::string& where) {
    const std::size_t sign = text.find_last_of("<>");
    const bool signed_text = sign != std::string::npos;
    const std::string rest = signed_text ? text.substr(sign + 1) : "";
    const double limit =
        parse_number(trim(rest.starts_with('=') ? rest.substr(1) : rest)).value_or(kNaN);
    if (!std::isfinite(limit)) {
      refuse("{} is \"{}\"; it must look like 'load.h5>=250', in quotes on a command line", where,
             text);
    }
    search.requirements.push_back(
        {sensor_in(std::string(trim(text.substr(0, sign)))), limit, text[sign] == '>'});
  }

  Index sensor_in(const std::string& path) {
    const Index place = std::ranges::find(paths_, path) - paths_.begin();
    if (place < std::ssize(paths_)) return place;
    paths_.push_back(path);
    Sensor sensor{read_model(path), {}};
    const Model& model = sensor.model;
    const auto features = Window::feature_names(model.target, model.inputs, model.lags);
    const Index present = std::ssize(model.inputs);
    sensor.variables.assign(model.features(), -1);
    for (const Index j : Window::feature_order(model.table_order, model.lags)) {
      const double latest = j < present ? kNaN : model.history[j - present];
      const Input input{model.least[j], model.greatest[j],
                        std::isnan(latest) ? model.median[j] : latest, j >= present};
      sensor.variables[j] = add_input(variable_name(features[j]), input, sensor.variables);
    }
    search.sensors.push_back(std::move(sensor));
    return place;
  }

  // Models share an input by name, within the range that all of them have seen.
  Index add_input(std::string name, const Input& input, const std::vector<Index>& siblings) {
    const auto found = names.find(name);
    if (!found || std::ranges::count(siblings, *found) > 0) {
      while (std::ranges::count(names.names, name) > 0) name += '_';
      names.names.push_back(name);
      inputs.push_back(input);
      return std::ssize(inputs) - 1;
    }
    Input& shared = inputs[*found];
    shared.least = std::max(shared.least, input.least);
    shared.greatest = std::min(shared.greatest, input.greatest);
    if (shared.least > shared.greatest) refuse("the models' ranges of {} do not overlap", name);
    return *found;
  }

  std::vector<std::string> paths_;
};

std::string exactly(double value) { return fmt::format("{}", value); }

// A table for each input, holding what the user said of it.
std::vector<Settings> given_tables(const Settings& settings, const Plant& plant) {
  const Option& kind = *std::ranges::find(settings.options(), "variable", &Option::name);
  std::vector<Settings> tables(plant.inputs.size(), Settings(kind.children, plant.names.source));
  for (const Settings& table : settings.tables("variable")) {
    Settings& own = tables[plant.find(table.text("name").value_or(""), table.where())];
    if (own.has("name")) refuse("{}: this input already has a table", table.where());
    own = table;
  }
  for (const Assignment& pair : settings.pairs("fix")) {
    if (!std::isfinite(parse_number(pair.value).value_or(kNaN))) {
      refuse("{}: {} is \"{}\"; it must be a number", pair.where, pair.key, pair.value);
    }
    tables[plant.find(pair.key, pair.where)].set("value", {pair.value}, pair.where);
  }
  return tables;
}

// --lower and --upper count the free inputs, in the order of --free if it is given.
void bound_free_inputs(const Settings& settings, const Plant& plant, const std::vector<Index>& free,
                       std::vector<Settings>& tables) {
  for (const auto& [bound, usual] :
       {std::pair("lower", &Input::least), {"upper", &Input::greatest}}) {
    const std::vector<double> given = settings.numbers(bound);
    if (given.size() > 1 && given.size() != free.size()) {
      refuse("{} has {} values, but the free inputs are {}", settings.where(bound), given.size(),
             join(pick(plant.names.names, free), ", "));
    }
    for (std::size_t i = 0; i < free.size(); ++i) {
      if (tables[free[i]].has("choices")) continue;
      tables[free[i]].fill(
          bound, exactly(given.empty() ? plant.inputs[free[i]].*usual : given[i % given.size()]));
    }
  }
}

}  // namespace

Options model_problem_options() {
  return {
      {"free", kText, kList, "A,B",
       "the model's inputs to search; the rest stay at their training medians unless fixed"},
      {"fix", kPairs, kRepeated, "INPUT=VALUE", "hold one of the model's inputs"},
      {"require", kText, kRepeated, "'FILE.h5>=V'",
       "a floor, or with <= a ceiling, on what a model predicts"},
      {"extrapolate", kFlag, kOne, "", "allow settings unlike any that the models were trained on"},
      {kChecksum, kText},
  };
}

void declare_model_variables(Settings& settings, const std::vector<std::string>& problems) {
  if (std::ranges::none_of(problems, is_model_problem)) {
    for (const Option& option : model_problem_options()) {
      if (settings.has(option.name)) {
        refuse(
            "{} applies only to model: problems{}", settings.where(option.name),
            option.name == "fix" ? "; to hold a variable, give it a `value` or equal bounds" : "");
      }
    }
    return;
  }
  if (problems.size() > 1) {
    refuse("a model: problem has its own variables, so it must be the only one");
  }
  for (const char* option : {"constraints", "equalities"}) {
    if (settings.has(option)) {
      refuse("{} is not for a model; use --require", settings.where(option));
    }
  }
  const Plant plant(settings, problems[0]);
  std::vector<Settings> tables = given_tables(settings, plant);
  std::vector<Index> free;
  for (const std::string& name : settings.texts("free")) {
    const Index i = plant.find(name, settings.where("free"));
    if (tables[i].has("value")) refuse("{}: {} is also fixed", settings.where("free"), name);
    if (std::ranges::count(free, i) == 0) free.push_back(i);
  }
  for (Index i = 0; i < std::ssize(tables); ++i) {
    const bool unmentioned = !tables[i].has("name") && std::ranges::count(free, i) == 0;
    if (unmentioned && (settings.has("free") || plant.inputs[i].earlier)) {
      tables[i].fill("value", exactly(plant.inputs[i].usual));
    }
    if (!tables[i].has("value") && std::ranges::count(free, i) == 0) free.push_back(i);
    tables[i].set("name", {plant.names.names[i]}, tables[i].where());
  }
  bound_free_inputs(settings, plant, free, tables);
  for (const char* spent : {"free", "fix", "lower", "upper"}) settings.erase(spent);
  settings.set_tables("variable", std::move(tables));
  settings.set(kChecksum, {plant.checksum()}, problems[0]);
}

Problem model_problem(const Settings& settings, const ProblemChoice& choice) {
  const auto search = std::make_shared<const SetPoints>(Plant(settings, choice.name).search);
  Problem problem;
  problem.name = choice.name;
  problem.instance = choice.instance;
  problem.kind = Problem::Kind::kLibrary;
  problem.maximize = settings.flag("maximize");
  problem.inequalities = search->constraints();
  problem.space = read_space(settings, std::vector<Variable>(choice.dimension));
  problem.open = [search] { return open_set_points(search); };
  return problem;
}

std::vector<Reading> readings_at_best(const Settings& study, const RunRecord& run) {
  if (!is_model_problem(run.problem) || run.x.empty()) return {};
  std::vector<Reading> readings;
  try {
    const Plant plant(study, run.problem);
    if (plant.checksum() != study.text(kChecksum) || plant.inputs.size() != run.x.size()) return {};
    for (const Sensor& sensor : plant.search.sensors) {
      const Matrix x = sensor.features_of(*Point(run.x));
      const Predictions said = sensor.model.predict(x);
      readings.push_back({sensor.model.target, said.values[0], said.margins[0],
                          SupportGauge(sensor.model.support).remoteness(x)[0]});
    }
  } catch (const InputError&) {
    return {};
  }
  return readings;
}

}  // namespace skerry
