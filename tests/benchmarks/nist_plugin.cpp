// The residual sum of squares of a NIST StRD nonlinear regression. The argument is its .dat file.
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <numbers>
#include <sstream>
#include <string>
#include <vector>

#include "skerry/plugin.h"

namespace {

using std::exp, std::pow, std::numbers::pi;
using Model = double (*)(const double* b, double x, double x2);

double chwirut(const double* b, double x, double) { return exp(-b[0] * x) / (b[1] + b[2] * x); }

double enso(const double* b, double x, double) {
  const auto wave = [x](double period, double c, double s) {
    return c * std::cos(2 * pi * x / period) + s * std::sin(2 * pi * x / period);
  };
  return b[0] + wave(12, b[1], b[2]) + wave(b[3], b[4], b[5]) + wave(b[6], b[7], b[8]);
}

double gauss(const double* b, double x, double) {
  return b[0] * exp(-b[1] * x) + b[2] * exp(-pow((x - b[3]) / b[4], 2)) +
         b[5] * exp(-pow((x - b[6]) / b[7], 2));
}

double cubics(const double* b, double x, double) {
  return (b[0] + x * (b[1] + x * (b[2] + x * b[3]))) / (1 + x * (b[4] + x * (b[5] + x * b[6])));
}

double lanczos(const double* b, double x, double) {
  return b[0] * exp(-b[1] * x) + b[2] * exp(-b[3] * x) + b[4] * exp(-b[5] * x);
}

#define MODEL(formula) [](const double* b, double x, [[maybe_unused]] double x2) { return formula; }

const std::map<std::string, Model>& models() {
  static const std::map<std::string, Model> all = {
      {"Chwirut1", chwirut},
      {"Chwirut2", chwirut},
      {"DanWood", MODEL(b[0] * pow(x, b[1]))},
      {"ENSO", enso},
      {"Eckerle4", MODEL(b[0] / b[1] * exp(-0.5 * pow((x - b[2]) / b[1], 2)))},
      {"Gauss1", gauss},
      {"Gauss2", gauss},
      {"Gauss3", gauss},
      {"Hahn1", cubics},
      {"Kirby2", MODEL((b[0] + x * (b[1] + x * b[2])) / (1 + x * (b[3] + x * b[4])))},
      {"Lanczos1", lanczos},
      {"Lanczos2", lanczos},
      {"Lanczos3", lanczos},
      {"MGH09", MODEL(b[0] * x * (x + b[1]) / (x * (x + b[2]) + b[3]))},
      {"MGH17", MODEL(b[0] + b[1] * exp(-x * b[3]) + b[2] * exp(-x * b[4]))},
      {"Misra1a", MODEL(b[0] * (1 - exp(-b[1] * x)))},
      {"Misra1b", MODEL(b[0] * (1 - pow(1 + b[1] * x / 2, -2)))},
      {"Misra1c", MODEL(b[0] * (1 - pow(1 + 2 * b[1] * x, -0.5)))},
      {"Misra1d", MODEL(b[0] * b[1] * x / (1 + b[1] * x))},
      {"Nelson", MODEL(b[0] - b[1] * x * exp(-b[2] * x2))},
      {"Rat43", MODEL(b[0] / pow(1 + exp(b[1] - b[2] * x), 1 / b[3]))},
      {"Roszman1", MODEL(b[0] - b[1] * x - std::atan(b[2] / (x - b[3])) / pi)},
      {"Thurber", cubics}};
  return all;
}

struct Fit {
  Model model;
  std::vector<std::array<double, 3>> rows;  // y, x, x2
};

}  // namespace

void* skerry_open(const char* argument, size_t /*dimension*/) {
  constexpr int kHeaderLines = 60;
  const std::string name = std::filesystem::path(argument).stem();
  std::ifstream file(argument);
  if (!file || !models().contains(name)) return nullptr;
  auto* fit = new Fit{models().at(name), {}};
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    std::array<double, 3> row{};
    std::istringstream words(line);
    if (++number <= kHeaderLines || !(words >> row[0] >> row[1])) continue;
    if (words >> row[2]) row[0] = std::log(row[0]);  // only Nelson, which models log y
    fit->rows.push_back(row);
  }
  return fit;
}

int skerry_evaluate(void* state, const double* points, size_t count, size_t dimension,
                    double* outputs) {
  const Fit& fit = *static_cast<Fit*>(state);
  for (size_t i = 0; i < count; ++i) {
    outputs[i] = 0.0;
    for (const auto& [y, x, x2] : fit.rows) {
      outputs[i] += pow(y - fit.model(points + i * dimension, x, x2), 2);
    }
  }
  return 0;
}

void skerry_close(void* state) { delete static_cast<Fit*>(state); }
