#include "skerry/core/objective.hpp"

#include <sstream>

#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

class PointByPoint final : public Objective {
 public:
  explicit PointByPoint(PointFunction function) : function_(std::move(function)) {}

  void evaluate(const Batch& batch) override {
    for (Index i = 0; i < batch.size(); ++i) {
      function_(batch.points[i].coordinates(),
                std::span(batch.outputs + i * batch.width, batch.width));
    }
  }

 private:
  PointFunction function_;
};

}  // namespace

std::unique_ptr<Objective> point_by_point(PointFunction function) {
  return std::make_unique<PointByPoint>(std::move(function));
}

// It is how they ended, and the last words of their messages. Words with a digit do not count: they
// hold a time step, an address or the evaluation's own folder.
std::string Outcome::cause_key() const {
  constexpr std::size_t kComparedBytes = 200;  // where a long message begins is a matter of chance
  std::string words;
  std::istringstream text(message);
  for (std::string word; text >> word;) {
    if (word.find_first_of("0123456789") == std::string::npos) words += word;
  }
  return fmt::format("{} {} {}", static_cast<int>(status), exit_code,
                     words.substr(words.size() - std::min(words.size(), kComparedBytes)));
}

void Outcome::fields(Archive& archive) {
  archive("status", status);
  archive("attempts", attempts);
  archive("exit_code", exit_code);
  archive("seconds", seconds);
  archive("message", message);
}

}  // namespace skerry
