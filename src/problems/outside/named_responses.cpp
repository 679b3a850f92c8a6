#include "core/responses.hpp"
#include "problems/outside.hpp"

namespace skerry {
namespace {

class NamedResponses final : public Objective {
 public:
  NamedResponses(std::unique_ptr<Objective> inner, const std::vector<ResponseSource>& sources)
      : inner_(std::move(inner)), converter_(sources), count_(std::ssize(sources)) {}

  void evaluate(const Batch& batch) override {
    values_.resize(batch.size() * count_);
    Batch raw = batch;
    raw.outputs = values_.data();
    raw.width = count_;
    inner_->evaluate(raw);
    for (Index i = 0; i < batch.size(); ++i) {
      converter_.convert(std::span(values_).subspan(i * count_, count_),
                         std::span(batch.outputs + i * batch.width, batch.width));
    }
  }

  void interrupt() override { inner_->interrupt(); }

 private:
  std::unique_ptr<Objective> inner_;
  ResponseConverter converter_;
  Index count_;
  std::vector<double> values_;
};

}  // namespace

ResponseConverter::ResponseConverter(const std::vector<ResponseSource>& sources)
    : responses_(sources.begin(), sources.end()), values_(sources.size()) {
  for (const ResponseSource& source : sources) scales_.push_back(source.scale);
}

void ResponseConverter::convert(std::span<const double> read, std::span<double> outputs) {
  for (std::size_t r = 0; r < read.size(); ++r) values_[r] = read[r] * scales_[r];
  outputs_from_responses(responses_, values_, outputs);
}

Opener with_responses(Opener opener, const std::vector<ResponseSource>& responses) {
  if (responses.empty()) return opener;
  return [opener = std::move(opener), responses] {
    return std::make_unique<NamedResponses>(opener(), responses);
  };
}

}  // namespace skerry
