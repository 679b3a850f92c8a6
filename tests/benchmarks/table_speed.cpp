// Times read_table on 1,000,000 rows by 30 columns, beside libcsv and fast_float alone.
#include <csv.h>
#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>

#include "skerry/core/random.hpp"
#include "skerry/data/table.hpp"

namespace {

constexpr int kRows = 1'000'000;
constexpr int kColumns = 30;

void write_table(const std::string& path, skerry::CsvStyle style, bool dated) {
  std::ofstream out(path);
  skerry::CsvWriter writer(out, style);
  skerry::Random random(1);
  for (int c = 0; c < kColumns; ++c) writer.text(fmt::format("tag{}", c));
  writer.end_row();
  for (int r = 0; r < kRows; ++r) {
    if (dated) writer.text(fmt::format("31.01.2024 10:{:02}:{:02}", r / 60 % 60, r % 60));
    for (int c = dated ? 1 : 0; c < kColumns; ++c) {
      writer.number(static_cast<double>(random.below(10'000'000)) / 1e4);
    }
    writer.end_row();
  }
}

// The libraries' own limit: every cell split and converted, and nothing kept.
void scan(const std::string& path, skerry::CsvStyle style) {
  const auto convert = [](void* text, std::size_t size, void* mark) {
    const char* first = static_cast<const char*>(text);
    const fast_float::parse_options format(fast_float::general, *static_cast<char*>(mark));
    double value = 0.0;
    fast_float::from_chars_advanced(first, first + size, value, format);
    [[maybe_unused]] volatile const double kept = value;
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, style.separator);
  std::ifstream in(path);
  std::string block(1 << 16, ' ');
  while (in.read(block.data(), std::ssize(block)).gcount() > 0) {
    csv_parse(&parser, block.data(), in.gcount(), convert, nullptr, &style.decimal);
  }
  csv_free(&parser);
}

template <class Action>
double cpu_seconds(const Action& action) {
  const std::clock_t start = std::clock();
  action();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

int main() {
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("table-speed-{}.csv", getpid());
  for (const bool dated : {false, true}) {
    const auto style = dated ? skerry::CsvStyle{';', ','} : skerry::CsvStyle{};
    write_table(path, style, dated);
    const double limit = cpu_seconds([&] { scan(path, style); });
    const double whole = cpu_seconds([&] { skerry::read_table(path); });
    fmt::print("{}: {} MB in {:.2f} s; the libraries alone take {:.2f} s\n",
               dated ? "dates, semicolons, decimal commas" : "plain",
               std::filesystem::file_size(path) / 1'000'000, whole, limit);
  }
  std::filesystem::remove(path);
}
