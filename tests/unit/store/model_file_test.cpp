#include "store/model_file.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "skerry/core/errors.hpp"
#include "support/samples.hpp"

namespace skerry::testing {
namespace {

class ModelFile : public ::testing::Test {
 protected:
  ModelFile() {
    model_.map.inputs = {"a", "b"};
    model_.map.list_features();
    model_.imputer = Imputer::of(samples_.x);
    model_.survey(samples_.x);
    for (const Design& design : {Design{Family::kFln}, Design{Family::kBoosting}, kWarpedLssvm}) {
      model_.members.push_back({"member", 1.0 / 3, train_untuned(design, samples_)});
    }
    model_.margin = {0.5, 2.0, Matrix(1, 4, std::array{0.0, 0.5, -1.0, 1.0})};
    model_.prepare_to_adapt(samples_.x, std::array{1.0, 1.0});
  }
  ~ModelFile() override { std::filesystem::remove(path_); }

  // Uses the file as predict and run would. False if it is refused.
  bool try_file() const {
    try {
      const SoftSensor model = read_model(path_);
      const Matrix x(model.features(), 3);
      EXPECT_EQ(model.predict(x).values.size(), 3);
      EXPECT_EQ(SupportGauge(model.support).remoteness(x).size(), 3);
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  // SKERRY_FUZZ_ROUNDS lengthens the fuzz, for a build with sanitizers.
  static Index rounds() {
    const char* given = std::getenv("SKERRY_FUZZ_ROUNDS");
    return given != nullptr ? std::atol(given) : 60;
  }

  Path path_ = ::testing::TempDir() + fmt::format("skerry-model-{}.h5", getpid());
  Samples samples_ = curved_samples(20, 2, 0.1);
  SoftSensor model_;
};

TEST_F(ModelFile, KeepsEveryBit) {
  write_model(path_, model_, {}, true);
  const Predictions again = read_model(path_).predict(samples_.x);
  EXPECT_EQ(again.values, model_.predict(samples_.x).values);
  EXPECT_EQ(again.margins, model_.predict(samples_.x).margins);
}

TEST_F(ModelFile, WrongShapesAndNumbersAreRefusedOrHarmless) {
  Random random(1);
  Index refused = 0;
  for (Index round = 0; round < rounds(); ++round) {
    SoftSensor damaged = model_;
    auto& arrays = damaged.members[random.below(3)].terms[0].arrays;
    Matrix& array = arrays[random.below(std::ssize(arrays))].values;
    constexpr std::array kOdd{-1.0, 0.0, 0.5, 3.0, 1e9, 1e308, kNaN};
    if (random.coin()) {
      array(random.below(array.rows()), random.below(array.columns())) = kOdd[random.below(7)];
    } else {
      array = Matrix(random.below(array.rows() + 2), random.below(array.columns() + 2));
    }
    write_model(path_, damaged, {}, true);
    refused += static_cast<Index>(!try_file());
  }
  EXPECT_GT(refused, rounds() / 4);
}

TEST_F(ModelFile, DamagedBytesAreRefusedOrHarmless) {
  write_model(path_, model_, {}, true);
  const std::string sound = read_file(path_, 1 << 24);
  Random random(1);
  Index refused = 0;
  for (Index round = 0; round < rounds(); ++round) {
    std::string bytes = sound;
    for (int i = 0; i < 4; ++i) {
      bytes[random.below(std::ssize(bytes))] = static_cast<char>(random.word());
    }
    if (round % 10 == 0) bytes.resize(random.below(std::ssize(bytes)));
    std::ofstream(path_, std::ios::binary) << bytes;
    if (try_file()) {
      EXPECT_EQ(read_model(path_).predict(samples_.x).values, model_.predict(samples_.x).values);
    } else {
      ++refused;
    }
  }
  EXPECT_GE(refused, rounds() / 10);
}

}  // namespace
}  // namespace skerry::testing
