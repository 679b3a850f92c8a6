#include "study/recall.hpp"

#include <algorithm>

namespace skerry {

Bytes Recall::key(std::span<const double> x, Index number) const {
  Bytes bytes(reinterpret_cast<const char*>(x.data()), x.size_bytes());
  if (!learns_) bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  return bytes;
}

void Recall::remember(const Entry& entry) {
  if (entry.kind == Entry::Kind::kClock) {
    const auto reading = from_bytes<ClockReading>(entry.payload);
    times_[reading.generation] = reading.seconds;
    return;
  }
  for (const auto& evaluation : from_bytes<std::vector<LoggedEvaluation>>(entry.payload)) {
    known_.try_emplace(key(evaluation.x, evaluation.number), evaluation.outputs);
  }
}

std::optional<double> Recall::recall_time(Index generation) {
  const auto found = times_.find(generation);
  return found == times_.end() ? std::nullopt : std::optional(found->second);
}

Index Recall::evaluate(const Batch& batch, double deadline) {
  answers_.assign(batch.size(), nullptr);
  missed_.resize(0);
  missed_slots_.clear();
  missed_numbers_.clear();
  for (Index i = 0; i < batch.size(); ++i) {
    Bytes point = key(batch.points[i].coordinates(), batch.numbers[i]);
    if (const auto found = known_.find(point); found != known_.end()) {
      answers_[i] = &found->second;
      continue;
    }
    // Entered before it is answered, so that a twin later in the batch finds it.
    if (learns_) answers_[i] = &known_[std::move(point)];
    missed_.push_back(batch.points[i].coordinates());
    missed_slots_.push_back(i);
    missed_numbers_.push_back(batch.numbers[i]);
  }

  missed_outputs_.resize(missed_.size() * batch.width);
  const Batch missed{missed_, missed_outputs_.data(), batch.width, missed_numbers_.data(),
                     batch.stream};
  const Index evaluated = missed.size() > 0 ? next_.evaluate(missed, deadline) : 0;
  for (Index m = 0; m < evaluated; ++m) {
    const std::span outputs(&missed_outputs_[m * batch.width], batch.width);
    std::ranges::copy(outputs, batch.outputs + missed_slots_[m] * batch.width);
    if (learns_) answers_[missed_slots_[m]]->assign(outputs.begin(), outputs.end());
  }

  const Index done = evaluated < missed.size() ? missed_slots_[evaluated] : batch.size();
  for (Index i = 0; i < done; ++i) {
    if (answers_[i] != nullptr) std::ranges::copy(*answers_[i], batch.outputs + i * batch.width);
  }
  return done;
}

}  // namespace skerry
