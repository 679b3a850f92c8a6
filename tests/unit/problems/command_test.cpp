#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <thread>

#include "core/text.hpp"
#include "support/programs.hpp"

namespace skerry::testing {
namespace {

using Status = Outcome::Status;

class CommandTest : public InFolder {
 protected:
  static Answers run(const std::string& command, const ProgramOptions& limits = {},
                     Index width = 1) {
    return ask(*command_opener(command, Space::cube(1, 0, 9), {}, limits)(), {{3.0}}, width);
  }

  static std::string message(const std::string& body) {
    return run(script(body)).outcomes[0].message;
  }

  static std::string filled(const std::string& text) {
    write("input.in", text);
    const Space space({{"width", 0, 9, false, false, {}, {}},
                       {"ribs", 0, 9, true, false, {}, {}},
                       {"metal", 0, 0, false, false, {0, 1}, {"steel", "$(tin)"}}});
    const auto open = command_opener("sh -c 'cp \"$0\" \"$1\"; echo 0' deck/input ./seen", space,
                                     {{"deck/input", "input.in"}}, {});
    EXPECT_EQ(ask(*open(), {{0.25, 3, 1}}).outcomes[0].message, "");
    return read("seen");
  }

  // Killed processes take a moment to go, and stay as zombies until someone reaps them.
  static bool ends_soon(std::string_view pid) {
    for (int i = 0; i < 500; ++i) {
      const std::string state = read(fmt::format("/proc/{}/stat", pid));
      if (state.empty() || state.find(") Z ") != std::string::npos) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
  }
};

TEST_F(CommandTest, LastLineIsTheAnswer) {
  EXPECT_EQ(run(script("read x; echo 7; echo solving; echo $((x * 2)); echo")).outputs[0], 6.0);
}

TEST_F(CommandTest, PointsTravelWithoutRounding) {
  std::vector<double> point{5e-324, -1.7976931348623157e308, 0.1, 1e22, 100000};
  for (int i = 0; i < 20000; ++i) point.push_back(std::sin(i) * std::pow(10.0, i % 600 - 300));
  const Index size = std::ssize(point);
  EXPECT_EQ(ask(*command_opener("cat", Space::cube(size, 0, 1), {}, {})(), {point}, size).outputs,
            point);
}

TEST_F(CommandTest, ReadsFortranAndWindowsAnswers) {
  const Answers answers = run(script(R"(printf '  1.5D+01\t-2.5d-1 1.0-100 +3. \r\n')"), {}, 4);
  EXPECT_EQ(answers.outputs, (std::vector{15.0, -0.25, 1e-100, 3.0}));
}

TEST_F(CommandTest, ExplainsBadAnswers) {
  EXPECT_CONTAINS(message("true"), "printed no answer");
  EXPECT_CONTAINS(message("echo 1,5"), "decimal point");
  EXPECT_CONTAINS(message("echo 2027-01"), "\"2027-01\"");
  EXPECT_CONTAINS(message("echo cost = 4"), "numbers and nothing else");
  EXPECT_CONTAINS(message("echo '******'"), "Fortran");
  EXPECT_CONTAINS(message("echo 1 2"), "answered 2 numbers, but 1 is needed");
  EXPECT_CONTAINS(message("echo -inf"), "answered -inf");
  EXPECT_CONTAINS(message("echo NaN mesh too coarse"), "nan: mesh too coarse");
  EXPECT_CONTAINS(message("echo 1; kill -SEGV $$"), "signal 11");
}

TEST_F(CommandTest, FileThatLiesInTheStartingFolderIsPointedOut) {
  write("solver", "");
  write("wing.msh", "");
  EXPECT_CONTAINS(message("./solver"), "write $SKERRY_START_DIR/solver");
  EXPECT_CONTAINS(message("solver"), "write $SKERRY_START_DIR/solver");
  EXPECT_CONTAINS(message("cat wing.msh"), "write $SKERRY_START_DIR/wing.msh");
  EXPECT_TRUE(message("echo the solver gave up . >&2; exit 1").ends_with("gave up ."));
  EXPECT_TRUE(message("touch wing.msh; echo wing.msh is bad >&2; exit 1").ends_with("is bad"));
}

TEST_F(CommandTest, ErrorTextIsKeptAsValidUtf8) {
  EXPECT_CONTAINS(message(R"(printf 'a\377b \303\251 \033[1m\000 \303' >&2; exit 1)"),
                  R"(a\xffb é \x1b[1m\x00 \xc3)");
}

TEST_F(CommandTest, FloodsOfOutputDoNotBlock) {
  const Answers answers = run(script("seq 200000; seq 200000 >&2; exit 4"), {kInfinity, 2});
  const Outcome& outcome = answers.outcomes[0];
  EXPECT_TRUE(std::isnan(answers.outputs[0]));
  EXPECT_EQ(outcome.attempts, 3);
  EXPECT_EQ(outcome.exit_code, 4);
  EXPECT_TRUE(outcome.message.ends_with("199999\n200000"));
  EXPECT_LT(outcome.message.size(), 3200);
}

TEST_F(CommandTest, TimeOutEndsEveryDescendant) {
  const std::string command = script(
      "trap '' TERM; sleep 600 & echo $! >>\"$1\"; timeout 600 sleep 600 & echo $! >>\"$1\"; wait");
  EXPECT_EQ(run(command + " ./pids", {0.3, 0}).outcomes[0].status, Status::kTimedOut);
  const auto pids = split(trim(read("pids")), '\n');
  ASSERT_EQ(pids.size(), 2);
  for (const std::string& pid : pids) EXPECT_TRUE(ends_soon(pid));
}

TEST_F(CommandTest, BackgroundProcessEndsWithItsEvaluation) {
  for (const char* redirection : {"", ">/dev/null 2>&1"}) {
    const double pid = run(script(fmt::format("sleep 600 {} & echo $!", redirection))).outputs[0];
    EXPECT_TRUE(ends_soon(fmt::format("{}", pid)));
  }
}

TEST_F(CommandTest, EachPointGetsAnEmptyFolderThatIsThenRemoved) {
  const std::string command = script("pwd >\"$1\"; ls | wc -l; mkdir sub; touch sub/litter");
  auto objective = command_opener(command + " ./where", Space::cube(1, 0, 9), {}, {})();
  EXPECT_EQ(ask(*objective, counting(2)).outputs, (std::vector{0.0, 0.0}));
  const std::filesystem::path folder(trim(read("where")));
  EXPECT_FALSE(exists(folder));
  EXPECT_TRUE(exists(folder.parent_path()));
  objective.reset();
  EXPECT_FALSE(exists(folder.parent_path()));
}

TEST_F(CommandTest, ArgumentsAreWordsAndPathsMeanTheStartingFolder) {
  write("my mesh", "");
  write("8", "");
  run(script("out=$1; shift; printf '%s\\n' \"$@\" >\"$out\"") +
      R"( ./seen 'my mesh' --mesh=my\ mesh 8 new.dat s/a/b/ "$HOME; *" '' "a\"b")");
  const std::string mesh = std::filesystem::absolute("my mesh");
  EXPECT_EQ(read("seen"), mesh + "\n--mesh=" + mesh + "\n8\nnew.dat\ns/a/b/\n$HOME; *\n\na\"b\n");
}

TEST_F(CommandTest, ChildInheritsNothingOfTheJob) {
  setenv("PMIX_RANK", "3", 1);
  const int descriptor = open("/dev/null", O_RDONLY);
  const std::string body = "ls /proc/self/fd/ | wc -l; echo ${PMIX_RANK:-0}";
  const Answers answers = run(script("echo $(" + body + ")"), {}, 2);
  close(descriptor);
  unsetenv("PMIX_RANK");
  EXPECT_EQ(answers.outputs, (std::vector{4.0, 0.0}));  // three streams, and ls's own listing
  EXPECT_EQ(run("awk '/SigBlk/ { print $2 }' /proc/self/status").outputs[0], 200);  // SIGUSR1 alone
}

TEST_F(CommandTest, ChildOfATaskKeepsTheSlurmJobButNotTheStep) {
  const auto seen = [](const std::vector<std::string>& names) {
    for (const std::string& name : names) setenv(name.c_str(), "7", 1);
    run(script(fmt::format("env | cut -d= -f1 | grep -xE '{}|SLURM_OVERLAP' | sort >\"$1\"",
                           join(names, "|"))) +
        " ./seen");
    for (const std::string& name : names) unsetenv(name.c_str());
    return split(trim(read("seen")), '\n');
  };
  EXPECT_EQ(seen({"SLURM_CONF", "SLURM_JOB_ID", "SLURM_JOBID", "SLURM_NTASKS", "SLURM_STEP_ID",
                  "SLURM_PROCID", "SLURM_CPU_BIND", "SRUN_CPUS_PER_TASK", "ALPS_APP_PE",
                  "PALS_RANKID", "MPIRUN_RANK", "MV2_COMM_WORLD_RANK"}),
            (std::vector<std::string>{"SLURM_CONF", "SLURM_JOB_ID", "SLURM_OVERLAP"}));
  // Alone in a batch script, the tasks that the job asked for are the simulator's to start.
  EXPECT_EQ(seen({"SLURM_JOB_ID", "SLURM_NTASKS", "SLURM_PROCID"}),
            (std::vector<std::string>{"SLURM_JOB_ID", "SLURM_NTASKS"}));
}

TEST_F(CommandTest, ThreadsEachRunProgramsOfTheirOwn) {
  constexpr int kThreads = 6;
  constexpr int kPoints = 15;
  write("x.in", "{{x1}}");
  write("echo.sh", "while read x; do echo $x; done");
  const std::array openers{command_opener("cat x", Space::cube(1, 0, 99), {{"x", "x.in"}}, {}),
                           worker_opener("sh echo.sh", {})};
  {
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int t = 0; t < kThreads; ++t) {
      threads.emplace_back([&, t] {
        const auto objective = openers[t % openers.size()]();
        for (int i = 0; i < kPoints; ++i) {
          const double x = t * kPoints + i;
          EXPECT_EQ(ask(*objective, {{x}}).outputs[0], x);
        }
      });
    }
  }
}

TEST_F(CommandTest, RefusesWhatCannotRun) {
  const auto refused = [](const std::string& command) { return refusal([&] { run(command); }); };
  EXPECT_CONTAINS(refused(""), "no program");
  EXPECT_CONTAINS(refused("no-such-simulator"), "on PATH");
  EXPECT_CONTAINS(refused("./missing"), "does not exist");
  EXPECT_CONTAINS(refused("cat | tail"), "without a shell");
  EXPECT_CONTAINS(refused("cat 'a"), "never closes");
  write("sim", "echo 1\n");
  EXPECT_CONTAINS(refused("./sim"), "chmod +x");
  std::filesystem::permissions("sim", std::filesystem::perms::owner_all);
  EXPECT_CONTAINS(refused("./sim"), "#!/bin/sh");
  write("sim", "#!/bin/sh\r\necho 1\r\n");
  EXPECT_CONTAINS(refused("./sim"), "Windows line ends");
  write("sim", "#!/opt/none/python -u\n");
  EXPECT_CONTAINS(refused("./sim"), "\"/opt/none/python\"");
}

TEST_F(CommandTest, TemplateIsFilledByName) {
  EXPECT_EQ(filled("{{width}} {{ ribs }} {{metal}}\r\n[{{width:8.3f}}|{{ribs:3d}}|{{ribs:.1f}}]"),
            "0.25 3 $(tin)\r\n[   0.250|  3|3.0]");
}

TEST_F(CommandTest, TemplateLeavesTheSimulatorsBracesAlone) {
  EXPECT_EQ(filled(R"({{1, 2}, {3}} {"a":{"b":{{ribs}}}} {{{width}}} {{)"),
            R"({{1, 2}, {3}} {"a":{"b":3}} {0.25} {{)");
}

TEST_F(CommandTest, TemplateMistakesNameTheirLine) {
  EXPECT_CONTAINS(refusal([] { filled("a\n{{widht}}"); }),
                  "input.in:2: {{widht}} names no variable; did you mean width");
  EXPECT_CONTAINS(refusal([] { filled("{{metal:.3f}}"); }),
                  "input.in:1: {{metal:.3f}} has a format");
}

}  // namespace
}  // namespace skerry::testing
