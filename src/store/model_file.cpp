#include "store/model_file.hpp"

#include <algorithm>
#include <functional>

#include "data/lags.hpp"
#include "skerry/core/errors.hpp"
#include "store/hdf5.hpp"

namespace skerry {
namespace {

const char* const kFormat = "skerry-model";
constexpr Index kVersion = 1;
const char* const kChecksumPath = "/model/checksum";
const char* const kOrderPath = "/model/table_order";

// Saver and Loader take the same calls, so that the layout is spelt once, in the `visit` functions.
class Saver {
 public:
  explicit Saver(Hdf5Writer& file) : file_(file) {}

  template <class T>
  void attribute(const std::string& group, const std::string& name, const T& value) {
    file_.attribute(group, name, value);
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
    std::vector<std::decay_t<std::invoke_result_t<Field, const Record&>>> values;
    values.reserve(records.size());
    for (const Record& record : records) values.push_back(std::invoke(field, record));
    file_.append(path, values);
  }

  bool holds(const std::string& /*path*/, bool wanted) const { return wanted; }

 private:
  Hdf5Writer& file_;
};

class Loader {
 public:
  explicit Loader(const Path& path) : file_(path) { file_.expect(kFormat, kVersion); }

  template <class T>
  void attribute(const std::string& group, const std::string& name, T& value) {
    value = file_.attribute<T>(group, name);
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
    auto values = file_.read<std::decay_t<std::invoke_result_t<Field, Record&>>>(path);
    if (records.empty()) records.resize(values.size());
    if (values.size() != records.size()) damaged(path + " has the wrong length");
    for (std::size_t i = 0; i < values.size(); ++i) std::invoke(field, records[i]) = values[i];
  }

  bool holds(const std::string& path, bool /*wanted*/) const { return file_.has(path); }

  [[noreturn]] void damaged(const std::string& what) const {
    refuse("{} is damaged: {}", file_.path().string(), what);
  }

 private:
  static constexpr Index kLongestEmptySide = 10'000;

  Hdf5Reader file_;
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

template <class File, class AnyModel>
void visit_model(File& file, AnyModel& model) {
  file.attribute("/", "model", model.kind);
  file.attribute("/", "target", model.target);
  file.attribute("/", "lags", model.lags);
  file("/model/inputs", model.inputs);
  if (file.holds(kOrderPath, !model.table_order.empty())) file(kOrderPath, model.table_order);
  file("/model/history", model.history);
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

  file.column("/errors/name", report.contenders, &Contender::name);
  file.column("/errors/role", report.contenders, &Contender::role);
  file.column("/errors/weight", report.contenders, &Contender::weight);
  for (std::size_t set = 0; set < report.sets.size(); ++set) {
    auto& rows = report.sets[set];
    const std::string group = fmt::format("/{}", kRowSetNames[set]);
    if (!file.holds(group, !rows.rows.empty())) continue;
    file(group + "/row", rows.rows);
    file(group + "/measured", rows.measured);
    file(group + "/predicted", rows.predicted);
    file(group + "/lower", rows.lower);
    file(group + "/upper", rows.upper);
    for (const NamedMeasure& measure : kMeasures) {
      file.column(
          fmt::format("/errors{}/{}", group, measure.name),
          report.contenders, [&](auto& contender) -> auto& {
            return contender.errors[set].*measure.value;
          });
    }
  }

  file.column("/importance/input", report.importance, &Importance::input);
  file.column("/importance/share", report.importance, &Importance::share);
  file.column("/tuning/candidate", report.tuning, &TuningRow::candidate);
  file.column("/tuning/fold", report.tuning, &TuningRow::fold);
  file.column("/tuning/evaluations", report.tuning, &TuningRow::evaluations);
  file.column("/tuning/best", report.tuning, &TuningRow::best);
}

// HDF5 guards the file's structure, but a damaged weight would only give wrong predictions.
Index checksum(const Model& model) { return static_cast<Index>(model.checksum()); }

}  // namespace

void write_model(const Path& path, const Model& model, const FitReport& report, bool may_replace) {
  Hdf5Writer file(path, kFormat, kVersion, Hdf5Writer::Style::kWhole);
  Saver saver(file);
  visit_model(saver, model);
  saver(kChecksumPath, std::vector{checksum(model)});
  visit_report(saver, report);
  saver("/model/features/name", Window::feature_names(model.target, model.inputs, model.lags));
  file.commit(may_replace);
}

bool is_model_file(const Path& path) { return Hdf5Reader(path).format() == kFormat; }

Model read_model(const Path& path) {
  Loader loader(path);
  Model model;
  visit_model(loader, model);
  if (model.table_order.empty()) model.table_order = indices(std::ssize(model.inputs));
  try {
    model.check();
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
  if (report.contenders.empty()) loader.damaged("/errors is empty");
  for (const PredictedRows& set : report.sets) {
    for (const auto* column : {&set.measured, &set.predicted, &set.lower, &set.upper}) {
      if (column->size() != set.rows.size()) loader.damaged("its predictions differ in length");
    }
  }
  return report;
}

}  // namespace skerry
