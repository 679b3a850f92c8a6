#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

#include "skerry/skerry.hpp"

namespace skerry::testing {
namespace {

// y = 2 a + 3 for peat, and 10 more for lignite, plus `drift`.
Table plant(Index rows, double drift = 0.0) {
  std::vector<double> a;
  std::vector<double> y;
  std::vector<std::string> coal;
  Random random(rows);
  for (Index r = 0; r < rows; ++r) {
    a.push_back(random.uniform());
    coal.emplace_back(r % 3 == 0 ? "lignite" : "peat");
    y.push_back(2 * a.back() + (r % 3 == 0 ? 13 : 3) + drift + 0.01 * random.normal());
  }
  Table table;
  table.add_numbers("a", a);
  table.add_words("coal", coal);
  table.add_numbers("y", y);
  return table;
}

FitOptions ridge_of_y() {
  FitOptions options;
  options.target = "y";
  options.model.name = "ridge";
  options.ordered = true;
  return options;
}

TEST(LibraryModel, FitsATableInMemoryAndPredictsTheSameOnceSaved) {
  const Model model = fit(plant(90), ridge_of_y(), {}, plant(30)).value();
  Table row;
  row.add_words("coal", {"lignite"});
  row.add_numbers("a", {0.5});
  const auto path = std::filesystem::temp_directory_path() / fmt::format("model-{}.h5", getpid());

  model.save(path);

  EXPECT_NEAR(model.predict(row)[0].value, 14.0, 0.02);
  EXPECT_LT(model.report().compared[0].errors[kTestRows].rmse, 0.02);
  EXPECT_EQ(Model::load(path).predict(row)[0].value, model.predict(row)[0].value);
  EXPECT_THROW(model.save(path), InputError);
  std::filesystem::remove(path);
}

TEST(LibraryModel, ALiveModelAdaptsAcrossCalls) {
  const Model model = fit(plant(90), ridge_of_y()).value();
  const Table later = plant(60, 1.0);
  const std::vector<Prediction> whole = model.predict(later, {.adapt = true});

  LiveModel live(model, {.adapt = true});
  for (Index r = 0; r < later.rows(); ++r) {
    Table row = later;
    row.keep_rows({&r, 1});
    EXPECT_EQ(live.predict(row)[0].value, whole[r].value);
  }
  EXPECT_NEAR(whole.back().value, later.columns[2].values.back(), 0.2);
}

TEST(LibraryModel, ALiveModelGoesOnFromItsSavedState) {
  const Model model = fit(plant(90), ridge_of_y()).value();
  const auto path = std::filesystem::temp_directory_path() / fmt::format("state-{}.h5", getpid());
  LiveModel first(model, {.adapt = true});
  first.predict(plant(60, 1.0));
  first.save_state(path);
  LiveModel second(model, {.adapt = true});

  second.load_state(path);

  std::filesystem::remove(path);
  EXPECT_EQ(second.predict(plant(5, 1.0))[0].value, first.predict(plant(5, 1.0))[0].value);
}

TEST(LibraryModel, AnUnknownTargetIsRefused) {
  FitOptions options = ridge_of_y();
  options.target = "z";
  EXPECT_THROW(fit(plant(30), options), InputError);
}

}  // namespace
}  // namespace skerry::testing
