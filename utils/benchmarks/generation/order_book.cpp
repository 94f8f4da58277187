// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Matches orders to buy and to sell, by price and then by age.

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>

enum class Side { Buy, Sell };
enum class Validity { UntilCancelled, Immediate, AllOrNothing };

struct Order {
  int id, owner;
  Side side;
  Validity validity;
  int price, quantity;
};

class OrderBook {
public:
  // Returns the quantity that was traded.
  int submit(Order order) {
    if (order.price <= 0 || order.quantity <= 0 || order.quantity > 10000)
      throw std::invalid_argument("no such order can be placed");
    if (is_halted)
      throw std::runtime_error("trading is halted");
    if (order.validity == Validity::AllOrNothing &&
        available(order) < order.quantity)
      return 0;
    int wanted = order.quantity;
    match(order);
    if (order.quantity > 0 && order.validity == Validity::UntilCancelled)
      levels(order.side)[rank(order.side, order.price)].push_back(order);
    return wanted - order.quantity;
  }

  bool cancel(int id) { return cancel(bids, id) || cancel(asks, id); }

  void resume() {
    is_halted = false;
    last_price = 0;
  }

  // -1 if a side is empty.
  int spread() const {
    if (bids.empty() || asks.empty())
      return -1;
    return asks.begin()->first + bids.begin()->first;
  }

private:
  // The best price comes first.
  using Levels = std::map<int, std::deque<Order>>;

  static int rank(Side side, int price) {
    return side == Side::Buy ? -price : price;
  }
  static Side opposite(Side side) {
    return side == Side::Buy ? Side::Sell : Side::Buy;
  }
  Levels &levels(Side side) { return side == Side::Buy ? bids : asks; }

  static bool cancel(Levels &levels, int id) {
    for (auto &[key, queue] : levels) {
      auto found = std::find_if(queue.begin(), queue.end(),
                                [&](const Order &o) { return o.id == id; });
      if (found == queue.end())
        continue;
      queue.erase(found);
      if (queue.empty())
        levels.erase(int(key));
      return true;
    }
    return false;
  }

  long available(const Order &order) {
    Side other = opposite(order.side);
    long sum = 0;
    for (const auto &[key, queue] : levels(other)) {
      if (key > rank(other, order.price))
        break;
      for (const Order &resting : queue)
        if (resting.owner != order.owner)
          sum += resting.quantity;
    }
    return sum;
  }

  void match(Order &order) {
    Side other = opposite(order.side);
    Levels &book = levels(other);
    while (order.quantity > 0 && !book.empty() &&
           book.begin()->first <= rank(other, order.price)) {
      std::deque<Order> &queue = book.begin()->second;
      Order &resting = queue.front();
      // An order that would trade with its own owner is withdrawn.
      if (resting.owner != order.owner) {
        int traded = std::min(order.quantity, resting.quantity);
        order.quantity -= traded;
        resting.quantity -= traded;
        if (last_price != 0 &&
            (resting.price / 2 > last_price || resting.price < last_price / 2))
          is_halted = true;
        last_price = resting.price;
      }
      if (resting.quantity == 0 || resting.owner == order.owner)
        queue.pop_front();
      if (queue.empty())
        book.erase(book.begin());
    }
  }

  Levels bids, asks;
  int last_price = 0;
  bool is_halted = false;
};
