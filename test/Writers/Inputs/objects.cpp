#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

namespace shop {

enum class Unit { Piece, Box };

struct Item {
  std::string name;
  int count = 1;
  Unit unit = Unit::Box;
  std::array<unsigned char, 6> code{};
};

class Money {
public:
  explicit Money(long value) : cents(value) {}
  long amount() const { return cents; }
  Money operator-() const { return Money(cents > 0 ? -cents : 0); }
  Money &operator+=(const Money &other) {
    if (other.cents > 0 && other.cents < 100 && cents < 100)
      cents += other.cents;
    return *this;
  }

private:
  long cents;
};

inline bool operator<(const Money &a, const Money &b) {
  return a.amount() < b.amount();
}

class Basket {
public:
  Basket() {}
  void add(Item item) {
    if (item.count <= 0)
      throw std::invalid_argument("count");
    if (item.unit == Unit::Piece || item.code[3] == 7)
      items.push_back(std::move(item));
  }
  void add(const char *name) {
    if (name)
      items.push_back({name});
  }
  const Item &operator[](std::size_t index) const { return items.at(index); }
  std::size_t size() const { return items.size(); }
  std::optional<std::string> first() const {
    if (items.empty())
      return std::nullopt;
    return items[0].name;
  }

private:
  std::vector<Item> items;
};

static std::vector<std::string> journal;

inline void note(const std::string &entry) {
  if (journal.size() == 1 && entry == "twice")
    throw 2;
  journal.push_back(entry);
}

inline std::map<std::string, int> tally(const std::vector<std::string> &words) {
  std::map<std::string, int> counts;
  for (const std::string &word : words)
    if (word.size() > 1)
      ++counts[word];
  return counts;
}

inline bool lookUp(const std::map<int, std::vector<int>> &table,
                   std::optional<int> key, std::set<int> &found) {
  if (!key || !table.count(*key) || table.at(*key).empty())
    return false;
  found.insert(table.at(*key)[0]);
  return true;
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && text.front() == ' ')
    text.remove_prefix(1);
  return text;
}

inline int scale(short value) { return value > 2 ? 1 : 0; }
inline int scale(unsigned long value) { return value > 2 ? 3 : 2; }
inline int scale(const float *value) { return value && *value > 2 ? 5 : 4; }

inline std::unique_ptr<Money> coin(bool large) {
  return std::make_unique<Money>(large ? 200 : 1);
}

inline long spend(std::unique_ptr<Money> money) {
  return money ? money->amount() : 0;
}

inline int weigh(std::variant<int, std::string> code,
                 std::tuple<int, bool> size) {
  return code.index() == 1 && std::get<0>(size) == 4 ? 1 : 0;
}

inline int isStale(std::chrono::seconds age) { return age.count() > 9 ? 1 : 0; }

} // namespace shop
