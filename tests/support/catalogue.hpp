#pragma once

#include <gtest/gtest.h>

#include "support/plans.hpp"

namespace skerry::testing {

// Every algorithm with its defaults.
inline std::vector<std::string> default_recipes() {
  std::vector<std::string> recipes;
  for (const Method& method : methods()) recipes.push_back(method.name);
  return recipes;
}

// Every algorithm in every form and update that it has.
inline std::vector<std::string> all_recipes() {
  std::vector<std::string> recipes = default_recipes();
  for (const Method& method : methods()) {
    const auto names = parameter_names(method);
    const bool forms = std::ranges::count(names, "form") > 0;
    const bool updates = std::ranges::count(names, "update") > 0;
    if (forms) recipes.push_back(method.name + " form=paper");
    if (updates) recipes.push_back(method.name + " update=sequential");
    if (forms && updates) recipes.push_back(method.name + " form=paper update=batch");
  }
  return recipes;
}

inline std::string recipe_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace_if(
      name, [](char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace skerry::testing
