// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Prices a shopping basket, with a choice of promotions.

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Item {
  std::string name;
  int cents, count;
};

class Promotion {
public:
  virtual ~Promotion() = default;
  virtual long discount(const std::vector<Item> &items, long total) const = 0;
  virtual bool is_exclusive() const { return false; }
};

class ThreeForTwo : public Promotion {
public:
  explicit ThreeForTwo(std::string name) : name(std::move(name)) {}
  long discount(const std::vector<Item> &items, long) const override {
    for (const Item &item : items)
      if (item.name == name && item.count >= 3)
        return long(item.count / 3) * item.cents;
    return 0;
  }

private:
  std::string name;
};

class Volume : public Promotion {
public:
  long discount(const std::vector<Item> &items, long total) const override {
    if (total >= 100000 && items.size() >= 4)
      return total / 10;
    return total >= 20000 ? total / 20 : 0;
  }
};

class Staff : public Promotion {
public:
  long discount(const std::vector<Item> &, long total) const override {
    return total > 50000 ? 10000 : total / 5;
  }
  bool is_exclusive() const override { return true; }
};

class Basket {
public:
  void add(const std::string &name, int cents, int count) {
    if (name.empty() || cents <= 0 || cents > 1000000)
      throw std::invalid_argument("no such item is sold");
    if (count <= 0 || count > 99)
      throw std::out_of_range("the count is from 1 to 99");
    for (Item &item : items) {
      if (item.name != name)
        continue;
      if (item.cents != cents)
        throw std::invalid_argument("the item has another price");
      item.count = std::min(item.count + count, 99);
      return;
    }
    items.push_back({name, cents, count});
  }

  bool redeem(const std::string &code) {
    if (promotions.size() == 3)
      return false;
    if (code == "VOLUME")
      promotions.push_back(std::make_unique<Volume>());
    else if (code == "STAFF-2024")
      promotions.push_back(std::make_unique<Staff>());
    else if (code.size() > 4 && code.compare(0, 4, "3X2:") == 0)
      promotions.push_back(std::make_unique<ThreeForTwo>(code.substr(4)));
    else
      return false;
    return true;
  }

  long total(bool is_delivered) const {
    long sum = 0, combined = 0, exclusive = 0;
    for (const Item &item : items)
      sum += long(item.cents) * item.count;
    for (const auto &promotion : promotions) {
      long discount = promotion->discount(items, sum);
      if (promotion->is_exclusive())
        exclusive = std::max(exclusive, discount);
      else
        combined += discount;
    }
    if (combined > sum / 2)
      combined = sum / 2;
    sum -= exclusive > combined ? exclusive : combined;
    return is_delivered && sum > 0 && sum < 5000 ? sum + 495 : sum;
  }

private:
  std::vector<Item> items;
  std::vector<std::unique_ptr<Promotion>> promotions;
};
