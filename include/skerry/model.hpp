#pragma once

#include <memory>

#include "skerry/context.hpp"
#include "skerry/fit_options.hpp"
#include "skerry/fit_report.hpp"
#include "skerry/prediction.hpp"

namespace skerry {

struct Fit;
class Predictor;

// A fitted soft sensor. Copies share it, and any number of threads may predict with it.
class Model {
 public:
  explicit Model(std::shared_ptr<const Fit> fit) : fit_(std::move(fit)) {}

  static Model load(const std::string& path);
  void save(const std::string& path, bool overwrite = false) const;

  const std::string& target() const;
  const std::vector<std::string>& inputs() const;
  const FitReport& report() const;

  // One for each row, in the table's order. Columns are matched by name.
  std::vector<Prediction> predict(const Table& table, const PredictOptions& options = {}) const;

 private:
  friend class LiveModel;

  std::shared_ptr<const Fit> fit_;
};

// A model in service, which remembers the rows of earlier calls for its lags and for adapting.
class LiveModel {
 public:
  explicit LiveModel(Model model, const PredictOptions& options = {});
  LiveModel(LiveModel&&) noexcept;
  LiveModel& operator=(LiveModel&&) noexcept;
  ~LiveModel();

  std::vector<Prediction> predict(const Table& rows);
  // The steps after the last row, for a model of a series alone.
  std::vector<Prediction> forecast(Index horizon);

  // The files of `skerry predict --state`.
  void save_state(const std::string& path) const;
  void load_state(const std::string& path);

 private:
  Model model_;
  std::unique_ptr<Predictor> predictor_;
};

// All that `skerry fit` does, on all the context's ranks together. Only rank 0's tables are read,
// and every rank gets the model. There is none if the fit was stopped.
std::optional<Model> fit(Table train, const FitOptions& options, const Context& context = {},
                         std::optional<Table> test = {});

}  // namespace skerry
