#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "problems/outside.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::testing {

struct Answers {
  std::vector<double> outputs;
  std::vector<Outcome> outcomes;
};

inline Answers ask(Objective& objective, const std::vector<std::vector<double>>& rows,
                   Index width = 1) {
  Points points(std::ssize(rows[0]), 0);
  for (const auto& row : rows) points.push_back(row);
  Answers answers{std::vector<double>(rows.size() * width), std::vector<Outcome>(rows.size())};
  const std::vector<Index> numbers(rows.size());
  objective.evaluate(
      {points, answers.outputs.data(), width, numbers.data(), 0, answers.outcomes.data()});
  return answers;
}

// The points (1), (2), ... (count).
inline std::vector<std::vector<double>> counting(int count) {
  std::vector<std::vector<double>> rows(count);
  for (int i = 0; i < count; ++i) rows[i] = {i + 1.0};
  return rows;
}

template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(not refused)";
}

// Runs each test in an empty folder.
class InFolder : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "skerry test XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
    std::filesystem::current_path(folder_);
  }

  void TearDown() override {
    std::filesystem::current_path(previous_);
    std::filesystem::remove_all(folder_);
  }

  static void write(const std::string& name, const std::string& text) {
    std::ofstream(name) << text;
  }

  static std::string read(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(name).rdbuf();
    return text.str();
  }

  static std::string script(const std::string& body) {
    write("script.sh", body);
    return "sh script.sh";
  }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};

}  // namespace skerry::testing

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)
