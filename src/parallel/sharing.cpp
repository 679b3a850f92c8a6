#include "parallel/sharing.hpp"

#include <algorithm>

#include "core/activity.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

// Quick points are dealt several at a time, to about this much work, so that messages cost little.
constexpr double kPartSeconds = 0.01;

// Every note to the broker leaves its sender idle, and gets exactly one note back.
struct Note {
  enum class Kind { kOrder, kResult, kSpare, kHolderDone, kPart, kAnswer };

  Kind kind = Kind::kAnswer;
  Consignment goods = {};
  Pool pool = {};
  double seconds_left = kInfinity;

  void fields(Archive& archive) {
    archive("kind", kind);
    archive("goods", goods);
    archive("pool", pool);
    archive("seconds_left", seconds_left);
  }
};

}  // namespace

Consignment::Consignment(Origin from, const Batch& batch)
    : origin(from),
      stream(batch.stream),
      width(batch.width),
      points(batch.points.dimension(), batch.size()),
      numbers(batch.numbers, batch.numbers + batch.size()) {
  for (Index i = 0; i < batch.size(); ++i) points[i].copy(batch.points[i]);
}

Batch Consignment::batch() {
  outputs.resize(points.size() * width);
  return {points, outputs.data(), width, numbers.data(), stream};
}

void Consignment::fields(Archive& archive) {
  archive("origin", origin);
  archive("stream", stream);
  archive("width", width);
  archive("points", points);
  archive("numbers", numbers);
  archive("outputs", outputs);
  archive("seconds", seconds);
}

Sharer::Answer Sharer::share(Origin origin, const Batch& batch, double deadline) {
  const Note order{Note::Kind::kOrder, {origin, batch}, pool_, deadline - now()};
  world_.send(pool_.broker, Channel::kBroker, to_bytes(order));
  const Consignment answer = work_until_answered();
  std::ranges::copy(answer.outputs, batch.outputs);
  return {std::ssize(answer.outputs) / batch.width, answer.seconds};
}

void Sharer::help_until_done(bool was_holder) {
  const Note note{was_holder ? Note::Kind::kHolderDone : Note::Kind::kSpare, {}, pool_};
  world_.send(pool_.broker, Channel::kBroker, to_bytes(note));
  work_until_answered();
}

Consignment Sharer::work_until_answered() {
  while (true) {
    Note note = from_bytes<Note>(world_.receive(Channel::kWork).bytes);
    if (note.kind == Note::Kind::kAnswer) return std::move(note.goods);

    const ActivityScope scope(Activity::kEvaluating);
    const double start = now();
    work_(note.goods.origin, note.goods.batch());
    Note result{Note::Kind::kResult, {}, pool_};
    result.goods.outputs = std::move(note.goods.outputs);
    result.goods.seconds = now() - start;
    world_.send(pool_.broker, Channel::kBroker, to_bytes(result));
  }
}

bool Broker::serve() {
  while (const auto message = world_.poll(Channel::kBroker)) read(*message);
  answer_finished_orders();
  for (Order& order : orders_) deal(order);
  if (holders_done_ == pool_.holders && std::ssize(idle_) == pool_.ranks) dismiss();
  return !orders_.empty();
}

void Broker::read(const Message& message) {
  Note note = from_bytes<Note>(message.bytes);
  pool_ = note.pool;
  idle_.push_back(message.rank);
  if (note.kind == Note::Kind::kHolderDone) ++holders_done_;
  if (note.kind == Note::Kind::kResult) take_back(message.rank, note.goods);
  if (note.kind == Note::Kind::kOrder) {
    orders_.push_back({message.rank, std::move(note.goods), now() + note.seconds_left});
  }
}

void Broker::take_back(Index rank, const Consignment& part) {
  const auto loan = std::ranges::find(loans_, rank, &Loan::rank);
  Consignment& whole = loan->order->whole;
  std::ranges::copy(part.outputs, whole.outputs.begin() + loan->first * whole.width);
  whole.seconds += part.seconds;
  loan->order->returned += std::ssize(part.outputs) / whole.width;
  loans_.erase(loan);
}

// A holder that is busy with another island's point gets its answer when it is next idle.
void Broker::answer_finished_orders() {
  orders_.remove_if([this](Order& order) {
    const auto holder = std::ranges::find(idle_, order.holder);
    if (order.has_more() || order.returned < order.dealt || holder == idle_.end()) return false;
    Note answer;
    answer.goods.outputs = std::move(order.whole.outputs);
    answer.goods.outputs.resize(order.dealt * order.whole.width);
    answer.goods.seconds = order.whole.seconds;
    world_.send(order.holder, Channel::kWork, to_bytes(answer));
    idle_.erase(holder);
    return true;
  });
}

void Broker::deal(Order& order) {
  while (!idle_.empty() && order.has_more()) {
    const Index left = order.whole.points.size() - order.dealt;
    const double affordable =
        kPartSeconds * static_cast<double>(order.returned) / std::max(order.whole.seconds, 1e-9);
    const Index count =
        std::clamp<Index>(static_cast<Index>(affordable), 1, ceil_div(left, pool_.ranks));
    const Note part{Note::Kind::kPart,
                    {order.whole.origin, order.whole.batch().slice(order.dealt, count)}};
    world_.send(idle_.front(), Channel::kWork, to_bytes(part));
    loans_.push_back({idle_.front(), &order, order.dealt});
    idle_.pop_front();
    order.dealt += count;
  }
}

void Broker::dismiss() {
  for (const Index rank : idle_) world_.send(rank, Channel::kWork, to_bytes(Note{}));
  idle_.clear();
  holders_done_ = 0;
}

}  // namespace skerry
