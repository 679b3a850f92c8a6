#pragma once

#include <functional>
#include <string_view>

#include "problems/outside/process_guard.hpp"

namespace skerry::outside {

// How a child ended.
struct Ending {
  int code = 0;  // 128 + the signal, if one ended it
  bool signalled = false;

  std::string describe() const;
};

// A running program and its three streams, none of which can block us.
class Child {
 public:
  Child(ProcessGuard& guard, const Launch& launch, Channel output);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t pid() const { return pid_; }
  int input_pipe() const { return *input_.reader; }

  void send(std::string_view text);
  // The child reads the end of its input after everything sent so far.
  void end_input();
  bool input_ended() const { return input_ended_; }
  // How many of the bytes sent it has not read.
  std::size_t unread() const;

  // Waits up to this long for a stream to be ready, and moves what it can. False if none was.
  bool pump(double seconds);
  // What has arrived; the caller takes from these as it likes. Only the end of errors is kept.
  std::string& output() { return output_text_; }
  std::string& errors() { return errors_text_; }

  // Sees all of the output, as it comes.
  std::function<void(std::string_view)> on_output;

  bool exited() const;
  // Pumps until the child exits, keeping the last `kept` bytes of output. False at the deadline.
  bool await_exit(double deadline, std::size_t kept);
  // Ends the child if it still runs, and whatever it started. Collects the rest of their output.
  Ending finish(std::size_t kept);

 private:
  void write_input();
  bool streams_open() const { return output_ || errors_; }

  ProcessGuard& guard_;
  Channel input_;  // we hold the reading end too, so that a write never raises SIGPIPE
  Descriptor output_;
  Descriptor errors_;
  pid_t pid_ = 0;

  std::string unsent_;
  bool input_ended_ = false;
  std::string output_text_;
  std::string errors_text_;
};

// Shortens text to its last `size` bytes.
void keep_end(std::string& text, std::size_t size);

}  // namespace skerry::outside
