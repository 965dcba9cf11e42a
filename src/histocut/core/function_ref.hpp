#pragma once

#include <type_traits>

namespace histocut::detail {

template <typename Signature>
class FunctionRef;

/// Refers to a function object that outlives it. As a parameter it costs far less code than std::function.
template <typename Result, typename... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <typename Function>
    requires std::is_invocable_v<const Function&, Arguments...>
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* erased, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(erased))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace histocut::detail
