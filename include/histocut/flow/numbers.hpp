#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace histocut {

/// A caller's array of numbers, read a part at a time. It need not be held as doubles, or held at all, which
/// for a volume saves more memory than the solver takes.
class Numbers {
 public:
  /// Writes the values from index `first` on. Each value is read a few times.
  using Reader = std::function<void(size_t first, std::span<double> values)>;

  /// Parts of about this length stay in the nearest cache.
  static constexpr size_t partLength = 4096;

  /// Views a span or a vector of doubles, which must outlive the object.
  template <std::convertible_to<std::span<const double>> Array>
  Numbers(const Array& array) : values_(array), size_(values_.size()) {}

  /// Unless `isShareable`, only the calling thread reads.
  Numbers(size_t size, Reader reader, bool isShareable = false)
      : size_(size), isShareable_(isShareable), reader_(std::move(reader)) {}

  /// The same number at every index.
  Numbers(double value)
      : size_(1), isUniform_(true), reader_([value](size_t, std::span<double> values) {
          for (double& each : values) each = value;
        }) {}

  size_t size() const { return size_; }
  bool isUniform() const { return isUniform_; }
  bool isShareable() const { return isShareable_; }

  /// `count` values from index `first` on. They may lie in `scratch`.
  const double* part(size_t first, size_t count, std::vector<double>& scratch) const {
    if (!reader_) return values_.data() + first;
    if (scratch.size() < count) scratch.resize(count);
    reader_(first, {scratch.data(), count});
    return scratch.data();
  }

 private:
  std::span<const double> values_;
  size_t size_;
  bool isUniform_ = false;
  bool isShareable_ = true;
  Reader reader_;
};

}  // namespace histocut
