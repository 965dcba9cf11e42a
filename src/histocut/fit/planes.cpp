// The wasm compiles this file for size.
#include "histocut/fit/planes.hpp"

#include <cmath>
#include <memory>
#include <utility>

#include "histocut/core/math.hpp"
#include "histocut/fit/plane_family.hpp"
#include "histocut/fit/plane_shape.hpp"
#include "histocut/fit/regions.hpp"
#include "histocut/fit/weights.hpp"
#include "histocut/geometry/registered_color.hpp"
#include "histocut/image/color_bins.hpp"

namespace histocut {

using namespace detail;

namespace {

/// The defaults are set for frames of this size, and follow the size of larger ones.
constexpr double usualPixels = 640 * 480;

/// The search starts on about this many samples.
constexpr double coarseSamples = usualPixels / 16;

/// Range scanners and renderings lie below this DepthNoise::correlation, and depth cameras above.
constexpr double correlatedNoise = 1.65;

/// What stays the same from level to level.
struct Frame {
  Plane<float> inverseDepth;
  Intrinsics camera;
  int coarsestStride;
  DepthNoise noise;
  double pixelArea;  ///< In pixels of a frame of the usual size.
  double labelCost;
  double smoothness;

  Frame(const DepthView& depth, const PlaneOptions& options)
      : inverseDepth(depthInMetres(depth, options.camera, maxDepthPixels)),
        camera(resolveIntrinsics(options.camera, depth.width, depth.height)) {
    // Far outside this range, squares of inverse depth would leave the range of a float.
    for (float& value : inverseDepth.data) value = value > 1e-9F && value < 1e9F ? 1 / value : 0;
    const auto pixels = static_cast<double>(inverseDepth.data.size());
    coarsestStride = std::max(1, roundTo(std::sqrt(pixels / coarseSamples)));
    const bool rounded = std::holds_alternative<std::span<const uint16_t>>(depth.data);
    noise = estimateNoise(inverseDepth, coarsestStride,
                          rounded ? 1 / options.camera.depthScale.value_or(1000) : 0);
    if (options.noise) {
      const float w = noise.medianInverseDepth;
      noise = {1, noise.power, 0, 0, noise.correlation, w, noise.undulates};
      noise.amplitude = static_cast<float>(*options.noise) * w * w / noise.deviation(w);
    }
    pixelArea = noise.undulates ? usualPixels / pixels : std::min(1.0, usualPixels / pixels);
    // Pixels that err together are less evidence, for a border and far less for a plane.
    smoothness = options.smoothness.value_or(0.36 + 0.84 * noise.correlation);
    const double squared = noise.correlation * noise.correlation;
    const double forUsualSize = std::min(50 * squared * squared, 3000.0);
    labelCost = options.labelCost.value_or(std::max(40.0, forUsualSize * pixels / usualPixels));
  }

  /// Whether a finer level than this may show new planes. Where neighbours err together, it shows only noise.
  bool hasDetailBelow(int stride) const {
    return stride == coarsestStride && noise.correlation < correlatedNoise;
  }
};

/// The fit on one sample from each stride × stride cell.
class Level {
 public:
  /// It starts from the planes of a coarser level, or with nothing but outliers.
  Level(const Frame& frame, const PlaneOptions& options, int stride, const Level* coarser)
      : stride_(stride),
        family_(sampleDepth(frame.inverseDepth, frame.noise, stride),
                settingsFor(frame, options, stride, coarser)),
        // Sparse samples hide how thin a sliver is, so a plane on them must earn twice its share.
        fitter_(family_, startFrom(coarser), modelsOf(coarser),
                roundTo<int64_t>(frame.labelCost * costScale * (stride > 1 ? 2 : 1) / (stride * stride))) {}

  Convergence run(int maxIterations, Progress progress) {
    return fitter_.run(maxIterations, tolerance(), progress);
  }

  /// Looks for planes if this level is to, and leaves only those of a plausible shape.
  void search(int maxIterations, Progress progress) {
    if (stride_ == 1 && family_.settings().proposalRounds == 0) return;
    fitter_.settle(std::min(maxIterations, (stride_ > 1 ? 3 + family_.settings().proposalRounds : 1)),
                   tolerance(), progress);
    judgeShapes();
  }

