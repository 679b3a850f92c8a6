#include "config/declarations.hpp"
#include "data/dataset.hpp"
#include "skerry/fit_options.hpp"

namespace skerry {
namespace {

constexpr double kMostHidden = 2000;

void declare_model(Binder& bind, ModelOptions& model) {
  bind(model.name, "model", "M", "auto (default), elm, fln, lssvm, network or ridge");
  bind(model.hidden, "hidden", "N", "hidden nodes (default 20; 10 for network)",
       closed(1, kMostHidden));
  bind(model.kernel, "kernel", "K", "the LS-SVM's: matern (default), rbf or exponential");
  bind(model.widths, "widths", "W", "the LS-SVM's: each (default) for one per input, or one");
  bind(model.fitness, "fitness", "F",
       "what tuning minimises: loo, evidence, or training for the papers' form");
}

}  // namespace

void declare(Binder& bind, TableOptions& table) {
  bind(table.missing, "missing", "V",
       "a number or word that marks a gap, as in --missing=-200; or in one column, as in flow=0");
  bind(table.encoding, "encoding", "E", "of the tables, if not UTF-8, such as windows-1252");
  bind(table.decimal, "decimal", "MARK", "point or comma, where the cells leave it open");
}

void declare(Binder& bind, FitOptions& fit) {
  bind.heading = "Table";
  bind(fit.train, "train", "TRAIN.csv", "the training table, in place of a study file's")
      .shapes_result = false;
  bind(fit.test, "test", "TEST.csv", "rows to report on, which the fit never sees").shapes_result =
      false;
  bind(fit.tables_checksum, "checksum-of-the-tables");
  bind(fit.screened, "tables-were-screened");
  bind(fit.read_as_logs, "tables-were-read-as-logs");
  bind(fit.target, "target", "COL", "the column to predict, by name or number");
  bind(fit.inputs, "inputs", "A,B",
       "the columns to predict from (default: all of numbers or categories)");
  bind(fit.ignore, "ignore", "A,B", "columns to leave out");
  bind(fit.lags, "lags", "N", "also use the N earlier rows of the target and of each input",
       closed(0, kMostFeatures));
  bind(fit.delay, "delay", "N",
       "the inputs may act up to N rows late; finds the delays that matter",
       closed(0, kMostFeatures));
  bind(fit.time, "time", "COL", "the time column, if there are several or none is recognised");
  bind(fit.dates, "dates", "ORDER", kDatesHelp);
  bind(fit.ordered, "ordered", "", "rows are in time order, so validation never looks ahead");
  bind(fit.as_is, "as-is", "",
       "keep the file's order, and take every number as a reading, even -9999 or a held target");
  declare(bind, fit.table);
  bind.heading = "Model";
  declare_model(bind, fit.model);
  bind.heading = "Tuning (the limits hold for each fold)";
  declare(bind, fit.search);
  bind.heading = "Output";
  declare(bind, fit.output);
}

}  // namespace skerry
