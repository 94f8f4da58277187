// The engine's models of the C++ runtime do what the real one does.
//
// RUN: %clangxx -std=c++17 -w %s -o native && ./native > expected.txt
// RUN: %gbt-interpret %s -- -std=c++17 | diff expected.txt -

#include <algorithm>
#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

struct Noisy {
  explicit Noisy(int n) : n(n) {}
  ~Noisy() { std::printf("~%d\n", n); }
  int n;
};

struct Top {
  virtual ~Top() = default;
  int top = 1;
};
struct Left : virtual Top {
  virtual int side() { return 2; }
};
struct Right : virtual Top {
  int right = 3;
};
struct Bottom : Left, Right {
  int side() override { return 4; }
};

static void attempt(const std::function<void()> &action) {
  try {
    try {
      Noisy guard(1);
      action();
    } catch (const Right &r) {
      std::printf("right %d %d\n", r.right, r.top);
      throw;
    }
  } catch (const std::out_of_range &) {
    std::puts("out of range");
  } catch (const std::logic_error &e) {
    std::puts(e.what());
  } catch (const char *text) {
    std::puts(text);
  } catch (...) {
    std::puts("something");
  }
}

static void containers() {
  std::map<int, std::string> names;
  std::unordered_map<std::string, int> counts;
  std::set<int> seen;
  std::list<int> ring;
  std::deque<int> queue;
  std::vector<int> all;
  for (unsigned i = 0, x = 1; i < 40; ++i, x = x * 37 % 101) {
    names[x % 13] += std::to_string(x);
    ++counts[std::string(1 + x % 3, 'a')];
    seen.insert(x), seen.erase(x / 2);
    ring.push_front(x), queue.push_front(x), all.push_back(x);
  }
  names.erase(5);
  for (auto at = names.rbegin(); at != names.rend(); ++at)
    std::printf("%d %s\n", at->first, at->second.c_str());
  for (int x : seen)
    std::printf("%d ", x);
  ring.sort(), ring.reverse();
  std::sort(all.begin(), all.end());
  std::printf("%d %d %d %d %zu\n", counts["aa"], ring.front(), queue[17],
              all[20], names[1].find('7'));
}

int main() {
  static Noisy *const first = new Noisy(0);
  delete first;
  std::shared_ptr<Top> object = std::make_shared<Bottom>();
  int (Left::*method)() = &Left::side;
  std::printf("%d %d %d\n", (dynamic_cast<Left &>(*object).*method)(),
              dynamic_cast<Right *>(object.get())->right,
              !dynamic_cast<Bottom *>(std::make_unique<Left>().get()));
  attempt([] {});
  attempt([] { throw Bottom(); });
  attempt([] { throw "text"; });
  attempt([] { throw std::invalid_argument(std::string(20, 'x')); });
  attempt([] { (void)std::vector<int>(2).at(2); });
  attempt([] { (void)std::optional<int>().value(); });
  attempt([] { std::printf("%d\n", std::stoi("12") + std::stoi("x")); });
  containers();
  return 0;
}
