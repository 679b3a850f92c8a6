#include "study/model_problem.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "problems/set_points.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"
#include "skerry/data/table.hpp"
#include "store/model_file.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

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
  Plant(const ProblemOptions& options, const std::string& problem) {
    search.extrapolate = options.extrapolate;
    names.source = problem;
    sensor_in(problem.substr(problem.find(':') + 1));
    for (const std::string& text : options.require) {
      require(text, option_origin("require"));
    }
    for (std::size_t k = 0; k < paths_.size(); ++k) {
      const std::string& target = search.sensors[k].model.map.target;
      if (!names.find(target)) continue;
      refuse(
          "{} predicts {}, which another of the models takes as an input; fit that one again "
          "with {}, or bound {} as a variable",
          paths_[k], target, option_name("ignore"), target);
    }
  }

  Index find(const std::string& name, const std::string& where) const {
    if (const auto found = names.find(name)) return *found;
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
    const FeatureMap& map = model.map;
    const std::vector<double> usual = model.usual_features();
    sensor.variables.assign(model.features(), -1);
    std::vector<Index> variable_of(map.inputs.size(), -1);
    for (const Index j : map.listed_order()) {
      Feature feature = map.features[j];
      // Without lags, a setting is kept for long enough to act at all its delays.
      if (map.lags == 0) feature.lag = 0;
      const bool settable = feature.kind == Feature::Kind::kReading && feature.lag == 0;
      if (settable && variable_of[feature.input] >= 0) {
        sensor.variables[j] = variable_of[feature.input];
        continue;
      }
      const Input input{model.least[j], model.greatest[j], usual[j], !settable};
      sensor.variables[j] = add_input(map.name_of(feature), input, sensor.variables);
      if (settable) variable_of[feature.input] = sensor.variables[j];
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

// The options of each input, holding what the user said of it.
std::vector<VariableOptions> given_variables(const ProblemOptions& options, const Plant& plant) {
  std::vector<VariableOptions> variables(plant.inputs.size(), {.where = plant.names.source});
  for (const VariableOptions& given : options.variables) {
    VariableOptions& own = variables[plant.find(given.name, given.where)];
    if (!own.name.empty()) refuse("{}: this input already has a table", given.where);
    own = given;
  }
  for (const Assignment& pair : options.fix) {
    if (!std::isfinite(parse_number(pair.value).value_or(kNaN))) {
      refuse("{}: {} is \"{}\"; it must be a number", pair.where, pair.key, pair.value);
    }
    VariableOptions& own = variables[plant.find(pair.key, pair.where)];
    own.value = pair.value;
    own.where = pair.where;
  }
  return variables;
}

// The bounds count the free inputs, in the order in which they were freed.
void bound_free_inputs(const ProblemOptions& options, const Plant& plant,
                       const std::vector<Index>& free, std::vector<VariableOptions>& variables) {
  const auto bound = [&](const char* key, const std::vector<double>& given, auto own, auto usual) {
    if (given.size() > 1 && given.size() != free.size()) {
      refuse("{} has {} values, but the free inputs are {}", option_origin(key), given.size(),
             join(pick(plant.names.names, free), ", "));
    }
    for (std::size_t i = 0; i < free.size(); ++i) {
      VariableOptions& variable = variables[free[i]];
      if (!variable.choices.empty() || variable.*own) continue;
      variable.*own = given.empty() ? plant.inputs[free[i]].*usual : given[i % given.size()];
    }
  };
  bound("lower", options.lower, &VariableOptions::lower, &Input::least);
  bound("upper", options.upper, &VariableOptions::upper, &Input::greatest);
}

void refuse_model_options(const ProblemOptions& options) {
  for (const auto& [key, given] : {std::pair("free", !options.free.empty()),
                                   {"fix", !options.fix.empty()},
                                   {"require", !options.require.empty()},
                                   {"extrapolate", options.extrapolate}}) {
    if (!given) continue;
    refuse("{} applies only to model: problems{}", option_origin(key),
           options.fix.empty() ? "" : "; to hold a variable, give it a `value` or equal bounds");
  }
}

}  // namespace

void declare_model_variables(ProblemOptions& options, const std::vector<std::string>& problems) {
  if (std::ranges::none_of(problems, is_model_problem)) return refuse_model_options(options);
  if (problems.size() > 1) {
    refuse("a model: problem has its own variables, so it must be the only one");
  }
  if (options.constraints || options.equalities) {
    refuse("{} is not for a model; use {}",
           option_origin(options.constraints ? "constraints" : "equalities"),
           option_name("require"));
  }
  const Plant plant(options, problems[0]);
  std::vector<VariableOptions> variables = given_variables(options, plant);
  std::vector<Index> free;
  for (const std::string& list : options.free) {
    // Commas separate names, unless the whole text is an input's name.
    for (const std::string& name : plant.names.find(list) ? std::vector{list} : split(list, ',')) {
      const Index i = plant.find(name, option_origin("free"));
      if (variables[i].value) refuse("{}: {} is also fixed", option_origin("free"), name);
      if (std::ranges::count(free, i) == 0) free.push_back(i);
    }
  }
  for (Index i = 0; i < std::ssize(variables); ++i) {
    VariableOptions& variable = variables[i];
    if (!variable.value && std::ranges::count(free, i) == 0) {
      if (variable.name.empty() && (!options.free.empty() || plant.inputs[i].earlier)) {
        variable.value = fmt::format("{}", plant.inputs[i].usual);
      } else {
        free.push_back(i);
      }
    }
    variable.name = plant.names.names[i];
  }
  bound_free_inputs(options, plant, free, variables);
  options.free.clear();
  options.fix.clear();
  options.lower.clear();
  options.upper.clear();
  options.variables = std::move(variables);
  options.models_checksum = plant.checksum();
}

Problem model_problem(const ProblemOptions& options, const ProblemChoice& choice) {
  const auto search = std::make_shared<const SetPoints>(Plant(options, choice.name).search);
  Problem problem;
  problem.name = choice.name;
  problem.instance = choice.instance;
  problem.kind = Problem::Kind::kLibrary;
  problem.maximize = options.maximize;
  problem.inequalities = search->constraints();
  problem.space = read_space(options, std::vector<Variable>(choice.dimension));
  problem.open = [search] { return open_set_points(search); };
  return problem;
}

std::vector<Reading> readings_at_best(const ProblemOptions& options, const RunRecord& run) {
  if (!is_model_problem(run.problem) || run.x.empty()) return {};
  std::vector<Reading> readings;
  try {
    const Plant plant(options, run.problem);
    if (plant.checksum() != options.models_checksum || plant.inputs.size() != run.x.size())
      return {};
    for (const Sensor& sensor : plant.search.sensors) {
      const Matrix x = sensor.features_of(*Point(run.x));
      const Predictions said = sensor.model.predict(x);
      readings.push_back({sensor.model.map.target, said.values[0], said.margins[0],
                          SupportGauge(sensor.model.support).remoteness(x)[0]});
    }
  } catch (const InputError&) {
    return {};
  }
  return readings;
}

}  // namespace skerry
