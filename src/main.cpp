#include "cli/cli.hpp"

int main(int argc, char** argv) { skerry::run_command_line(argc, argv); }
