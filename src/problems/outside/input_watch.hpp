#pragma once

#include "problems/outside/child.hpp"

namespace skerry::outside {

// Sees, through /proc, when a child has come back for more input. Lines carry no point numbers, so
// this is how we know that a worker has said all that it will say about the points it was sent.
// A child that waits in poll() instead of read(), as Node.js does, is never seen to wait.
class InputWatch {
 public:
  explicit InputWatch(const Child& child) : child_(child) {}

  // One of its threads is blocked reading our empty pipe.
  bool waiting();
  // Besides, all its other threads and processes wait only for each other: nothing more will come.
  bool stuck();

  // Looks for the thread that reads. If none is reading now, the last one found stays.
  void find_reader();
  bool knows_reader() const { return static_cast<bool>(reader_); }

 private:
  std::vector<std::filesystem::path> threads() const;
  // How often each thread has been scheduled; empty unless all of them wait for each other.
  std::string idle_state() const;

  const Child& child_;
  Descriptor reader_;         // the reading thread's file of its current system call
  std::string reading_call_;  // how that file begins while it waits
};

}  // namespace skerry::outside
