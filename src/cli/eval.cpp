#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/point_printer.hpp"
#include "core/rules.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"
#include "study/own_problems.hpp"
#include "study/point_files.hpp"
#include "study/problem_setup.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

// The lines of standard input that are not blank, split at blanks and commas.
class Input {
 public:
  const std::vector<std::string_view>& words() const { return words_; }
  Index line_number() const { return line_number_; }

  // Moves to the next line, if it has arrived.
  bool advance_at_once() {
    words_.clear();
    while (words_.empty()) {
      const std::size_t end = text_.find('\n', searched_);
      searched_ = end == std::string::npos ? text_.size() : end + 1;
      if (end == std::string::npos) return false;
      take_words(text_.data() + std::exchange(taken_, searched_), text_.data() + end);
      ++line_number_;
    }
    return true;
  }

  // Leaves no words at the end of the input.
  void advance() {
    while (!advance_at_once() && !ended_) receive();
  }

 private:
  void take_words(const char* at, const char* end) {
    const auto parts = [](char c) { return c == ' ' || c == ',' || (c >= '\t' && c <= '\r'); };
    while ((at = std::find_if_not(at, end, parts)) != end) {
      at += words_.emplace_back(at, std::find_if(at, end, parts)).size();
    }
  }

  // Unlike a stream, read() hands over what there is, so we know when we are about to wait.
  void receive() {
    text_.erase(0, taken_);
    searched_ -= std::exchange(taken_, 0);
    std::array<char, 65536> block;
    const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
    if (size < 0 && errno == EINTR) return;
    if (size < 0) refuse("cannot read standard input: {}", std::strerror(errno));
    ended_ = size == 0;
    text_ += ended_ ? "\n" : std::string_view(block.data(), size);
  }

  std::string text_;
  std::size_t taken_ = 0;
  std::size_t searched_ = 0;
  bool ended_ = false;
  std::vector<std::string_view> words_;
  Index line_number_ = 0;
};

// `bounded` is for the user's own code, which is promised that every point is in its box.
void read_point(const Input& input, const Space& space, bool bounded, Row x) {
  if (std::ssize(input.words()) != space.dimension()) {
    refuse("line {} has {} numbers, but the dimension is {}", input.line_number(),
           input.words().size(), space.dimension());
  }
  for (Index i = 0; i < space.dimension(); ++i) {
    const std::string_view word = input.words()[i];
    auto value = parse_value(space.variables()[i], word);
    if (!value) value = parse_number(word);
    x(i) = value.value_or(kNaN);
    if (bounded) x(i) = as_allowed(space, i, x(i));
    if (bounded && !space.allows(i, x(i))) {
      check_value(space, i, x(i), word, fmt::format("line {}", input.line_number()));
    }
    if (!value) refuse("line {}: \"{}\" is not a number", input.line_number(), word);
  }
}

Point sample_point(const Problem& problem) {
  if (problem.starts.size() > 0) return Point(problem.starts[0].coordinates());
  const Box& box = problem.space.box();
  Point centre(box.dimension());
  for (Index i = 0; i < box.dimension(); ++i) (*centre)(i) = (box.lower()(i) + box.upper()(i)) / 2;
  Point point(problem.space.dimension());
  if (problem.rules) problem.rules->repair(*centre);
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

// Whoever feeds us may wait for the answers, so all are given before we wait, or refuse a line.
void try_lines(Input& input, const Problem& problem, PointPrinter& printer) {
  const bool bounded = is_own_problem(problem.name);
  Point x(problem.space.dimension());
  while (!input.words().empty()) {
    try {
      read_point(input, problem.space, bounded, *x);
      if (const auto rule =
              bounded && problem.rules ? problem.rules->broken_by(*x) : std::nullopt) {
        refuse("line {} breaks the rule \"{}\"", input.line_number(), *rule);
      }
    } catch (const InputError&) {
      printer.flush();
      throw;
    }
    printer.add(*x, input.line_number());
    if (input.advance_at_once()) continue;
    printer.flush();
    input.advance();
  }
}

// Trying a program needs no bounds, and its first point can tell the dimension.
void fill_from_input(ProblemOptions& options, Input& input) {
  if (options.names.empty() || !is_own_problem(options.names[0]) || !options.variables.empty()) {
    return;
  }
  if (options.lower.empty()) options.lower = {-kMaxBound};
  if (options.upper.empty()) options.upper = {kMaxBound};
  if (implied_dimension(options) || !options.dimension.empty()) return;
  input.advance();
  if (!input.words().empty()) options.dimension = {std::ssize(input.words())};
}

void eval(Call& call) {
  const bool from_file = !call.arguments.empty();
  const Settings settings =
      from_file ? call.with_study_file(call.arguments[0], run_command().options) : call.flags;
  call.terminal.reserve_output();
  Input input;
  auto options = from_settings<ProblemOptions>(settings);
  options.keep = call.flags.text("keep").value_or("");  // a study file's is for its run
  options.keeps_every_point = true;
  options.known.clear();
  RankGroup& ranks = call.runtime.ranks();
  if (call.runtime.is_root()) {
    check_keep_folder(options.keep);
    fill_from_input(options, input);
  }
  for (auto* filled : {&options.lower, &options.upper}) ranks.from_first(*filled);
  ranks.from_first(options.dimension);
  const std::vector<ProblemChoice> choices = choose_problems(options);
  if (choices.size() > 1) refuse("eval takes one problem, dimension and instance");
  const auto problem = make_problem(options, choices[0]);
  PointPrinter printer(problem, call.runtime, call.terminal, settings.flag("json"));
  if (!call.runtime.is_root()) return printer.serve();

  const bool has_sample = from_file || !options.start.empty();
  if (input.line_number() == 0 && !(has_sample && isatty(STDIN_FILENO) != 0)) input.advance();
  if (has_sample && input.words().empty()) {
    const Point point = sample_point(*problem);
    call.terminal.note("trying " + describe_point(problem->space, *point));
    printer.add(*point, 0);
  }
  try_lines(input, *problem, printer);
  printer.finish();
}

}  // namespace

Command eval_command() {
  static const Options options = under_headings(
      {{"Problem", options_of<ProblemOptions>()}, {"Output", {console_options()[0]}}});
  return {"eval",
          "try a problem: a point a line in, its value a line out",
          "STUDY.toml",
          0,
          1,
          options,
          "  echo 1 2 3 | skerry eval --problem rosenbrock --dimension 3\n"
          "  echo 1 2 3 | skerry eval --problem command:./simulate.sh\n"
          "  skerry eval study.toml    # given no points: its first starting point, or the centre\n"
          "  skerry eval study.toml --start run.h5 --keep best    # the files of the best point\n"
          "  mpirun -np 8 skerry eval study.toml <points.txt",
          eval,
          true};
}

}  // namespace skerry