  /// Joins the parts of warped planes, and gives up the facets of curved surfaces.
  void judgeShapes() {
    const PlaneFamily::Settings& settings = family_.settings();
    fitter_.mergeModelsIf([&](const PlaneModel& first, const PlaneModel& second, bool touching) {
      return isSameSurface(first, second, touching, settings.sampling);
    });
    fitter_.keepModelsIf([&](const PlaneModel& model, std::span<const Site> members) {
      if (!isWellSeen(model, settings.sampling)) return false;
      // A scanner's small faces are often rough, from light that has bounced between them.
      const bool rough =
          settings.sampling.correlation >= correlatedNoise && isRough(model, settings.sampling);
      if (!rough && !isCurved(model, family_.samples().data, members, settings.sampling.camera)) return true;
      for (const Site site : members) family_.clutter()[site] = 1;
      return false;
    });
    fitter_.keepModelsIf([&](const PlaneModel& model, std::span<const Site> members) {
      if (!isFacet(model, family_.samples(), members, family_.clutter(), settings.sampling)) return true;
      for (const Site site : members) family_.clutter()[site] = 1;
      return false;
    });
  }

  /// Adds the histogram term, on a level that has every pixel.
  void addColors(const ImageView& color, const PlaneOptions& options) {
    ColorBins bins(registeredColor(color, family_.samples().width, family_.samples().height), options.bins);
    // Missing pixels are all outliers. In a bin of their own, they draw no others to that label.
    for (size_t site = 0; site < bins.ofPixel.data.size(); ++site) {
      if (family_.samples().data[site].missing()) bins.ofPixel.data[site] = bins.count();
    }
    fitter_.labelling().setHistogram(bins.ofPixel.data, options.histogramWeight * costScale);
  }

  /// The planes by falling size, each fitted to all its pixels, and the labels that go with them.
  void describe(PlanesResult& result);

 private:
  static PlaneFamily::Settings settingsFor(const Frame& frame, const PlaneOptions& options, int stride,
                                           const Level* coarser) {
    const int proposalRounds = coarser == nullptr ? 3 : (frame.hasDetailBelow(coarser->stride_) ? 1 : 0);
    return {.sampling = {frame.camera, frame.pixelArea * stride * stride, frame.noise.correlation},
            .outlierCost = roundTo(options.outlierCost * costScale),
            .smoothness = roundTo(frame.smoothness * costScale * (stride > 1 ? 0.6 : 1)),
            .reach = coarser == nullptr ? 1000 : 6,
            .proposalRounds = proposalRounds,
            .seed = options.seed};
  }

  int64_t tolerance() const {
    return static_cast<int64_t>((stride_ > 1 ? 0.004 : 0.02) * costScale * family_.graph().siteCount());
  }

  std::vector<PlaneModel> modelsOf(const Level* coarser) const {
    if (coarser == nullptr) return {PlaneModel{}};
    std::vector<PlaneModel> models = coarser->fitter_.models();
    const double ratio = static_cast<double>(coarser->stride_) / stride_;
    for (PlaneModel& model : models) model.moments = model.moments * (ratio * ratio);
    return models;
  }

  Labelling startFrom(const Level* coarser) {
    std::vector<Label> labels(family_.graph().siteCount());
    std::vector<Cost> costs(labels.size());
    for (Site site = 0; site < std::ssize(costs); ++site) costs[site] = family_.outlierCost(site);
    if (coarser != nullptr) inherit(*coarser, labels, costs);
    return {family_.graph(), family_.pairwise(), std::move(labels), std::move(costs)};
  }

