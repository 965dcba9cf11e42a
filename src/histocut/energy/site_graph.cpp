// The wasm compiles this file for size.
#include "histocut/energy/site_graph.hpp"

namespace histocut {

SiteGraph SiteGraph::grid(int width, int height, int connectivity) {
  return grid(GridShape{width, height, connectivity});
}

SiteGraph SiteGraph::grid(const GridShape& shape) {
  SiteGraph graph;
  graph.shape_ = shape;
  graph.width_ = shape.width;
  graph.height_ = shape.rows();
  graph.directions_ = shape.directions();
  return graph;
}

SiteGraph SiteGraph::fromEdges(int siteCount, std::span<const uint32_t> pairs) {
  SiteGraph graph;
  graph.width_ = siteCount;
  graph.firstEdge_.assign(siteCount + 1, 0);
  const auto forEachEnd = [&](auto visit) {
    for (size_t i = pairs.size(); i-- > 0;) {
      if (pairs[i] != pairs[i ^ 1]) visit(pairs[i], i / 2);
    }
  };
  forEachEnd([&](uint32_t site, size_t) { ++graph.firstEdge_[site]; });
  for (Site site = 0; site < siteCount; ++site) graph.firstEdge_[site + 1] += graph.firstEdge_[site];
  graph.edges_.resize(graph.firstEdge_.back());
  forEachEnd([&](uint32_t site, size_t index) {
    graph.edges_[--graph.firstEdge_[site]] = {static_cast<int32_t>(index),
                                              static_cast<Site>(pairs[2 * index]),
                                              static_cast<Site>(pairs[2 * index + 1])};
  });
  return graph;
}

}  // namespace histocut
