#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace histocut::detail {

/// A set of nodes that can be emptied in the order of their numbers while others are added. A second level of
/// bits skips the empty stretches.
class NodeSet {
 public:
  /// Empties the set, and makes room for the nodes below `count`.
  void reset(int count) {
    groups_.assign(count / 4096 + 1, 0);
    words_.assign(count / 64 + 1, 0);
  }

  /// Adds a node if `isWanted`, without a branch.
  void add(uint32_t node, bool isWanted = true) {
    words_[node / 64] |= uint64_t{isWanted} << node % 64;
    groups_[node / 4096] |= uint64_t{1} << node / 64 % 64;
  }

  /// Removes a node, and returns whether it was there.
  bool take(uint32_t node) {
    const uint64_t bit = words_[node / 64] & uint64_t{1} << node % 64;
    if (bit != 0) words_[node / 64] ^= bit;
    return bit != 0;
  }

  /// Removes each node and calls visit(node), in rising or in falling order. A node that is added meanwhile
  /// is visited if it lies ahead, and otherwise stays.
  template <typename Visit>
  void sweep(bool rising, Visit visit) {
    const int count = static_cast<int>(groups_.size());
    for (int i = 0; i < count; ++i) {
      const int group = rising ? i : count - 1 - i;
      sweepBits(groups_[group], rising, [&](int place) {
        const int word = 64 * group + place;
        sweepBits(words_[word], rising, [&](int bit) { visit(64 * word + bit); });
      });
    }
  }

 private:
  template <typename Visit>
  static void sweepBits(uint64_t& bits, bool rising, Visit visit) {
    for (uint64_t ahead = ~uint64_t{0}; (bits & ahead) != 0;) {
      const int place = rising ? std::countr_zero(bits & ahead) : 63 - std::countl_zero(bits & ahead);
      const uint64_t bit = uint64_t{1} << place;
      bits ^= bit;
      ahead = rising ? ~(bit - 1) ^ bit : bit - 1;
      visit(place);
    }
  }

  std::vector<uint64_t> words_;
  std::vector<uint64_t> groups_;  ///< A bit for each word that may not be empty.
};

}  // namespace histocut::detail
