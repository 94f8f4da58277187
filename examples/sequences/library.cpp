// A lending library, with standard containers and exceptions.
//
//   gbt generate library.cpp --class Library -o tests

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

class Library {
public:
  explicit Library(unsigned most_loans) : most_loans_(most_loans) {
    if (most_loans == 0 || most_loans > 5)
      throw std::invalid_argument("a reader may have one to five loans");
  }

  void acquire(const std::string &title) {
    if (title.empty())
      throw std::invalid_argument("a book needs a title");
    if (!books_.emplace(title, Book()).second)
      throw std::logic_error("the book is there already");
  }

  // Returns the reader's number.
  int enrol() {
    readers_.emplace_back();
    return static_cast<int>(readers_.size()) - 1;
  }

  // Returns false if the reader has to wait for the book.
  bool borrow(int number, const std::string &title) {
    Reader &borrower = reader(number);
    Book &wanted = book(title);
    if (borrower.fine >= BarringFine)
      throw std::runtime_error("the fine has to be paid first");
    if (borrower.loans.size() >= most_loans_)
      throw std::length_error("too many loans");
    if (wanted.holder == number)
      throw std::logic_error("the reader has the book");
    auto &queue = wanted.queue;
    if (wanted.holder != Nobody ||
        (!queue.empty() && queue.front() != number)) {
      if (std::find(queue.begin(), queue.end(), number) == queue.end())
        queue.push_back(number);
      return false;
    }
    if (!queue.empty())
      queue.pop_front();
    wanted.holder = number;
    wanted.due = today_ + LoanDays;
    wanted.renewals = 0;
    borrower.loans.insert(title);
    return true;
  }

  bool renew(const std::string &title) {
    Book &lent = on_loan(title);
    if (!lent.queue.empty() || lent.renewals == MostRenewals ||
        today_ > lent.due)
      return false;
    ++lent.renewals;
    lent.due += LoanDays;
    return true;
  }

  // Returns what the reader now owes.
  int give_back(const std::string &title) {
    Book &lent = on_loan(title);
    Reader &holder = reader(lent.holder);
    if (today_ > lent.due)
      holder.fine += today_ - lent.due;
    holder.loans.erase(title);
    lent.holder = Nobody;
    return holder.fine;
  }

  void pay(int number, int amount) {
    Reader &payer = reader(number);
    if (amount <= 0 || amount > payer.fine)
      throw std::domain_error("that is not owed");
    payer.fine -= amount;
  }

  void next_day() { ++today_; }

  std::vector<std::string> overdue() const {
    std::vector<std::string> titles;
    for (const auto &entry : books_)
      if (entry.second.holder != Nobody && today_ > entry.second.due)
        titles.push_back(entry.first);
    return titles;
  }

private:
  enum { Nobody = -1, LoanDays = 28, MostRenewals = 2, BarringFine = 10 };

  struct Book {
    int holder = Nobody, due = 0, renewals = 0;
    std::deque<int> queue;
  };
  struct Reader {
    std::set<std::string> loans;
    int fine = 0;
  };

  Reader &reader(int number) {
    if (number < 0 || number >= static_cast<int>(readers_.size()))
      throw std::out_of_range("no such reader");
    return readers_[static_cast<unsigned>(number)];
  }

  Book &book(const std::string &title) {
    const auto found = books_.find(title);
    if (found == books_.end())
      throw std::out_of_range("no such book");
    return found->second;
  }

  Book &on_loan(const std::string &title) {
    Book &found = book(title);
    if (found.holder == Nobody)
      throw std::logic_error("the book is not on loan");
    return found;
  }

  unsigned most_loans_;
  int today_ = 0;
  std::map<std::string, Book> books_;
  std::vector<Reader> readers_;
};
