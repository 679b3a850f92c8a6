#include "study/model_problem.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/time_stamps.hpp"
#include "models/effects.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"
#include "skerry/data/table.hpp"
#include "store/model_file.hpp"
#include "study/point_files.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

using enum Feature::Kind;

// One variable, as the training data know it.
struct Input {
  double least;
  double greatest;
  std::string usual;
  bool given;  // a reading of an earlier row, or the time: no one can set those
  bool whole = false;
  std::vector<std::string> words = {};
};

// The words that a feature's variable takes, if it is no number.
std::vector<std::string> words_behind(const FeatureMap& map, const Feature& feature) {
  if (feature.kind == kWeekday) return {kWeekdays.begin(), kWeekdays.end()};
  return feature.kind == kWord ? map.words[feature.input] : std::vector<std::string>();
}

// The calendar usually stands where the training table ended.
Input input_behind(const SoftSensor& model, Index j, const std::vector<double>& usual) {
  const FeatureMap& map = model.map;
  const Feature& feature = map.features[j];
  const std::vector<std::string> words = words_behind(map, feature);
  if (feature.is_calendar()) {
    const CalendarPhases next = CalendarPhases::of(map.history.time + map.time.step);
    if (feature.kind == kHour) return {0.0, 24.0, fmt::format("{:.4g}", 24.0 * next.day), true};
    if (feature.kind == kSeason) {
      return {0.0, 366.0, fmt::format("{:.0f}", 365.25 * next.year), true};
    }
    return {0.0,  0.0,   words[next.week >= 0.0 ? std::lround(7.0 * next.week - 0.5) : 0],
            true, false, words};
  }
  if (feature.kind == kWord) {
    Index commonest = 0;
    for (Index k = 0; k < map.size(); ++k) {
      const Feature& other = map.features[k];
      if (other.kind == kWord && other.input == feature.input && usual[k] == 1.0) {
        commonest = other.part;
      }
    }
    return {0.0, 0.0, words[commonest], false, false, words};
  }
  const bool earlier = map.lags > 0 && feature.lag > 0;
  return {model.least[j], model.greatest[j], fmt::format("{}", usual[j]), earlier,
          !earlier && std::ranges::count(map.switches, 1 + feature.input) > 0};
}

