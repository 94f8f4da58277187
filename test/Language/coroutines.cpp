// A coroutine counts like any function, across its suspensions.
// RUN: %measure %s -std=c++20
// RUN: %measure %s -std=c++20 -O2

#include <coroutine>
#include <cstdio>
#include <initializer_list>

struct Task {
  struct promise_type {
    int value = 0;
    Task get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int n) { return value = n, std::suspend_always(); }
    void return_value(int n) { value = n; }
    void unhandled_exception() { value = -1; }
  };
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle;
};

struct Answer : std::suspend_always {
  bool value;
  bool await_resume() const { return value; }
};

static Task count(int n) {
  for (int i = 0; i < n; i++) // COUNTS: loop started=2 many=1 abrupt=1
    co_yield i;               // COUNTS: primitive started=4 normal=3 abrupt=1
  co_return n;                // COUNTS: return started=1 return=1
}

static Task decide(bool a) {
  Answer yes{{}, true};
  // A condition that can suspend is one term, known by its branches.
  if ((a || co_await yes) && co_await yes) // COUNTS: term true=2 false=0
    throw 1;                               // COUNTS: throw abrupt=2
  co_return 0;                             // COUNTS: return started=0
}

template <typename T> Task generic(T t) {
  co_yield t && t; // COUNTS: and-then true=1 false=1
  co_return 1;
}

// Runs two tasks by turns, so that each must keep its own state.
static void run(Task a, Task b, int rounds) {
  for (int round = 0; round < rounds; round++)
    for (Task task : {a, b})
      if (!task.handle.done()) {
        task.handle.resume();
        std::printf("%d\n", task.handle.promise().value);
      }
  a.handle.destroy();
  b.handle.destroy();
}

int main() {
  run(count(1 + 1), generic(1), 3);
  run(count(9), decide(true), 2);
  run(decide(false), generic(0), 4);
}
