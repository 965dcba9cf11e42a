#pragma once

#include <memory>
#include <optional>
#include <span>

#include "histocut/core/function_ref.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/core/rect.hpp"

namespace histocut::detail {

/// A loop reports its progress after each `every` tasks.
struct Reports {
  Progress progress{};
  int every = 1;
};

/// The threads of one call. Every loop here has the effect of running its tasks one by one in rising order,
/// so no result depends on the team's size.
///
/// The calling thread works too, and alone reports progress. Helpers start at the first loop that can use
/// them. If a task or the progress callback throws, the tasks in hand finish and the caller gets the
/// exception. A task must not start a loop on the same team.
class Team {
 public:
  /// `member` is below size(), and no two tasks have it at once: it picks a task's scratch memory.
  using Task = FunctionRef<void(int index, int member)>;

  /// Rejects a count outside 1 to 64. With none, there is a thread for each core, up to 8.
  explicit Team(std::optional<int> threads);
  ~Team();

  int size() const;

  /// For tasks that share nothing that they write.

  void forEach(int count, Task task, const Reports& reports = {});

  /// A task starts once every earlier one that it `needs` has finished.
  void forEachInOrder(int count, FunctionRef<bool(int later, int earlier)> needs, Task task,
                      const Reports& reports = {});

  /// For tasks that each write within their area, and read no further than `reach` beyond it.
  void forEachArea(std::span<const Rect> areas, int reach, Task task, const Reports& reports = {});

  /// Splits the rows of a plane into bands that are each worth handing to a thread.
  void forEachBand(int width, int height, FunctionRef<void(int top, int bottom)> task,
                   const Reports& reports = {});

  /// The same, a row at a time. Reports still count bands.
  void forEachRow(int width, int height, FunctionRef<void(int y)> task, const Reports& reports = {});

 private:
  class Crew;

  int size_;
  std::unique_ptr<Crew> crew_;
};

}  // namespace histocut::detail
