#include "histocut/segment/joint_labels.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/cutout/coarse_cut.hpp"
#include "histocut/energy/sweeps.hpp"

namespace histocut {

namespace {

constexpr int maxRounds = 6;

/// Beyond any sum of the colour and placement terms at their default weights.
constexpr double largestGain = 50;

Layout layoutFor(const Pyramid& pyramid, const Scene& scene, const LabelMarks& marks, uint8_t value) {
  Layout layout{marks.seenBy(value, scene.window), {}, {}};
  markTransparent(layout.marks, pyramid, scene.window);
  return layout;
}

void updateGains(ObjectModel& object) {
  const Appearance appearance(object.scene, Membership(object.scene, object.layout.marks, object.belief));
  object.gains = appearance.addGains(object.placement.gains);
}

/// In the engine, label 0 is the background and label i is objects[i - 1].
class JointSolver {
 public:
  JointSolver(const Window& whole, const LabelMarks& marks, uint8_t background,
              std::vector<ObjectModel>& objects, const Adjustments& user)
      : maxRounds_(std::min(maxRounds, user.maxIterations)),
        objects_(objects),
        graph_(SiteGraph::grid(whole.width(), whole.height(), user.connectivity)),
        areas_{graph_.bounds()},
        costs_(objects.size() + 1) {
    costs_[0] = Plane<Cost>(whole.width(), whole.height());
    std::ranges::transform(marks.seenBy(background, whole).data, costs_[0].data.begin(),
                           [](uint8_t mark) { return mark == backgroundMark ? forbidden : 0; });
    double largest = largestGain * std::max({1.0F, user.color, user.position});

    for (const ObjectModel& object : objects) {
      areas_.push_back(object.scene.window.area);
      largest = std::max(largest, object.scene.smoothness(object.placement.size));
    }
    scale_ = std::min(256.0, costLimit / 4.0 / largest);
    setWeights();
  }

  JointLabels run(uint8_t background, Team& team, const Progress& progress) {
    const PairwiseFunction potts([weights = weights_.data()](const Edge& edge, Label a, Label b) {
      const Cost weight = weights[edge.index];
      return a == b ? 0 : weight;
    });
    JointLabels result;
    result.stop = Stop::MaxIterations;
    std::vector<Label> labels;
    for (int round = 0; round < maxRounds_ && result.stop != Stop::Converged; ++round) {
      const Progress stage = progress.iteration(round, 2);
      team.forEach(labelCount() - 1, [&](int i, int) { updateGains(objects_[i]); });
      setCosts();
      std::vector<Label> start = round == 0 ? likeliestLabels() : labels;
      std::vector<Cost> startCosts = costsOf(start);
      Labelling labelling(graph_, potts, std::move(start), std::move(startCosts));

      expand(labelling, stage.part(0, 0.7));
      if (forbidStrayPieces(labelling)) {
        expand(labelling, stage.part(0.7, 1));
        forbidStrayPieces(labelling);
      }
      if (isSettled(labels, labelling.labels())) result.stop = Stop::Converged;
      labels = labelling.labels();
      result.energy = energyOf(labelling);
      result.trace.push_back(result.energy.total());
      for (Label label = 1; label < labelCount(); ++label)
        objects_[label - 1].belief = beliefIn(maskOf(labels, label));
    }
    result.labels = Plane<uint8_t>(graph_.width(), graph_.bounds().height());
    std::ranges::transform(labels, result.labels.data.begin(),
                           [&](Label label) { return label == 0 ? background : objects_[label - 1].value; });
    return result;
  }

 private:
  int labelCount() const { return static_cast<int>(areas_.size()); }

  /// An edge is weighed as the likeliest object there would weigh it, by its own size and contrast.
  void setWeights() {
    weights_.resize(graph_.directions() * graph_.siteCount());
    std::vector<float> likeliest(graph_.siteCount(), -unreached);
    std::vector<float> affinities(graph_.width());
    for (const ObjectModel& object : objects_) {
      const Scene& scene = object.scene;
      for (int y = 0; y < scene.height(); ++y) {
        const Site first = (scene.window.area.top + y) * graph_.width() + scene.window.area.left;
        const float* gain = object.placement.gains.row(y);
        float* best = &likeliest[first];
        for (int direction = 0; direction < graph_.directions(); ++direction) {
          const auto full =
              static_cast<float>(scale_ * scene.smoothness(object.placement.size) / stepLength(direction));
          scene.affinityRow(y, direction, affinities.data());
          Cost* weight = &weights_[direction * graph_.siteCount() + first];
          for (int x = 0, end = scene.width(); x < end; ++x)
            weight[x] = gain[x] > best[x] ? roundTo(full * affinities[x]) : weight[x];
        }
        for (int x = 0, end = scene.width(); x < end; ++x) best[x] = std::max(best[x], gain[x]);
      }
    }
  }

  Cost& costAt(Label label, Site site) {
    const Rect& area = areas_[label];
    return costs_[label](site % graph_.width() - area.left, site / graph_.width() - area.top);
  }

