#include "models/predictor.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <Eigen/Dense>
#include <cmath>

#include "data/dataset.hpp"
#include "models/effects.hpp"
#include "models/learner.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

TEST(Margin, CoversNineInTenAndFollowsTheSpreadOnlyIfThatTells) {
  Blend held_out{{}, std::vector(19, 0.0)};
  for (int s = 1; s <= 19; ++s) held_out.values.push_back(s);
  const std::vector zeros(19, 0.0);
  const Matrix x(1, 19);
  const auto margins = [&] {
    return Margin::covering({x, zeros, held_out, zeros, {}, {}}).at(x, held_out);
  };
  EXPECT_EQ(margins()[4], 18.0);  // the 0.9 (19 + 1)th smallest

  held_out.spreads = held_out.values;
  EXPECT_DOUBLE_EQ(margins()[17], 18.0);
  EXPECT_LT(margins()[0], 4.0);
}

TEST(WindowCorrection, IsTheMeanOfItsGaussianProcess) {
  constexpr int kCount = 140;  // by now the first 32 have been dropped
  constexpr int kFirst = 32;
  WindowCorrection window;
  const auto x = [](int t) { return std::sin(1.7 * t); };
  const auto kernel = [&](int a, int b) {
    return (std::exp(-std::abs(x(a) - x(b)) / 2.0) + 0.5) * std::exp(-std::abs(a - b) / 300.0);
  };
  Eigen::MatrixXd among(kCount - kFirst, kCount - kFirst);
  Eigen::VectorXd towards(among.rows());
  Eigen::VectorXd y(among.rows());
  for (int t = 0; t < kCount; ++t) {
    window.predict({x(t)});
    window.learn({std::cos(t), 0.0});
    if (t < kFirst) continue;
    y[t - kFirst] = std::cos(t);
    towards[t - kFirst] = kernel(t, kCount);
    for (int u = kFirst; u < kCount; ++u) {
      among(t - kFirst, u - kFirst) = kernel(t, u) + 0.3 * (t == u);
    }
  }
  EXPECT_NEAR(window.predict({x(kCount)})[0], towards.dot(among.llt().solve(y)), 1e-10);
}

TEST(Slopes, TheLassoDropsIdleInputsAndFluctuationsSeeThroughDrift) {
  Random random(1);
  Samples samples{Matrix(12, 1000), {}, {}};
  for (Index s = 0; s < 1000; ++s) {
    for (Index j = 0; j < 12; ++j) samples.x(j, s) = random.normal();
    samples.y.push_back(2.0 * samples.x(0, s) + 0.5 * random.normal());
  }
  const auto slopes = [&](Slopes kind) {
    return make_learner({.slopes = kind}, samples, 1)->train({})[0]["direct"].values();
  };
  EXPECT_NEAR(slopes(Slopes::kLasso)[0], 2.0, 0.15);
  EXPECT_GE(std::ranges::count(slopes(Slopes::kLasso), 0.0), 6);

  for (Index s = 0; s < 1000; ++s) {
    samples.x(1, s) += 0.003 * s;
    samples.y[s] += 0.003 * s;
  }
  EXPECT_GT(slopes(Slopes::kRidge)[1], 0.4);
  EXPECT_NEAR(slopes(Slopes::kFluctuations)[1], 0.0, 0.1);
}

SoftSensor ridge_model(const Dataset& data) {
  SoftSensor model;
  model.map = data.map;
  model.imputer = data.imputer;
  model.survey(data.train.x);
  model.members = {{"ridge", 1.0, make_learner({}, data.train, 1)->train({})}};
  model.margin.base = 0.2;
  model.prepare_to_adapt(data.train.x, std::vector(model.features(), 1.0));
  return model;
}

// Hourly, with a gap in every ninth flow. y = 2 flow + 5 for peat, and rises by `drift` each row.
Table log_in_memory(Index first, Index rows, double drift) {
  Random random(first);
  std::vector<double> times;
  std::vector<double> flow;
  std::vector<double> y;
  std::vector<std::string> coal;
  for (Index r = first; r < first + rows; ++r) {
    times.push_back(1.7e9 + 3600.0 * r);
    flow.push_back(random.uniform());
    coal.emplace_back(random.coin() ? "peat" : "hard");
    y.push_back(2.0 * flow.back() + 5.0 * (coal.back() == "peat") + drift * (r - first) +
                0.01 * random.normal());
    if (r % 9 == 8) flow.back() = kNaN;
  }
  Table table;
  table.add_times("time", times);
  table.add_numbers("flow", flow);
  table.add_words("coal", coal);
  table.add_numbers("y", y);
  return table;
}

TEST(Predictor, GivesTheSameBitsWholeOrRowByRowThroughItsSavedState) {
  const SoftSensor model = ridge_model(make_dataset(log_in_memory(0, 200, 0.0), {}, {"y"}));
  const Table later = log_in_memory(200, 300, 0.01);
  const std::vector<Prediction> whole = Predictor(model, {.adapt = true}).predict(later);
  EXPECT_NEAR(whole[298].value, later.columns[3].values[298], 0.3);

  Bytes state = Predictor(model, {.adapt = true}).state();
  for (Index r = 0; r < later.rows(); ++r) {
    Table row = later;
    row.keep_rows(std::array{r});
    Predictor restarted(model, {.adapt = true});
    restarted.restore(state);
    const Prediction answer = restarted.predict_as_they_come(row)[0];
    state = restarted.state();
    ASSERT_EQ(answer.value, whole[r].value) << r;
    ASSERT_EQ(answer.upper, whole[r].upper) << r;
    ASSERT_EQ(answer.missing, (200 + r) % 9 == 8);
  }
}

TEST(DriftMonitor, SpeaksOfALateChangeButNotOfChance) {
  Random random(1);
  DriftMonitor monitor(false);
  for (int s = 0; s < 5000; ++s) {
    monitor.add(s, s, random.uniform() < 0.9);
    ASSERT_FALSE(monitor.drift()) << s;
  }
  for (int s = 0; s < 50; ++s) monitor.add(s + 3.0, s, false);
  EXPECT_GT(monitor.drift().value_or(Drift{}).bias, 1.0);
}

TEST(Importance, FindsTheFewThatMatterAmongHundreds) {
  Random random(1);
  Table table;
  std::vector<double> y(900);
  for (int j = 0; j < 300; ++j) {
    std::vector<double> values(y.size());
    for (std::size_t s = 0; s < y.size(); ++s) {
      values[s] = random.normal();
      y[s] += (j == 17 ? 3.0 : j == 250 ? 1.0 : 0.0) * values[s];
    }
    table.add_numbers(fmt::format("x{}", j), values);
  }
  table.add_numbers("y", y);
  const Dataset data = make_dataset(table, {}, {"y"});
  const auto ranked = importance_of_sources(ridge_model(data), data.train.thinned(256).x);
  EXPECT_EQ(ranked[0].input, "x17");
  EXPECT_EQ(ranked[1].input, "x250");
  EXPECT_NEAR(ranked[0].share, 0.75, 0.05);
}

}  // namespace
}  // namespace skerry
