#include "skerry/core/objective.hpp"

#include "skerry/core/archive.hpp"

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

void Outcome::fields(Archive& archive) {
  archive("status", status);
  archive("attempts", attempts);
  archive("exit_code", exit_code);
  archive("seconds", seconds);
  archive("message", message);
}

}  // namespace skerry
