// The wasm compiles this file for size.
#include "histocut/editor/step.hpp"

#include <array>
#include <bit>
#include <limits>

#include "histocut/core/error.hpp"

namespace histocut::detail {
namespace {

using Halves = std::array<int32_t, 2>;
constexpr std::array terms{&Energy::data, &Energy::smoothness, &Energy::histogram, &Energy::volume,
                           &Energy::labels};

void append(std::string& text, std::initializer_list<int64_t> numbers) {
  for (const int64_t number : numbers) appendNumber(text, static_cast<int32_t>(number));
}

void appendDouble(std::string& text, double value) {
  for (const int32_t half : std::bit_cast<Halves>(value)) appendNumber(text, half);
}

double readDouble(NumberReader& reader) {
  using Limits = std::numeric_limits<int32_t>;
  Halves halves;
  for (int32_t& half : halves) half = reader.next(Limits::min(), Limits::max());
  return std::bit_cast<double>(halves);
}

void appendState(std::string& text, const EditorState& state) {
  append(text, {static_cast<int>(state.method), state.hasObject ? 1 : 0, state.startsFromMask ? 1 : 0,
                state.background.value_or(-1), state.tap.empty() ? -1 : state.tap.left, state.tap.top,
                std::ssize(state.boxes)});
  for (const auto& [label, area] : state.boxes)
    append(text, {label, area.left, area.top, area.right, area.bottom});
  append(text, {std::ssize(state.names)});
  for (const auto& [label, name] : state.names) {
    append(text, {label, std::ssize(name)});
    for (const uint8_t byte : name) append(text, {byte});
  }
}

EditorState readState(NumberReader& reader, const Rect& image) {
  EditorState state;
  state.method = static_cast<CutoutMethod>(reader.next(0, static_cast<int>(CutoutMethod::Ftr)));
  state.hasObject = reader.next(0, 1) == 1;
  state.startsFromMask = reader.next(0, 1) == 1;
  if (const int background = reader.next(-1, 255); background >= 0) state.background = background;
  const int tapX = reader.next(-1, image.right - 1);
  const int tapY = reader.next(0, image.bottom - 1);
  if (tapX >= 0) state.tap = {tapX, tapY, tapX + 1, tapY + 1};
  state.boxes.resize(reader.nextCount());
  for (auto& [label, area] : state.boxes) {
    label = reader.next(1, 255);
    area.left = reader.next(0, image.right - 1);
    area.top = reader.next(0, image.bottom - 1);
    area.right = reader.next(area.left + 1, image.right);
    area.bottom = reader.next(area.top + 1, image.bottom);
  }
  for (int count = reader.nextCount(); count > 0; --count) {
    std::string& name = state.names[reader.next(1, 255)];
    name.resize(reader.nextCount());
    for (char& byte : name) byte = static_cast<char>(reader.next(0, 255));
  }
  return state;
}

void appendOutcome(std::string& text, const Convergence& outcome) {
  for (const auto term : terms) {
    const std::optional<double>& value = outcome.energy.*term;
    append(text, {value ? 1 : 0});
    if (value) appendDouble(text, *value);
  }
  append(text, {static_cast<int>(outcome.stop), std::ssize(outcome.trace)});
  for (const double total : outcome.trace) appendDouble(text, total);
}

Convergence readOutcome(NumberReader& reader) {
  Convergence outcome;
  for (const auto term : terms) {
    if (reader.next(0, 1) == 1) outcome.energy.*term = readDouble(reader);
  }
  outcome.stop = static_cast<Stop>(reader.next(0, static_cast<int>(Stop::MaxIterations)));
  outcome.trace.resize(reader.nextCount());
  for (double& total : outcome.trace) total = readDouble(reader);
  return outcome;
}

}  // namespace

std::string encode(const Step& step) {
  std::string text;
  appendState(text, step.state);
  appendOutcome(text, step.outcome);
  for (const auto& [layer, change] : step.edits) {
    append(text, {static_cast<int>(layer)});
    change.write(text);
  }
  return text;
}

Step decodeStep(std::string_view text, const Rect& image) {
  NumberReader reader("a step of the saved work", text);
  Step step{readState(reader, image), readOutcome(reader), {}};
  while (!reader.atEnd()) {
    const auto layer = static_cast<Layer>(reader.next(0, 1));
    step.edits.push_back({layer, PlaneEdit(reader, image)});
  }
  return step;
}

}  // namespace histocut::detail