  /// Each sample takes the cheapest label in and around its coarser cell, with that of the cell favoured.
  void inherit(const Level& coarser, std::span<Label> labels, std::span<Cost> costs) {
    const SiteGraph& cells = coarser.family_.graph();
    const std::vector<Label>& cellLabels = coarser.fitter_.labelling().labels();
    const auto finer = [&](int coordinate) { return divideUp(coordinate * coarser.stride_, stride_); };
    std::vector<Label> rivals;
    cells.forEachSiteIn(cells.bounds(), [&](Site cell, int) {
      const int x = cell % cells.width();
      const int y = cell / cells.width();
      const Rect area =
          Rect{finer(x), finer(y), finer(x + 1), finer(y + 1)}.intersection(family_.graph().bounds());
      const Label own = cellLabels[cell];
      const auto offer = [&](Label label, Cost handicap) {
        const PlaneModel model = coarser.fitter_.models()[label];
        family_.graph().forEachSiteIn(area, [&](Site site, int) {
          const Cost cost = family_.cost(model, site);
          if (cost + (labels[site] == own ? handicap : 0) >= costs[site]) return;
          labels[site] = label;
          costs[site] = cost;
        });
      };
      const Cost favour = family_.settings().smoothness;
      if (own > 0) offer(own, 0);
      rivals.assign({0, own});
      cells.forEachEdgeAt(cell, [&](const Edge& edge) {
        const Label rival = cellLabels[edge.first + edge.second - cell];
        if (std::ranges::find(rivals, rival) != rivals.end()) return;
        rivals.push_back(rival);
        offer(rival, favour);
      });
      if (coarser.family_.clutter()[cell] != 0) {
        family_.graph().forEachSiteIn(area, [&](Site site, int) { family_.clutter()[site] = 1; });
      }
    });
  }

  int stride_;
  PlaneFamily family_;
  ModelFitter<PlaneFamily> fitter_;
};

void Level::describe(PlanesResult& result) {
  const Plane<DepthSample>& samples = family_.samples();
  result.labels.data = fitter_.rankedLabels();
  result.labels.width = samples.width;
  result.labels.height = samples.height;
  result.regions = numberRegions(result.labels);

  for (const Label label : fitter_.largestFirst()) {
    const std::span<const Site> members = fitter_.members(label);
    const InverseDepthPlane plane = family_.fit(members).value_or(fitter_.models()[label]).plane;
    // A point's distance from the plane is (ŵ − w) / w times the plane's from the camera.
    double squares = 0;
    for (const Site site : members) {
      const DepthSample& sample = samples.data[site];
      const double error = plane.at(sample.x, sample.y) / sample.w - 1;
      squares += error * error;
    }
    const Vector3 dual = plane.dual(family_.settings().sampling.camera);
    const double distance = 1 / dual.length();
    const auto pixels = static_cast<int>(members.size());
    result.planes.push_back({dual * -distance, distance, pixels, distance * std::sqrt(squares / pixels)});
  }
}

void requireOptions(const DepthView& depth, const PlaneOptions& options) {
  requireSize("depth", depth.width, depth.height, maxDepthPixels);
  requireFitWeights(options);
  if (options.noise) requireInRange("noise", *options.noise, 1e-9, 1e6);
  if (options.color) requireRegisteredColor(*options.color, depth.width, depth.height);
}

}  // namespace

PlanesResult fitPlanes(const DepthView& depth, const PlaneOptions& options) {
  requireOptions(depth, options);
  const Progress progress(options.onProgress);
  const Frame frame(depth, options);
  progress.report(0.05);

  auto level = std::make_unique<Level>(frame, options, frame.coarsestStride, nullptr);
  double done = 0.05;
  for (int stride = frame.coarsestStride;;) {
    const double from = std::exchange(done, (done + 0.6) / 2);
    level->search(options.maxIterations, progress.part(from, done));
    stride = stride < 6 ? 1 : (stride + 2) / 4;
    level = std::make_unique<Level>(frame, options, stride, level.get());
    if (stride == 1) break;
  }
  level->search(options.maxIterations, progress.part(done, 0.7));
  if (options.color && options.histogramWeight > 0) level->addColors(*options.color, options);

  PlanesResult result;
  static_cast<Convergence&>(result) = level->run(options.maxIterations, progress.part(0.7, 1));
  level->describe(result);
  result.intrinsics = frame.camera;
  const double w = frame.noise.medianInverseDepth;
  result.noise = options.noise.value_or(frame.noise.deviation(frame.noise.medianInverseDepth) / (w * w));
  progress.report(1);
  return result;
}

}  // namespace histocut
