#include "runtime/messages.hpp"

namespace skerry {

Task::Task(Origin from, const Batch& like)
    : origin(from), stream(like.stream), width(like.width), points(like.points.dimension(), 0) {}

Task Task::copy_of(Origin from, const Batch& batch) {
  Task task(from, batch);
  task.points.resize(batch.size());
  for (Index i = 0; i < batch.size(); ++i) task.points[i].copy(batch.points[i]);
  task.numbers.assign(batch.numbers, batch.numbers + batch.size());
  return task;
}

void Task::add(std::span<const double> x, Index number) {
  points.push_back(x);
  numbers.push_back(number);
}

Batch Task::batch() {
  outputs.resize(size() * width);
  return {points, outputs.data(), width, numbers.data(), stream};
}

// Messages are never stored, so their fields need no names.

void Task::fields(Archive& archive) {
  archive.unnamed(origin, stream, width, points, numbers, outputs, seconds);
}

void Request::fields(Archive& archive) {
  archive.unnamed(kind, entries, crashed, ends_snapshot, count, unused, task, seconds_left);
}

void Reply::fields(Archive& archive) { archive.unnamed(is_work, task, runs, entries); }

}  // namespace skerry
