#include "histocut/energy/labelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace histocut {

using namespace detail;

template <typename C>
BasicLabelling<C>::BasicLabelling(const SiteGraph& graph, const BasicPairwise<C>& pairwise,
                                  std::vector<Label> labels, std::vector<C> dataCosts)
    : graph_(&graph),
      pairwise_(&pairwise),
      labels_(std::move(labels)),
      dataCosts_(std::move(dataCosts)),
      counts_(labels_) {}

template <typename C>
int64_t BasicLabelling<C>::expand(Label alpha, const Rect& area, std::span<const C> costs, Search search) {
  clearMove();
  if (area.empty()) return 0;
  counts_.admit(alpha);
  if (!graph_->isGrid()) {
    graph_->forEachSiteIn(area, [&](Site site, int i) {
      if (labels_[site] != alpha) offer(site, costs[i], labels_[site], dataCosts_[site]);
    });
    return expandOffers(alpha);
  }

  const auto costOf = [&](int node) {
    return costs[(grid_.rowOf(node) - area.top) * area.width() + grid_.columnOf(node) - area.left];
  };
  grid_.build(*graph_, *pairwise_, labels_, dataCosts_, alpha, area, costs);
  if (!hasQuickSearch()) {
    for (const int32_t node : grid_.solve()) choices_.push_back({siteOf(node), alpha, costOf(node)});
    return keepIfLower();
  }
  findShortlist(alpha, area, costs, search);
  for (const int32_t node : shortlist_) {
    const Site site = siteOf(node);
    offer(site, costOf(node), labels_[site], dataCosts_[site]);
  }
  return expandOffers(alpha);
}

/// Hubs make a cut many times slower, so they are built only for the pixels that gain by alpha when chords
/// stand in for the count terms.
template <typename C>
void BasicLabelling<C>::findShortlist(Label alpha, const Rect& area, std::span<const C> costs,
                                      Search search) {
  const auto forEachMember = [&](auto visit) {
    const C* cost = costs.data();
    for (int y = area.top; y < area.bottom; ++y) {
      int node = grid_.nodeAt(area.left, y);
      const Site end = y * graph_->width() + area.right;
      for (Site site = end - area.width(); site < end; ++site, ++node, ++cost) {
        if (labels_[site] != alpha && *cost != basicForbidden<C>) visit(site, node);
      }
    }
  };
  const auto cellAt = [&](Site site) { return counts_.cellOfSite(site, labels_[site]); };
  const auto credit = [&](Site site, int node) {
    grid_.addGain(node, static_cast<C>(chords_.step(cellAt(site))));
  };
  const auto cutWithChords = [&] {
    const std::span<const int32_t> nodes = grid_.solve();
    shortlist_.assign(nodes.begin(), nodes.end());
    chords_.clearShortlist();
    for (const int32_t node : nodes) chords_.shortlist(cellAt(siteOf(node)));
    return std::ssize(nodes);
  };

  chords_.reset(counts_, alpha, GridExpansion<C>::decisiveGain, search == Search::Exact);
  forEachMember([&](Site site, int) { chords_.addMember(cellAt(site)); });
  chords_.closeMembers(search != Search::Quick);
  chords_.update();
  forEachMember(credit);
  int64_t size = cutWithChords();

  if (search == Search::Exact) {
    // The longer the shortlist, the more the rest can gain by following it.
    for (int64_t before = 0; size > before && chords_.update();
         before = std::exchange(size, cutWithChords())) {
      forEachMember(credit);
    }
  } else if (search == Search::Broad && counts_.hasHistogram()) {
    // Chords over the shortlist alone are less hopeful, and shorten it.
    for (int64_t before = 2 * area.area(); size > area.area() / 64 && 5 * size < 4 * before;
         before = std::exchange(size, cutWithChords())) {
      chords_.narrow();
      chords_.update();
      for (const int32_t node : shortlist_) credit(siteOf(node), node);
    }
  }
}

template <typename C>
int64_t BasicLabelling<C>::expand(Label alpha, std::span<const Site> sites, std::span<const C> costs) {
  clearMove();
  counts_.admit(alpha);
  for (size_t i = 0; i < sites.size(); ++i) {
    if (labels_[sites[i]] != alpha) offer(sites[i], costs[i], labels_[sites[i]], dataCosts_[sites[i]]);
  }
  return expandOffers(alpha);
}

template <typename C>
int64_t BasicLabelling<C>::swap(Label alpha, Label beta, std::span<const Site> sites,
                                std::span<const C> alphaCosts, std::span<const C> betaCosts) {
  clearMove();
  counts_.admit(std::max(alpha, beta));
  for (size_t i = 0; i < sites.size(); ++i) offer(sites[i], alphaCosts[i], beta, betaCosts[i]);
  for (const int32_t i : cutOffers(alpha)) {
    if (i >= std::ssize(sites_)) continue;
    others_[i] = alpha;
    otherCosts_[i] = alphaCosts_[i];
  }
  for (size_t i = 0; i < sites_.size(); ++i) {
    if (labels_[sites_[i]] != others_[i]) choices_.push_back({sites_[i], others_[i], otherCosts_[i]});
  }
  return keepIfLower();
}

