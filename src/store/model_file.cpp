#include "store/model_file.hpp"

#include <algorithm>
#include <functional>

#include "skerry/core/errors.hpp"
#include "store/hdf5.hpp"

namespace skerry {
namespace {

const char* const kFormat = "skerry-model";
constexpr Index kVersion = 2;
const char* const kStateFormat = "skerry-predictor";
constexpr Index kStateVersion = 1;
const char* const kChecksumPath = "/model/checksum";
const char* const kOrderPath = "/model/table_order";

// Flags and enumerations are stored as whole numbers.
template <class T>
using Plain = std::conditional_t<std::is_enum_v<T> || std::is_same_v<T, bool>, Index, T>;

// Saver and Loader take the same calls, so that the layout is spelt once, in the `visit` functions.
class Saver {
 public:
  explicit Saver(Hdf5Writer& file) : file_(file) {}

  static Index version() { return kVersion; }

  template <class T>
  void attribute(const std::string& group, const std::string& name, const T& value) {
    file_.attribute(group, name, static_cast<Plain<T>>(value));
  }

  template <class T>
  void operator()(const std::string& path, const std::vector<T>& values) {
    file_.append(path, values);
  }

  void operator()(const std::string& path, const Matrix& matrix) {
    file_.matrix(path, matrix.values(), matrix.rows(), matrix.columns());
  }

  // One field of each of the records.
  template <class Record, class Field>
  void column(const std::string& path, const std::vector<Record>& records, Field field) {
    using T = Plain<std::decay_t<std::invoke_result_t<Field, const Record&>>>;
    std::vector<T> values;
    values.reserve(records.size());
    for (const Record& record : records) {
      values.push_back(static_cast<T>(std::invoke(field, record)));
    }
    file_.append(path, values);
  }

  bool holds(const std::string& /*path*/, bool wanted) const { return wanted; }

 private:
  Hdf5Writer& file_;
};

class Loader {
 public:
  explicit Loader(const Path& path) : file_(path), version_(file_.expect(kFormat, kVersion)) {}

  Index version() const { return version_; }

  template <class T>
  void attribute(const std::string& group, const std::string& name, T& value) {
    value = static_cast<T>(file_.attribute<Plain<T>>(group, name));
  }

  template <class T>
  void operator()(const std::string& path, std::vector<T>& values) {
    values = file_.read<T>(path);
  }

  void operator()(const std::string& path, Matrix& matrix) {
    const std::vector<Index> shape = file_.shape(path);
    const std::vector<double> values = file_.read<double>(path);
    const auto longer = [&](Index side) { return side > std::ssize(values) + kLongestEmptySide; };
    if (shape.size() != 2 || std::ranges::any_of(shape, longer)) damaged(path + " is no matrix");
    matrix = Matrix(shape[0], shape[1], values);
  }

  template <class Record, class Field>
  void column(const std::string& path, std::vector<Record>& records, Field field) {
    using T = std::decay_t<std::invoke_result_t<Field, Record&>>;
    auto values = file_.read<Plain<T>>(path);
    if (records.empty()) records.resize(values.size());
    if (values.size() != records.size()) damaged(path + " has the wrong length");
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::invoke(field, records[i]) = static_cast<T>(values[i]);
    }
  }

  bool holds(const std::string& path, bool /*wanted*/) const { return file_.has(path); }

  [[noreturn]] void damaged(const std::string& what) const {
    refuse("{} is damaged: {}", file_.path().string(), what);
  }

 private:
  static constexpr Index kLongestEmptySide = 10'000;

