#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

namespace skerry::outside {

// Returns the result of a system call, or throws its errno.
int checked(int result, const char* action);

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int operator*() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  void close() {
    if (number_ >= 0) ::close(std::exchange(number_, -1));
  }

 private:
  int number_;
};

struct Channel {
  Descriptor reader;
  Descriptor writer;
};

Channel open_pipe();
// Programs flush every line that they write to a terminal. A pipe if the system has none to give.
Channel open_terminal();

struct Launch {
  std::vector<std::string> words;  // the first is the program's full path
  std::vector<std::string> environment;
  std::string folder;
};

// Starts the leader of a new session, with these standard streams and no other descriptor.
pid_t spawn(const Launch& launch, std::array<int, 3> streams);

std::vector<pid_t> session_members(pid_t leader);

// Also reaches the members that left the leader's process group, as timeout and mpirun make theirs.
void kill_session(pid_t leader);

}  // namespace skerry::outside