// The models of a problem, and the union of their features.
class Plant {
 public:
  Plant(const ProblemOptions& options, const std::string& problem) {
    search.maximize = options.maximize;
    search.extrapolate = options.extrapolate;
    names.source = problem;
    sensor_in(problem.substr(problem.find(':') + 1));
    for (const std::string& text : options.require) {
      if (is_model_requirement(text)) require(text, option_origin("require"));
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

  void refuse_useless_models() const {
    for (std::size_t k = 0; k < paths_.size(); ++k) {
      const Sensor& sensor = search.sensors[k];
      if (beats_the_mean(sensor.report)) continue;
      refuse(
          "{} predicts {} no better than its mean does (validation R2 {:.2f} on {} rows), so it "
          "cannot tell good settings from bad; fit it with more rows, or with the inputs that "
          "matter",
          paths_[k], sensor.model.map.target, sensor.report.compared[0].errors[kValidationRows].r2,
          sensor.report.sets[kValidationRows].rows.size());
    }
  }

  // Ties the models to the variables, once those are declared.
  SetPoints search_over(std::vector<Variable> variables) && {
    for (Sensor& sensor : search.sensors) {
      const FeatureMap& map = sensor.model.map;
      for (Index j = 0; j < map.size(); ++j) {
        auto& [variable, places] = sensor.sources[j];
        const std::vector<std::string> words = words_behind(map, map.features[j]);
        for (Index w = 0; w < std::ssize(words); ++w) {
          if (const auto value = parse_value(variables[variable], words[w])) places[*value] = w;
        }
      }
    }
    search.variables = std::move(variables);
    return std::move(search);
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
    Sensor sensor{read_model(path), read_fit_report(path), {}};
    const FeatureMap& map = sensor.model.map;
    const std::vector<double> usual = sensor.model.usual_features();
    sensor.sources.resize(map.size());
    std::map<std::string, Index> own;
    for (const Index j : map.listed_order()) {
      // Without lags, a setting is kept for long enough to act at all its delays.
      const Feature& feature = map.features[j];
      const std::string name =
          map.lags > 0 && feature.lag > 0 ? map.name_of(feature) : map.source_of(feature);
      const std::string key =
          fmt::format("{} {} {}", static_cast<Index>(feature.kind), feature.input, name);
      if (!own.contains(key)) {
        own.emplace(key, add_input(name, input_behind(sensor.model, j, usual), sensor));
      }
      sensor.sources[j].variable = own.at(key);
    }
    search.sensors.push_back(std::move(sensor));
    return place;
  }

  // Models share an input by name, within the range that all of them have seen.
  Index add_input(std::string name, const Input& input, const Sensor& sensor) {
    const auto found = names.find(name);
    if (!found || std::ranges::count(sensor.sources, *found, &Sensor::Source::variable) > 0) {
      while (std::ranges::count(names.names, name) > 0) name += '_';
      names.names.push_back(name);
      inputs.push_back(input);
      return std::ssize(inputs) - 1;
    }
    Input& shared = inputs[*found];
    shared.least = std::max(shared.least, input.least);
    shared.greatest = std::min(shared.greatest, input.greatest);
    const bool worded = !shared.words.empty() || !input.words.empty();
    std::erase_if(shared.words, [&](const std::string& word) {
      return std::ranges::count(input.words, word) == 0;
    });
    if (worded ? shared.words.empty() : shared.least > shared.greatest) {
      refuse("the models' {} of {} do not overlap", worded ? "words" : "ranges", name);
    }
    if (worded && std::ranges::count(shared.words, shared.usual) == 0) {
      shared.usual = shared.words[0];
    }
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
    const Index i = plant.find(pair.key, pair.where);
    if (plant.inputs[i].words.empty() && !std::isfinite(parse_number(pair.value).value_or(kNaN))) {
      refuse("{}: {} is \"{}\"; it must be a number", pair.where, pair.key, pair.value);
    }
    VariableOptions& own = variables[i];
    own.value = pair.value;
    own.where = pair.where;
  }
  return variables;
}

// An input of words takes only those that the models know, and any other takes only numbers.
void restrict_to_known(const Input& input, VariableOptions& variable) {
  std::vector<std::string> texts = variable.choices;
  if (variable.value) texts.push_back(*variable.value);
  for (const std::string& text : texts) {
    if (input.words.empty() ? parse_number(text).has_value()
                            : std::ranges::count(input.words, text) > 0) {
      continue;
    }
    refuse("{}: {} is \"{}\"; it must be {}", variable.where, variable.name, text,
           input.words.empty() ? "a number" : "one of " + join(input.words, ", "));
  }
  if (variable.choices.empty()) variable.choices = input.words;
  if (input.whole && variable.choices.empty()) variable.integer = true;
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
  for (const auto& [key, given] :
       {std::pair("free", !options.free.empty()),
        {"fix", !options.fix.empty()},
        {"require", std::ranges::any_of(options.require, is_model_requirement)},
        {"extrapolate", options.extrapolate}}) {
    if (!given) continue;
    refuse("{} applies only to model: problems{}", option_origin(key),
           options.fix.empty() ? "" : "; to hold a variable, give it a `value` or equal bounds");
  }
}

}  // namespace

bool is_model_requirement(const std::string& text) {
  const std::string path(trim(text.substr(0, text.find_last_of("<>"))));
  return path.find(".h5") != std::string::npos || is_hdf5(path);
}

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
  if (!options.extrapolate) plant.refuse_useless_models();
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
      if (variable.name.empty() && (!options.free.empty() || plant.inputs[i].given)) {
        variable.value = plant.inputs[i].usual;
      } else {
        free.push_back(i);
      }
    }
    variable.name = plant.names.names[i];
    restrict_to_known(plant.inputs[i], variable);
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
  const auto search = std::make_shared<const SetPoints>(
      Plant(options, choice.name).search_over(declared_variables(options)));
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
  try {
    Plant plant(options, run.problem);
    if (plant.checksum() != options.models_checksum || plant.inputs.size() != run.x.size()) {
      return {};
    }
    return std::move(plant).search_over(declared_variables(options)).readings_at(run.x);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace skerry