template <typename C>
void BasicLabelling<C>::assign(Site site, Label label, C dataCost) {
  counts_.admit(label);
  counts_.relabel(site, labels_[site], label);
  labels_[site] = label;
  dataCosts_[site] = dataCost;
}

template <typename C>
Energy BasicLabelling<C>::energy(double scale) const {
  const int64_t data = std::accumulate(dataCosts_.begin(), dataCosts_.end(), int64_t{0});
  const int64_t smoothness = pairwiseEnergy(*graph_, *pairwise_, labels_, 0, graph_->bounds().bottom);
  Energy sum{.data = data / scale, .smoothness = smoothness / scale};
  if (counts_.hasHistogram()) sum.histogram = counts_.histogramEnergy() / scale;
  if (counts_.hasLabelCosts()) sum.labels = counts_.labelEnergy() / scale;
  return sum;
}

template <typename C>
void BasicLabelling<C>::clearMove() {
  sites_.clear();
  others_.clear();
  alphaCosts_.clear();
  otherCosts_.clear();
  choices_.clear();
  changed_.clear();
}

template <typename C>
void BasicLabelling<C>::offer(Site site, C alphaCost, Label other, C otherCost) {
  if (alphaCost == basicForbidden<C> || otherCost == basicForbidden<C>) return;
  sites_.push_back(site);
  others_.push_back(other);
  alphaCosts_.push_back(alphaCost);
  otherCosts_.push_back(otherCost);
}

/// The offers that are best taken, among hub variables, which have higher numbers.
template <typename C>
std::span<const int32_t> BasicLabelling<C>::cutOffers(Label alpha) {
  const int count = static_cast<int>(sites_.size());
  variable_.resize(labels_.size(), -1);
  for (int i = 0; i < count; ++i) variable_[sites_[i]] = i;
  binary_.reset(count);
  for (int i = 0; i < count; ++i) {
    const Site site = sites_[i];
    int64_t linear = int64_t{alphaCosts_[i]} - otherCosts_[i];
    graph_->forEachEdgeAt(site, [&](const Edge& edge) {
      const auto cost = [&](Label here, Label there) -> int64_t {
        if (here == there) return 0;
        return edge.first == site ? pairwise_->cost(edge, here, there) : pairwise_->cost(edge, there, here);
      };
      const Site neighbour = edge.first == site ? edge.second : edge.first;
      const int j = variable_[neighbour];
      if (j < 0) {
        linear += cost(alpha, labels_[neighbour]) - cost(others_[i], labels_[neighbour]);
      } else if (edge.first == site) {
        binary_.addPair(i, j, cost(others_[i], others_[j]), cost(others_[i], alpha), cost(alpha, others_[j]),
                        0);
      }
    });
    binary_.addLinear(i, linear);
  }
  for (const Site site : sites_) variable_[site] = -1;
  counts_.addTo(binary_, alpha, sites_, others_, labels_);
  return binary_.minimize();
}

template <typename C>
int64_t BasicLabelling<C>::expandOffers(Label alpha) {
  for (const int32_t i : cutOffers(alpha)) {
    if (i < std::ssize(sites_)) choices_.push_back({sites_[i], alpha, alphaCosts_[i]});
  }
  return keepIfLower();
}

/// Puts a choice into effect and leaves the former one in its place. Returns the change in energy.
template <typename C>
int64_t BasicLabelling<C>::exchange(Choice& choice) {
  const Site site = choice.site;
  int64_t change =
      int64_t{choice.cost} - dataCosts_[site] + counts_.relabel(site, labels_[site], choice.label);
  graph_->forEachEdgeAt(site, [&](const Edge& edge) {
    const Label first = labels_[edge.first];
    const Label second = labels_[edge.second];
    if (first != second) change -= pairwise_->cost(edge, first, second);
    const Label newFirst = edge.first == site ? choice.label : first;
    const Label newSecond = edge.first == site ? second : choice.label;
    if (newFirst != newSecond) change += pairwise_->cost(edge, newFirst, newSecond);
  });
  std::swap(labels_[site], choice.label);
  std::swap(dataCosts_[site], choice.cost);
  return change;
}

template <typename C>
int64_t BasicLabelling<C>::keepIfLower() {
  int64_t change = 0;
  for (Choice& choice : choices_) change += exchange(choice);
  if (change >= 0) {
    for (Choice& choice : choices_) exchange(choice);
    return 0;
  }
  for (const Choice& choice : choices_) changed_.push_back(choice.site);
  return -change;
}

template class BasicLabelling<int32_t>;
template class BasicLabelling<int64_t>;

}  // namespace histocut
