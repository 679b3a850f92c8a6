#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <sstream>

#include "command.hpp"
#include "format.hpp"
#include "json.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/subnormals.hpp"
#include "skerry/core/text.hpp"
#include "skerry/study/problem_setup.hpp"
#include "skerry/study/study.hpp"
#include "skerry/study/variables.hpp"

namespace skerry {
namespace {

// The lines of standard input that are not blank, split at blanks and commas.
class Input {
 public:
  const std::vector<std::string>& words() const { return words_; }
  Index line_number() const { return line_number_; }

  void advance() {
    words_.clear();
    for (std::string line; words_.empty() && std::getline(std::cin, line); ++line_number_) {
      std::ranges::replace(line, ',', ' ');
      std::istringstream stream(line);
      for (std::string word; stream >> word;) words_.push_back(word);
    }
  }

 private:
  std::vector<std::string> words_;
  Index line_number_ = 0;
};

// The user's own code is promised that every point is in its box.
std::vector<double> read_point(const Input& input, const Problem& problem) {
  const Space& space = problem.space;
  if (std::ssize(input.words()) != space.dimension()) {
    refuse("line {} has {} numbers, but the dimension is {}", input.line_number(),
           input.words().size(), space.dimension());
  }
  const bool bounded = is_own_problem(problem.name);
  std::vector<double> x;
  for (const std::string& word : input.words()) {
    const Index i = std::ssize(x);
    auto value = parse_value(space.variables()[i], word);
    if (!value) value = parse_number(word);
    if (bounded && !space.allows(i, value.value_or(kNaN))) {
      check_value(space, i, value.value_or(kNaN), word,
                  fmt::format("line {}", input.line_number()));
    }
    if (!value) refuse("line {}: \"{}\" is not a number", input.line_number(), word);
    x.push_back(*value);
  }
  return x;
}

Point sample_point(const Problem& problem) {
  if (problem.starts.size() > 0) return Point(problem.starts[0].coordinates());
  const Box& box = problem.space.box();
  Point centre(box.dimension());
  for (Index i = 0; i < box.dimension(); ++i) (*centre)(i) = (box.lower()(i) + box.upper()(i)) / 2;
  Point point(problem.space.dimension());
  problem.space.decode(*centre, *point);
  return point;
}

std::string describe_point(const Space& space, ConstRow x) {
  std::vector<std::string> parts;
  for (Index i = 0; i < space.dimension(); ++i) {
    parts.push_back(space.name(i) + " = " +
                    word_for(space.variables()[i], x(i)).value_or(fmt::format("{:.8g}", x(i))));
  }
  return join(parts, ", ");
}

// Evaluates points one at a time, printing each answer at once or, for --json, all at the end.
class Trial {
 public:
  Trial(const Problem& problem, Terminal& terminal, bool json)
      : problem_(problem),
        objective_(problem.open()),
        terminal_(terminal),
        json_(json),
        outputs_(1 + problem.constraints()) {}

  void evaluate(ConstRow x, Index number) {
    Outcome outcome;
    const auto mode = Subnormals::flush(problem_.flushes_subnormals);  // as in a search
    objective_->evaluate({x, outputs_.data(), std::ssize(outputs_), &number, 0, &outcome});
    json_ ? keep(outcome) : print();
    if (outcome.status == Outcome::Status::kOk) return;
    ++failures_;
    terminal_.note(
        fmt::format("{}{}", number > 0 ? fmt::format("line {}: ", number) : "", outcome.message));
  }

  void finish() {
    if (json_) terminal_.print(to_text(document_) + '\n');
    if (failures_ > 0) fail("{} failed", counted(failures_, "evaluation"));
  }

 private:
  void print() {
    std::vector<std::string> texts;
    texts.reserve(outputs_.size());
    for (const double output : outputs_)
      texts.push_back(std::isnan(output) ? "nan" : fmt::format("{}", output));
    terminal_.print(join(texts, " ") + '\n');
    terminal_.flush();
  }

  void keep(const Outcome& outcome) {
    document_["values"].push_back(outputs_[0]);
    if (outputs_.size() > 1)
      document_["constraints"].push_back(std::vector(outputs_.begin() + 1, outputs_.end()));
    if (is_own_problem(problem_.name))
      document_["failures"].push_back(outcome.message.empty() ? Json() : Json(outcome.message));
  }

  const Problem& problem_;
  std::unique_ptr<Objective> objective_;
  Terminal& terminal_;
  bool json_;
  std::vector<double> outputs_;
  Json document_ = {{"values", Json::array()}};
  Index failures_ = 0;
};

// Trying a program needs no bounds, and its first point can tell the dimension.
void fill_from_input(Settings& settings, Input& input) {
  if (!is_own_problem(settings.text("problem").value_or("")) || settings.has("variable")) return;
  settings.fill("lower", fmt::format("{}", -kMaxBound));
  settings.fill("upper", fmt::format("{}", kMaxBound));
  if (implied_dimension(settings) || settings.has("dimension")) return;
  input.advance();
  if (!input.words().empty()) settings.fill("dimension", std::to_string(input.words().size()));
}

void eval(Call& call) {
  const bool from_file = !call.arguments.empty();
  Settings settings =
      from_file ? call.with_study_file(call.arguments[0], study_options()) : call.flags;
  if (!call.session.is_root()) return;
  call.terminal.reserve_output();
  Input input;
  fill_from_input(settings, input);
  const std::vector<ProblemChoice> choices = choose_problems(settings);
  if (choices.size() > 1) refuse("eval takes one problem, dimension and instance");
  const auto problem = make_problem(settings, choices[0]);
  Trial trial(*problem, call.terminal, settings.flag("json"));

  if (input.line_number() == 0 && !(from_file && isatty(STDIN_FILENO) != 0)) input.advance();
  if (from_file && input.words().empty()) {
    const Point point = sample_point(*problem);
    call.terminal.note("trying " + describe_point(problem->space, *point));
    trial.evaluate(*point, 0);
  }
  for (; !input.words().empty(); input.advance()) {
    trial.evaluate(*Point(read_point(input, *problem)), input.line_number());
  }
  trial.finish();
}

}  // namespace

Command eval_command() {
  static const Options options =
      under_headings({{"Problem", problem_options()}, {"Output", {console_options()[0]}}});
  return {"eval",
          "try a problem: a point a line in, its value a line out",
          "STUDY.toml",
          0,
          1,
          options,
          "  echo 1 2 3 | skerry eval --problem rosenbrock --dimension 3\n"
          "  echo 1 2 3 | skerry eval --problem command:./simulate.sh\n"
          "  skerry eval study.toml    # given no points: its first starting point, or the centre",
          true,
          eval};
}

}  // namespace skerry
