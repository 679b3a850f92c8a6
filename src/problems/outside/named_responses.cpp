#include "core/responses.hpp"
#include "problems/outside.hpp"

namespace skerry {
namespace {

class NamedResponses final : public Objective {
 public:
  NamedResponses(std::unique_ptr<Objective> inner, const std::vector<ResponseSource>& sources)
      : inner_(std::move(inner)), sources_(sources), responses_(sources.begin(), sources.end()) {}

  void evaluate(const Batch& batch) override {
    const Index count = std::ssize(sources_);
    values_.resize(batch.size() * count);
    Batch raw = batch;
    raw.outputs = values_.data();
    raw.width = count;
    inner_->evaluate(raw);
    for (Index i = 0; i < batch.size(); ++i) {
      const std::span values = std::span(values_).subspan(i * count, count);
      for (Index r = 0; r < count; ++r) values[r] *= sources_[r].scale;
      outputs_from_responses(responses_, values,
                             std::span(batch.outputs + i * batch.width, batch.width));
    }
  }

  void interrupt() override { inner_->interrupt(); }

 private:
  std::unique_ptr<Objective> inner_;
  std::vector<ResponseSource> sources_;
  std::vector<Response> responses_;
  std::vector<double> values_;
};

}  // namespace

Opener with_responses(Opener opener, const std::vector<ResponseSource>& responses) {
  if (responses.empty()) return opener;
  return [opener = std::move(opener), responses] {
    return std::make_unique<NamedResponses>(opener(), responses);
  };
}

}  // namespace skerry
