#pragma once

#include <algorithm>
#include <vector>

#include "bridge/bridge.hpp"
#include "histocut/editor/editor.hpp"
#include "histocut/editor/label_editor.hpp"

/// The options of `cutout`, `segment` and their editors.
namespace histocut::wasm {

inline Box readBox(const Request& box) {
  return {box["x"].as<double>(), box["y"].as<double>(), box["width"].as<double>(),
          box["height"].as<double>()};
}

inline LabelledBox readLabelledBox(const Request& box) {
  return {box["label"].as<int>(), readBox(box)};
}

inline void readMethod(const Request& name, CutoutMethod& method) {
  name.readInto(method, {"auto", "onecut", "grabcut", "ftr"});
}

/// Null if the area is empty.
inline Reply boxOf(const Rect& area) {
  if (area.empty()) return Reply::null();
  return Reply()
      .set("x", area.left)
      .set("y", area.top)
      .set("width", area.width())
      .set("height", area.height());
}

/// A request's image and the options that all have, with the arrays that the options point into.
template <typename Options>
struct Problem {
  Photo image;
  std::vector<uint8_t> marks;
  Options options;

  Problem(const Request& request, const ProgressCallback& onProgress)
      : image(request["image"].image()), marks(request["marks"].marks(image)) {
    options.marks = marks;
    options.strokes = request["strokes"].strokes();
    request["smoothness"].readInto(options.smoothness);
    request["histogramWeight"].readInto(options.histogramWeight);
    request["dataWeight"].readInto(options.dataWeight);
    request["bins"].readInto(options.bins);
    request["connectivity"].readInto(options.connectivity);
    request["contrast"].readInto(options.contrast);
    request["maxIterations"].readInto(options.maxIterations);
    options.onProgress = onProgress;
  }
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
};

struct CutoutProblem : Problem<EditorOptions> {
  Plane<float> floatPrior;
  Plane<uint8_t> bytePrior;
  Mask mask;

  CutoutProblem(const Request& request, const ProgressCallback& onProgress) : Problem(request, onProgress) {
    if (const Request box = request["box"]) options.box = readBox(box);
    if (const Request prior = request["prior"]) {
      if (prior["data"].holds<float>()) {
        floatPrior = prior.plane<float>();
        options.prior = floatPrior.view();
      } else {
        bytePrior = prior.plane<uint8_t>();
        if (prior["isMask"])
          std::ranges::replace_if(bytePrior.data, [](uint8_t side) { return side != 0; }, 255);
        options.prior = bytePrior.view();
      }
    }
    if (const Request given = request["mask"]) {
      mask = given.plane<uint8_t>();
      options.mask = mask.view();
    }
    readMethod(request["method"], options.method);
    request["subject"].readInto(options.subject);
  }
};

struct SegmentProblem : Problem<LabelEditorOptions> {
  Plane<uint8_t> labels;

  SegmentProblem(const Request& request, const ProgressCallback& onProgress) : Problem(request, onProgress) {
    const Request boxes = request["boxes"];
    for (size_t i = 0; boxes && i < boxes.length(); ++i)
      options.boxes.push_back(readLabelledBox(boxes.at(i)));
    request["background"].readInto(options.background);
    if (const Request given = request["labels"]) {
      labels = given.plane<uint8_t>();
      options.labels = labels.view();
    }
    const Request names = request["names"];
    for (size_t i = 0; names && i < names.length(); ++i)
      options.names[names.at(i)["label"].as<int>()] = names.at(i)["name"].text();
  }
};

}  // namespace histocut::wasm