  Hdf5Reader file_;
  Index version_;
};

template <class File, class AnyMember>
void visit_terms(File& file, const std::string& group, AnyMember& member) {
  file.column(group + "/kind", member.terms, &Term::kind);
  for (std::size_t t = 0; t < member.terms.size(); ++t) {
    const std::string place = fmt::format("{}/{}/", group, t);
    file.column(place + "arrays", member.terms[t].arrays, &NamedMatrix::name);
    for (auto& array : member.terms[t].arrays) file(place + array.name, array.values);
  }
}

template <class File, class AnyMap>
void visit_map(File& file, AnyMap& map) {
  file.attribute("/", "target", map.target);
  file.attribute("/", "lags", map.lags);
  file("/model/inputs", map.inputs);
  if (file.holds(kOrderPath, !map.table_order.empty())) file(kOrderPath, map.table_order);
  file("/model/history", map.history.rows);
  if (file.version() < 2) return;

  file.attribute("/", "delay", map.delay);
  if constexpr (!std::is_const_v<AnyMap>) map.words.resize(map.inputs.size());
  for (std::size_t j = 0; j < map.words.size(); ++j) {
    const std::string path = fmt::format("/model/words_of_{}", j);
    if (file.holds(path, !map.words[j].empty())) file(path, map.words[j]);
  }
  file("/model/switches", map.switches);
  file.column("/model/features/kind", map.features, &Feature::kind);
  file.column("/model/features/input", map.features, &Feature::input);
  file.column("/model/features/lag", map.features, &Feature::lag);
  file.column("/model/features/part", map.features, &Feature::part);
  file.attribute("/model/time", "kind", map.time.kind);
  file.attribute("/model/time", "column", map.time.column);
  file.attribute("/model/time", "clock_column", map.time.clock_column);
  file.attribute("/model/time", "date_order", map.time.order);
  file.attribute("/model/time", "step", map.time.step);
  file.attribute("/model/time", "longest_step", map.time.longest_step);
  file.attribute("/model/time", "last", map.history.time);
}

template <class File, class AnyAdaptation>
void visit_adaptation(File& file, AnyAdaptation& adaptation) {
  const std::string group = "/model/adaptation";
  file(group + "/features", adaptation.features);
  file(group + "/products", adaptation.products);
  file.attribute(group, "error", adaptation.error);
  file.attribute(group, "centre", adaptation.centre);
  file.attribute(group, "spread", adaptation.spread);
  file.attribute(group, "spacing", adaptation.spacing);
  file.attribute(group, "skips_repeats", adaptation.skips_repeats);
  file.attribute(group, "penalty", adaptation.penalty);
  file.attribute(group, "variance", adaptation.variance);
  file.attribute(group, "fresh_square", adaptation.fresh.square);
  file.attribute(group, "fresh_log_factor", adaptation.fresh.log_factor);
  file.attribute(group, "stale_square", adaptation.stale.square);
  file.attribute(group, "stale_log_factor", adaptation.stale.log_factor);
}

template <class File, class AnyModel>
void visit_model(File& file, AnyModel& model) {
  file.attribute("/", "model", model.kind);
  visit_map(file, model.map);
  file("/model/features/least", model.least);
  file("/model/features/median", model.median);
  file("/model/features/greatest", model.greatest);
  file.attribute("/model", "margin_base", model.margin.base);
  file.attribute("/model", "margin_gain", model.margin.gain);
  file("/model/support/scales", model.support.scales);
  file("/model/support/whitening", model.support.whitening);
  file("/model/support/cases", model.support.cases);
  file.attribute("/model/support", "radius", model.support.radius);
  file.column("/model/members/name", model.members, &Member::name);
  file.column("/model/members/weight", model.members, &Member::weight);
  for (std::size_t m = 0; m < model.members.size(); ++m) {
    visit_terms(file, fmt::format("/model/members/{}", m), model.members[m]);
  }
  if (file.version() < 2) return;

  file.attribute("/model", "shift", model.shift);
  file.attribute("/model", "floor", model.floor);
  file("/model/margin_steps", model.margin.steps);
  file("/model/imputer/scales", model.imputer.scales);
  file("/model/imputer/precision", model.imputer.precision);
  visit_adaptation(file, model.adaptation);
}

// False if the file has no such rows.
template <class File, class AnyRows>
bool visit_rows(File& file, const std::string& group, AnyRows& rows) {
  if (!file.holds(group, !rows.rows.empty())) return false;
  file(group + "/row", rows.rows);
  file(group + "/measured", rows.measured);
  file(group + "/predicted", rows.predicted);
  file(group + "/lower", rows.lower);
  file(group + "/upper", rows.upper);
  if (file.holds(group + "/time", !rows.times.empty())) file(group + "/time", rows.times);
  return true;
}

template <class File, class AnyReport>
void visit_report(File& file, AnyReport& report) {
  file.attribute("/", "study", report.study);
  file.attribute("/", "source", report.source);
  file.attribute("/", "split", report.split);
  file.attribute("/", "folds", report.folds);
  file.attribute("/", "evaluations", report.evaluations);
  file.attribute("/", "seconds", report.seconds);
  file.attribute("/", "dropped", report.dropped);
  file("/left_out", report.left_out);
  file("/notes", report.notes);

  file.column("/errors/name", report.compared, &ModelErrors::name);
  file.column("/errors/role", report.compared, &ModelErrors::role);
  file.column("/errors/weight", report.compared, &ModelErrors::weight);
  for (std::size_t set = 0; set < report.sets.size(); ++set) {
    const std::string group = fmt::format("/{}", kRowSetNames[set]);
    visit_rows(file, group + "_adapted", report.adapted[set]);
    if (!visit_rows(file, group, report.sets[set])) continue;
    for (const NamedMeasure& measure : kMeasures) {
      file.column(
          fmt::format("/errors{}/{}", group, measure.name),
          report.compared, [&](auto& tried) -> auto& { return tried.errors[set].*measure.value; });
    }
  }

  file.column("/importance/input", report.importance, &Importance::input);
  file.column("/importance/share", report.importance, &Importance::share);
  file.column("/tuning/candidate", report.tuning, &TuningRow::candidate);
  file.column("/tuning/fold", report.tuning, &TuningRow::fold);
  file.column("/tuning/evaluations", report.tuning, &TuningRow::evaluations);
  file.column("/tuning/best", report.tuning, &TuningRow::best);
  if (file.version() < 2) return;

  file.column("/effects/input", report.effects, &EffectPoint::input);
  file.column("/effects/value", report.effects, &EffectPoint::value);
  file.column("/effects/label", report.effects, &EffectPoint::label);
  file.column("/effects/predicted", report.effects, &EffectPoint::predicted);
}

// Version 1 had only inputs of numbers, each with all its lags, and knew a switch by its range.
void migrate_from_version_1(SoftSensor& model) {
  FeatureMap& map = model.map;
  const Index inputs = std::ssize(map.inputs);
  if (map.lags < 0 || map.lags > kMostFeatures || inputs > kMostFeatures) {
    refuse("it has too many inputs or lags");
  }
  map.list_features();
  model.check();
  const auto is_state = [](double value) { return value == 0.0 || value == 1.0; };
  for (Index j = 0; j < std::min(inputs + 1, map.size()); ++j) {
    if (is_state(model.least[j]) && is_state(model.median[j]) && is_state(model.greatest[j])) {
      map.switches.push_back(j < inputs ? j + 1 : 0);
    }
  }
  const Matrix& cases = model.support.cases;
  model.prepare_to_adapt(cases.pick_columns(evenly_spaced(cases.columns(), 64)),
                         std::vector(map.size(), 1.0));
}

// HDF5 guards the file's structure, but a damaged weight would only give wrong predictions.
Index checksum(const SoftSensor& model) { return static_cast<Index>(model.checksum()); }

}  // namespace