  /// An object costs minus its gains, and the background nothing.
  void setCosts() {
    const auto scale = static_cast<float>(scale_);
    constexpr auto limit = static_cast<float>(costLimit);
    for (Label label = 1; label < labelCount(); ++label) {
      const ObjectModel& object = objects_[label - 1];
      costs_[label] = Plane<Cost>(object.gains.width, object.gains.height);
      std::ranges::transform(object.gains.data, object.layout.marks.data, costs_[label].data.begin(),
                             [&](float gain, uint8_t mark) {
                               const Cost cost = roundTo(std::min(std::max(-scale * gain, -limit), limit));
                               return mark == backgroundMark ? forbidden : cost;
                             });
    }
  }

  /// The engine sees one cost a pixel. Of that, placement is the data term and the rest the histogram term.
  Energy energyOf(const Labelling& labelling) const {
    double placement = 0;
    for (Label label = 1; label < labelCount(); ++label) {
      const Plane<float>& gains = objects_[label - 1].placement.gains;
      graph_.forEachSiteIn(areas_[label], [&](Site site, int i) {
        if (labelling.labels()[site] == label) placement -= gains.data[i];
      });
    }
    const Energy energy = labelling.energy(scale_);
    return {
        .data = placement, .smoothness = energy.smoothness, .histogram = energy.data.value_or(0) - placement};
  }

  std::vector<Label> likeliestLabels() const {
    std::vector<Label> labels(graph_.siteCount());
    std::vector<float> best(labels.size());
    for (size_t site = 0; site < best.size(); ++site)
      best[site] = costs_[0].data[site] == forbidden ? -1 : 0.5F;
    for (Label label = 1; label < labelCount(); ++label) {
      const Plane<float>& belief = objects_[label - 1].belief;
      graph_.forEachSiteIn(areas_[label], [&](Site site, int i) {
        if (costs_[label].data[i] == forbidden || belief.data[i] <= best[site]) return;
        best[site] = belief.data[i];
        labels[site] = label;
      });
    }
    return labels;
  }

  /// A stray or transparent pixel may be barred from the label that it has. It keeps that at no cost.
  static Cost allowed(Cost cost) { return cost == forbidden ? 0 : cost; }

  std::vector<Cost> costsOf(const std::vector<Label>& labels) {
    std::vector<Cost> costs(labels.size());
    for (Site site = 0; site < graph_.siteCount(); ++site) {
      costs[site] = allowed(labels[site] == 0 ? costs_[0].data[site] : costAt(labels[site], site));
    }
    return costs;
  }

  void expand(Labelling& labelling, const Progress& progress) const {
    const DataCosts data = [&](Label label, const Rect&, std::span<Cost> costs) {
      std::ranges::copy(costs_[label].data, costs.begin());
    };
    expandAll(labelling, labelCount(), data,
              {.maxSweeps = 2, .tolerance = 0.01, .scale = scale_, .areas = areas_}, progress);
  }

  Mask maskOf(const std::vector<Label>& labels, Label label) const {
    Mask mask(areas_[label].width(), areas_[label].height());
    graph_.forEachSiteIn(areas_[label],
                         [&](Site site, int i) { mask.data[i] = labels[site] == label ? 255 : 0; });
    return mask;
  }

  /// Hands to the background each piece of an object that none of its marks touch, and bars the object from
  /// it for this round. Returns whether there was any.
  bool forbidStrayPieces(Labelling& labelling) {
    bool any = false;
    for (Label label = 1; label < labelCount(); ++label) {
      const Mask all = maskOf(labelling.labels(), label);
      Mask kept = all;
      keepPiecesTouching(kept, whereMarked(objects_[label - 1].layout.marks, objectMark));
      if (kept == all) continue;
      any = true;
      graph_.forEachSiteIn(areas_[label], [&](Site site, int i) {
        if (all.data[i] == kept.data[i]) return;
        costs_[label].data[i] = forbidden;
        labelling.assign(site, 0, allowed(costs_[0].data[site]));
      });
    }
    return any;
  }

  int maxRounds_;
  std::vector<ObjectModel>& objects_;
  SiteGraph graph_;

  std::vector<Rect> areas_;
  std::vector<Plane<Cost>> costs_;
  std::vector<Cost> weights_;
  double scale_ = 1;
};

}  // namespace

ObjectModel::ObjectModel(const Pyramid& pyramid, const LabelMarks& marks, uint8_t label, const Window& window,
                         const Adjustments& adjustments)
    : value(label),
      scene(pyramid, window, scribbleRecipe, adjustments),
      layout(layoutFor(pyramid, scene, marks, value)),
      placement(scene, layout),
      belief(softBelief(scene, layout, placement)) {}

JointLabels jointLabels(const Window& whole, const LabelMarks& marks, uint8_t background,
                        std::vector<ObjectModel>& objects, const Adjustments& user, Team& team,
                        const Progress& progress) {
  return JointSolver(whole, marks, background, objects, user).run(background, team, progress);
}

}  // namespace histocut
