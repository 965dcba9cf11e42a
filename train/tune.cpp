// Scores the engine on folders of validation cases, and searches for the weights of region/weights.hpp.
//
//   npm run tune -- <folder of cases>…
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>

#include "histocut/io/image_file.hpp"
#include "histocut/region/minimise.hpp"

using namespace histocut;
using namespace histocut::detail;
using namespace histocut::detail::region;

namespace {

/// A photo with a box around its object. The cue does not depend on the weights, so it is found once.
struct Case {
  Case(const std::filesystem::path& folder, Team& team)
      : image(readImage(folder / "image.png")),
        truth(readImage(folder / "truth.png", 1)),
        pyramid(image, team),
        hints{pyramid, marks, objectMark, boxIn(folder / "box.txt")},
        cue(findCue(hints, team, {})) {}

  static Rect boxIn(const std::filesystem::path& path) {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    std::ifstream(path) >> x >> y >> width >> height;
    return {x, y, x + width, y + height};
  }

  double iou(const Weights& weights, Team& team) const {
    const Region found = cutAroundCue(RegionEnergy(pyramid, cue, weights), hints, nullptr, team, {});
    Mask mask(image.width, image.height);
    mask.paste(found.mask, found.area.left, found.area.top);
    double both = 0;
    double either = 0;
    for (size_t i = 0; i < mask.data.size(); ++i) {
      if (truth.data[i] == 128) continue;
      both += (mask.data[i] & truth.data[i]) != 0 ? 1 : 0;
      either += (mask.data[i] | truth.data[i]) != 0 ? 1 : 0;
    }
    return both / either;
  }

  Image image;
  Image truth;
  Pyramid pyramid;
  LabelMarks marks{Plane<uint8_t>()};
  Hints hints;
  Cue cue;
};

constexpr std::array<std::pair<const char*, float Weights::*>, 8> tuned{{
    {"sureObject", &Weights::sureObject},
    {"sureBackground", &Weights::sureBackground},
    {"detail", &Weights::detail},
    {"local", &Weights::local},
    {"borrowed", &Weights::borrowed},
    {"boundary", &Weights::boundary},
    {"edgeFloor", &Weights::edgeFloor},
    {"edgeSpread", &Weights::edgeSpread},
}};

}  // namespace

int main(int count, char** arguments) {
  Team team(1);
  std::vector<std::unique_ptr<Case>> cases;
  for (const char* folder : std::span(arguments + 1, count - 1)) {
    for (const auto& entry : std::filesystem::directory_iterator(folder))
      cases.push_back(std::make_unique<Case>(entry.path(), team));
  }
  // The geometric mean of 1 − IoU, in percent. It weighs the boundaries of good masks, which the weights
  // decide, as much as the blunders in bad ones, which they cannot mend.
  const auto error = [&](const Weights& weights) {
    double sum = 0;
    for (const auto& each : cases) sum += std::log(1.005 - each->iou(weights, team));
    return 100 * std::exp(sum / static_cast<double>(cases.size()));
  };

  // Coordinate descent. A step must gain more than chance would, so weights that hardly matter stay put.
  constexpr double leastGain = 0.002;
  Weights best;
  double leastError = error(best);
  std::printf("%zu cases, error %.3f%%\n", cases.size(), leastError);
  for (const float step : {2.0F, 1.4F, 1.2F}) {
    for (const auto& [name, weight] : tuned) {
      for (const float factor : {step, 1 / step}) {
        Weights trial = best;
        trial.*weight *= factor;
        const double trialError = error(trial);
        std::printf("%s = %.3g: %.3f%%\n", name, trial.*weight, trialError);
        if (trialError > leastError * (1 - leastGain)) continue;
        best = trial;
        leastError = trialError;
        break;
      }
    }
  }
  std::printf("\nError %.3f%% with\n", leastError);
  for (const auto& [name, weight] : tuned) std::printf("  %s = %.3g\n", name, best.*weight);
}
