#pragma once

namespace skerry {

// The whole program. It ends the process itself.
[[noreturn]] void run_command_line(int argc, char** argv);

}  // namespace skerry
