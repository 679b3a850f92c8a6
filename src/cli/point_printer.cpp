#include "cli/point_printer.hpp"

#include "cli/format.hpp"
#include "cli/run_report.hpp"
#include "core/subnormals.hpp"
#include "skerry/core/errors.hpp"
#include "study/own_problems.hpp"

namespace skerry {
namespace {

constexpr double kQuickBatch = 0.05;  // seconds
// Ranks wait for each other after so many pieces each.
constexpr Index kPiecesForEachRank = 32;

struct Answers {
  std::vector<double> outputs;
  std::vector<Outcome> outcomes;
  std::vector<std::vector<std::string>> lines;

  void fields(Archive& archive) { archive.unnamed(outputs, outcomes, lines); }
};

}  // namespace

PointPrinter::PointPrinter(std::shared_ptr<const Problem> problem, Runtime& runtime,
                           Terminal& terminal, bool json)
    : problem_(std::move(problem)),
      runtime_(runtime),
      terminal_(terminal),
      json_(json),
      width_(problem_->width()),
      open_(runtime.objectives().open(problem_)),
      sizer_(kQuickBatch),
      points_(problem_->space.dimension(), 0) {
  if (runtime.ranks().size() == 1) return;
  terminal.hide_progress();
  job_.emplace(runtime, OutputOptions(), Job::Kind::kFit, false).begin({});
}

void PointPrinter::add(ConstRow x, Index line) {
  points_.push_back(x.coordinates());
  lines_.push_back(line);
  numbers_.push_back(++count_);
  const Index pieces = job_ ? kPiecesForEachRank * runtime_.ranks().size() : 1;
  if (points_.size() >= pieces * sizer_.largest_piece()) flush();
}

void PointPrinter::flush() {
  if (points_.size() == 0) return;
  outputs_.resize(points_.size() * width_);
  outcomes_.assign(points_.size(), {});
  if (job_) {
    evaluate_on_all_ranks();
  } else {
    evaluate(0, points_.size());
  }
  for (Index i = 0; i < points_.size(); ++i) report(i);
  terminal_.print(std::exchange(text_, {}));
  terminal_.flush();
  points_.resize(0);
  lines_.clear();
  numbers_.clear();
}

void PointPrinter::finish() {
  flush();
  if (job_) evaluate_on_all_ranks();  // with no points, which ends the others
  close_objective();
  if (json_) terminal_.print(to_text(document_) + '\n');
  if (failures_ > 0) fail("{} failed", counted(failures_, "evaluation"));
}

void PointPrinter::serve() {
  while (evaluate_on_all_ranks()) continue;
  close_objective();
}

void PointPrinter::close_objective() {
  open_.reset();
  runtime_.objectives().close_all();
  runtime_.ranks().barrier();
}

void PointPrinter::evaluate(Index first, Index count) {
  const ActivityScope scope(Activity::kEvaluating);
  const auto mode = Subnormals::flush(problem_->flushes_subnormals);  // as in a search
  const Batch all{points_, outputs_.data(), width_, numbers_.data(), 0, outcomes_.data()};
  sizer_.time(*open_->objective, all.slice(first, count));
}

// Returns whether there were any points.
bool PointPrinter::evaluate_on_all_ranks() {
  RankGroup& ranks = runtime_.ranks();
  Index piece = std::min(sizer_.largest_piece(), ceil_div(points_.size(), ranks.size()));
  ranks.from_first(piece);
  if (piece == 0) return false;
  ranks.from_first(points_);
  ranks.from_first(numbers_);
  outputs_.resize(points_.size() * width_);
  outcomes_.assign(points_.size(), {});

  const std::vector<Bytes> pieces = job_->map(ceil_div(points_.size(), piece), [&](Index p) {
    const Index first = p * piece;
    const Index end = std::min(first + piece, points_.size());
    evaluate(first, end - first);
    Answers answers{{outputs_.begin() + first * width_, outputs_.begin() + end * width_},
                    {outcomes_.begin() + first, outcomes_.begin() + end},
                    {}};
    for (const Outcome& outcome : answers.outcomes) answers.lines.push_back(outcome.lines);
    return to_bytes(answers);
  });
  Index next = 0;
  for (const Bytes& bytes : pieces) {
    const auto answers = from_bytes<Answers>(bytes);
    std::ranges::copy(answers.outputs, outputs_.begin() + next * width_);
    for (std::size_t i = 0; i < answers.outcomes.size(); ++i, ++next) {
      outcomes_[next] = answers.outcomes[i];
      outcomes_[next].lines = answers.lines[i];
    }
  }
  return true;
}

void PointPrinter::report(Index i) {
  const std::span<const double> outputs(&outputs_[i * width_], width_);
  const Outcome& outcome = outcomes_[i];
  if (!json_ && !problem_->responses.empty() && numbers_[i] > 1) text_ += '\n';
  json_ ? keep(outputs, outcome) : write(outputs, outcome);
  if (outcome.status == Outcome::Status::kOk) return;
  ++failures_;
  terminal_.print(std::exchange(text_, {}));
  terminal_.note((lines_[i] > 0 ? fmt::format("line {}: ", lines_[i]) : "") + outcome.message);
}

void PointPrinter::write(std::span<const double> outputs, const Outcome& outcome) {
  const std::vector<Response>& responses = problem_->responses;
  if (responses.empty()) {
    for (const double output : outputs) {
      text_ += std::isnan(output) ? "nan " : fmt::format("{} ", output);  // never -nan
    }
    text_.back() = '\n';
    return;
  }
  std::vector<std::vector<std::string>> rows;
  for (std::size_t r = 0; r < responses.size(); ++r) {
    rows.push_back(
        describe_response(responses[r], outputs.last(responses.size())[r], problem_->tolerance));
    if (r < outcome.lines.size() && !outcome.lines[r].empty()) {
      rows.back().push_back("from: " + printable(outcome.lines[r].substr(0, 200)));
    }
  }
  text_ += aligned(rows);
}

void PointPrinter::keep(std::span<const double> outputs, const Outcome& outcome) {
  const std::vector<Response>& responses = problem_->responses;
  document_["values"].push_back(outputs[0]);
  if (problem_->constraints() > 0) {
    document_["constraints"].push_back(outputs.subspan(1, problem_->constraints()));
  }
  Json named;
  Json lines;
  for (std::size_t r = 0; r < responses.size(); ++r) {
    named[responses[r].name] = outputs.last(responses.size())[r];
    if (r < outcome.lines.size()) lines[responses[r].name] = printable(outcome.lines[r]);
  }
  if (!responses.empty()) {
    document_["responses"].push_back(named);
    document_["lines"].push_back(lines);
  }
  if (!is_own_problem(problem_->name)) return;
  document_["failures"].push_back(outcome.message.empty() ? Json() : Json(outcome.message));
}

}  // namespace skerry
