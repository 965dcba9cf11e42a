#pragma once

#include <optional>
#include <vector>

namespace histocut {

/// An energy by term, each with its weight applied. A term that the energy does not have is absent.
struct Energy {
  std::optional<double> data{};
  std::optional<double> smoothness{};
  std::optional<double> histogram{};
  std::optional<double> volume{};
  std::optional<double> labels{};

  double total() const {
    return data.value_or(0) + smoothness.value_or(0) + histogram.value_or(0) + volume.value_or(0) +
           labels.value_or(0);
  }
};

enum class Stop { Exact, Converged, MaxIterations };

/// What every iterative solver reports beside its labelling.
struct Convergence {
  Energy energy;
  Stop stop = Stop::Exact;
  std::vector<double> trace;  ///< The total energy after each iteration.

  int iterations() const { return static_cast<int>(trace.size()); }
};

}  // namespace histocut
