#include <gtest/gtest.h>

#include "config/declarations.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

Settings parsed(std::string_view toml) {
  return Settings::from_toml(options_of<StudyOptions>(), toml, "s.toml");
}

TEST(Settings, EqualValuesMayBeSpeltDifferently) {
  const Settings plain =
      parsed("evaluations = 1000000\ninstance = [1, 2, 3]\ntime-limit = 2.0\nset = {de.f = 0.5}");
  const Settings other =
      parsed("evaluations = 1e6\ninstance = '1-3'\ntime_limit = 2\nset = ['de.f=0.5']");
  EXPECT_FALSE(plain.first_difference(other));
}

TEST(Settings, SurviveTheirOwnRecordBitForBit) {
  Random random(1);
  Settings settings = parsed("shift = true\n[[island]]\nalgorithm = 'de'\nset.f = 0.1");
  std::vector<std::string> bounds(200);
  for (std::string& bound : bounds) {
    bound =
        fmt::format("{}", std::ldexp(random.normal(), static_cast<int>(random.below(600)) - 300));
  }
  settings.set("lower", bounds, "test");
  settings.set("problem", {"command:echo \"a\\b\" 'ü', \t\n#"}, "test");
  settings.set("seed", {"8999999999999999999"}, "test");

  const std::string record = to_record(from_settings<StudyOptions>(settings));
  EXPECT_FALSE(parsed(record).first_difference(settings));
}

TEST(Settings, FlagsOverrideTheFileKeyByKey) {
  Settings settings = parsed("shift = true\nruns = 3\nset = {f = 0.1, cr = 0.2}");
  Settings flags(options_of<StudyOptions>());
  flags.set("shift", {"false"}, "--shift");
  flags.set("set", {"f=0.9"}, "--set");

  settings.overlay(flags);

  EXPECT_FALSE(settings.first_difference(parsed("runs = 3\nset = {f = 0.9, cr = 0.2}")));
}

TEST(Settings, TypedOptionsHaveTheRangesOfTheirFlags) {
  EXPECT_NO_THROW(to_record(StudyOptions{.search = {.islands = 1}}));
  EXPECT_THROW(to_record(StudyOptions{.search = {.islands = 0}}), InputError);
}

TEST(Settings, RefuseNestingThatWouldOverflowTheStack) {
  std::string key = "a";
  for (int i = 0; i < 200'000; ++i) key += ".a";
  EXPECT_THROW(parsed(key + " = 1"), InputError);
  EXPECT_THROW(parsed("lower = " + std::string(200'000, '[')), InputError);
}

}  // namespace
}  // namespace skerry
