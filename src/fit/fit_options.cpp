#include "data/dataset.hpp"
#include "fit/fit.hpp"
#include "study/search_options.hpp"

namespace skerry {
namespace {

using enum Option::Type;
using enum Option::Count;

constexpr double kMostHidden = 2000;

// The checksum stands for the tables, so a resumed fit may find them under other names.
Options data_options() {
  return {
      {"train",
       kText,
       kOne,
       "TRAIN.csv",
       "the training table, in place of a study file's",
       {},
       false},
      {"test", kText, kOne, "TEST.csv", "rows to report on, which the fit never sees", {}, false},
      {kTablesChecksum, kText},
      {kScreening, kFlag},
      {"target", kText, kOne, "COL", "the column to predict, by name or number"},
      {"inputs", kText, kRepeated, "A,B",
       "the columns to predict from (default: all with numbers)"},
      {"ignore", kText, kRepeated, "A,B", "columns to leave out"},
      {"lags", kInteger, kOne, "N", "also use the N earlier rows of the target and of each input",
       closed(0, kMostFeatures)},
      {"ordered", kFlag, kOne, "", "rows are in time order, so validation never looks ahead"},
      {"as-is", kFlag, kOne, "", "take every number as a reading, even -9999 or a frozen target"},
  };
}

Options model_options() {
  return {
      {"model", kText, kOne, "M", "auto (default), elm, fln, lssvm, network or ridge"},
      {"hidden", kInteger, kOne, "N", "hidden nodes (default 20; 10 for network)",
       closed(1, kMostHidden)},
      {"kernel", kText, kOne, "K", "the LS-SVM's: matern (default), rbf or exponential"},
      {"widths", kText, kOne, "W", "the LS-SVM's: each (default) for one per input, or one"},
      {"fitness", kText, kOne, "F",
       "what tuning minimises: loo, evidence, or training for the papers' form"},
  };
}

}  // namespace

Options table_options() {
  return {
      {"missing", kText, kRepeated, "V", "a number or word that marks a gap, as in --missing=-200"},
      {"encoding", kText, kOne, "E", "of the tables, if not UTF-8, such as windows-1252"},
      {"decimal", kText, kOne, "MARK", "point or comma, where the cells leave it open"},
  };
}

TableOptions read_table_options(const Settings& settings) {
  return {settings.text("encoding").value_or(""), settings.texts("missing"),
          settings.text("decimal").value_or("")};
}

const Options& fit_options() {
  static const Options options = under_headings({
      {"Table", data_options()},
      {"Table", table_options()},
      {"Model", model_options()},
      {"Tuning (the limits hold for each fold)", search_options()},
      {"Output", job_options()},
      {"Output", console_options()},
  });
  return options;
}

}  // namespace skerry