void write_model(const Path& path, const SoftSensor& model, const FitReport& report,
                 bool may_replace) {
  Hdf5Writer file(path, kFormat, kVersion, Hdf5Writer::Style::kWhole);
  Saver saver(file);
  visit_model(saver, model);
  saver(kChecksumPath, std::vector{checksum(model)});
  visit_report(saver, report);
  saver.column("/model/features/name", model.map.features,
               [&](const Feature& feature) { return model.map.name_of(feature); });
  file.commit(may_replace);
}

bool is_model_file(const Path& path) { return Hdf5Reader(path).format() == kFormat; }

SoftSensor read_model(const Path& path) {
  Loader loader(path);
  SoftSensor model;
  visit_model(loader, model);
  FeatureMap& map = model.map;
  if (map.table_order.empty()) map.table_order = indices(std::ssize(map.inputs));
  try {
    if (loader.version() == 1) migrate_from_version_1(model);
    model.check();
    model.adaptation.check(model.features());
  } catch (const InputError& error) {
    loader.damaged(error.what());
  }
  if (loader.holds(kChecksumPath, true)) {
    std::vector<Index> stored;
    loader(kChecksumPath, stored);
    if (stored != std::vector{checksum(model)}) {
      loader.damaged("the model has changed since it was fitted");
    }
  }
  return model;
}

FitReport read_fit_report(const Path& path) {
  Loader loader(path);
  FitReport report;
  visit_report(loader, report);
  if (report.compared.empty()) loader.damaged("/errors is empty");
  const auto is_uneven = [](const PredictedRows& set) {
    return std::ranges::any_of(
        std::array{&set.measured, &set.predicted, &set.lower, &set.upper},
        [&](const auto* column) { return column->size() != set.rows.size(); });
  };
  if (std::ranges::any_of(report.sets, is_uneven) ||
      std::ranges::any_of(report.adapted, is_uneven)) {
    loader.damaged("its predictions differ in length");
  }
  return report;
}

void write_state(const Path& path, const SoftSensor& model, std::string_view state) {
  Hdf5Writer file(path, kStateFormat, kStateVersion, Hdf5Writer::Style::kWhole);
  file.attribute("/", "model_checksum", checksum(model));
  file.append("/state", std::vector<std::uint8_t>(state.begin(), state.end()));
  file.commit(true);
}

Bytes read_state(const Path& path, const SoftSensor& model) {
  const Hdf5Reader file(path);
  file.expect(kStateFormat, kStateVersion);
  if (file.attribute<Index>("/", "model_checksum") != checksum(model)) {
    refuse("{} holds the state of another model; a new model needs a new file", path.string());
  }
  const std::vector<std::uint8_t> state = file.read<std::uint8_t>("/state");
  return {state.begin(), state.end()};
}

}  // namespace skerry
