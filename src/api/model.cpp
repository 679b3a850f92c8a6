#include "skerry/model.hpp"

#include "api/embedding.hpp"
#include "config/declarations.hpp"
#include "fit/fit.hpp"
#include "models/predictor.hpp"
#include "store/model_file.hpp"

namespace skerry {

Model Model::load(const std::string& path) {
  return Model(std::make_shared<Fit>(Fit{read_model(path), read_fit_report(path)}));
}

void Model::save(const std::string& path, bool overwrite) const {
  check_output(path, overwrite);
  write_model(path, fit_->model, fit_->report, overwrite);
}

const std::string& Model::target() const { return fit_->model.map.target; }
const std::vector<std::string>& Model::inputs() const { return fit_->model.map.inputs; }
const FitReport& Model::report() const { return fit_->report; }

std::vector<Prediction> Model::predict(const Table& table, const PredictOptions& options) const {
  return Predictor(fit_->model, options).predict(table);
}

LiveModel::LiveModel(Model model, const PredictOptions& options)
    : model_(std::move(model)),
      predictor_(std::make_unique<Predictor>(model_.fit_->model, options)) {}

LiveModel::LiveModel(LiveModel&&) noexcept = default;
LiveModel& LiveModel::operator=(LiveModel&&) noexcept = default;
LiveModel::~LiveModel() = default;

std::vector<Prediction> LiveModel::predict(const Table& rows) {
  return predictor_->predict_as_they_come(rows);
}

std::vector<Prediction> LiveModel::forecast(Index horizon) { return predictor_->forecast(horizon); }

void LiveModel::save_state(const std::string& path) const {
  write_state(path, model_.fit_->model, predictor_->state());
}

void LiveModel::load_state(const std::string& path) {
  predictor_->restore(read_state(path, model_.fit_->model));
}

std::optional<Model> fit(Table train, const FitOptions& options, const Context& context,
                         std::optional<Table> test) {
  std::optional<Fit> fitted;
  const bool finished = run_embedded(context, true, [&](Runtime& runtime) {
    to_settings(options);  // checks every range
    Job job(runtime, options.output, Job::Kind::kFit, false);
    fitted = run_fit(job, options, FitTables{std::move(train), std::move(test)}, true);
  });
  if (!finished) return std::nullopt;
  return Model(std::make_shared<Fit>(std::move(*fitted)));
}

}  // namespace skerry
