#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/json.hpp"
#include "core/subnormals.hpp"
#include "core/text.hpp"
#include "runtime/batch_sizer.hpp"
#include "skerry/core/errors.hpp"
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

// Evaluates points and prints their answers, for --json all at the end. Quick points go in batches,
// and slow ones alone, so that each answer appears as it comes.
class PointPrinter {
 public:
  PointPrinter(const Problem& problem, Objective& objective, Terminal& terminal, bool json)
      : objective_(objective),
        terminal_(terminal),
        json_(json),
        own_(is_own_problem(problem.name)),
        flushes_subnormals_(problem.flushes_subnormals),
        width_(1 + problem.constraints()),
        points_(problem.space.dimension(), 0) {}

  // `line` is 0 for a point that the user did not type.
  void add(ConstRow x, Index line) {
    points_.push_back(x.coordinates());
    lines_.push_back(line);
    if (points_.size() >= sizer_.largest_piece()) flush();
  }

  void flush() {
    if (points_.size() == 0) return;
    evaluate();
    for (Index i = 0; i < points_.size(); ++i) report(i);
    terminal_.print(std::exchange(text_, {}));
    terminal_.flush();
    points_.resize(0);
    lines_.clear();
  }

  void finish() {
    if (json_) terminal_.print(to_text(document_) + '\n');
    if (failures_ > 0) fail("{} failed", counted(failures_, "evaluation"));
  }

 private:
  static constexpr double kQuickBatch = 0.05;  // seconds

  void evaluate() {
    outputs_.resize(points_.size() * width_);
    outcomes_.assign(points_.size(), {});
    const ActivityScope scope(Activity::kEvaluating);
    const auto mode = Subnormals::flush(flushes_subnormals_);  // as in a search
    sizer_.time(objective_, {points_, outputs_.data(), width_, lines_.data(), 0, outcomes_.data()});
  }

  void report(Index i) {
    const std::span<const double> outputs(&outputs_[i * width_], width_);
    const Outcome& outcome = outcomes_[i];
    json_ ? keep(outputs, outcome) : write(outputs);
    if (outcome.status == Outcome::Status::kOk) return;
    ++failures_;
    terminal_.print(std::exchange(text_, {}));
    terminal_.note((lines_[i] > 0 ? fmt::format("line {}: ", lines_[i]) : "") + outcome.message);
  }

  void write(std::span<const double> outputs) {
    for (const double output : outputs) {
      text_ += std::isnan(output) ? "nan " : fmt::format("{} ", output);  // never -nan
    }
    text_.back() = '\n';
  }

  void keep(std::span<const double> outputs, const Outcome& outcome) {
    document_["values"].push_back(outputs[0]);
    if (width_ > 1) document_["constraints"].push_back(outputs.subspan(1));
    if (!own_) return;
    document_["failures"].push_back(outcome.message.empty() ? Json() : Json(outcome.message));
  }

  Objective& objective_;
  Terminal& terminal_;
  bool json_;
  bool own_;
  bool flushes_subnormals_;
  Index width_;

  BatchSizer sizer_{kQuickBatch};
  Points points_;
  std::vector<Index> lines_;
  std::vector<double> outputs_;
  std::vector<Outcome> outcomes_;

  std::string text_;
  Json document_ = {{"values", Json::array()}};
  Index failures_ = 0;
};

// Whoever feeds us may wait for the answers, so all are given before we wait, or refuse a line.
void try_lines(Input& input, const Problem& problem, PointPrinter& printer) {
  const bool bounded = is_own_problem(problem.name);
  Point x(problem.space.dimension());
  while (!input.words().empty()) {
    try {
      read_point(input, problem.space, bounded, *x);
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
  if (options.names.empty() || !is_own_problem(options.names[0]) || !options.variables.empty())
    return;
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
  options.keep = settings.text("keep").value_or("");
  fill_from_input(options, input);
  const std::vector<ProblemChoice> choices = choose_problems(options);
  if (choices.size() > 1) refuse("eval takes one problem, dimension and instance");
  const auto problem = make_problem(options, choices[0]);
  PointPrinter printer(*problem, *call.runtime.objectives().open(problem)->objective, call.terminal,
                       settings.flag("json"));

  const bool has_sample = from_file || !options.start.empty();
  if (input.line_number() == 0 && !(has_sample && isatty(STDIN_FILENO) != 0)) input.advance();
  if (has_sample && input.words().empty()) {
    const Point point = sample_point(*problem);
    call.terminal.note("trying " + describe_point(problem->space, *point));
    printer.add(*point, 0);
  }
  try_lines(input, *problem, printer);
  printer.flush();
  call.runtime.objectives().close_all();
  printer.finish();
}

}  // namespace

Command eval_command() {
  const Option keep{"keep", Option::Type::kText, Option::Count::kOne, "FOLDER",
                    "run a command in FOLDER/1, FOLDER/2, ... and leave its files there"};
  static const Options options = under_headings(
      {{"Problem", options_of<ProblemOptions>()}, {"Output", {keep, console_options()[0]}}});
  return {"eval",
          "try a problem: a point a line in, its value a line out",
          "STUDY.toml",
          0,
          1,
          options,
          "  echo 1 2 3 | skerry eval --problem rosenbrock --dimension 3\n"
          "  echo 1 2 3 | skerry eval --problem command:./simulate.sh\n"
          "  skerry eval study.toml    # given no points: its first starting point, or the centre\n"
          "  skerry eval study.toml --start run.h5 --keep best    # the files of the best point",
          eval};
}

}  // namespace skerry
