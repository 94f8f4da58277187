// A class through its public members, its constructor and its destructor.
//
// DEFINE: %{class} = %generate %s -o tests --class Stack --emit c
// RUN: %{class} > summary
// RUN: FileCheck %s --input-file summary
// RUN: %suite tests --quick
// CHECK: infeasible: `size_ > 3` is true (its function allows it, but no sequence
// CHECK: 0 unknown
//
// RUN: %{class} --mode level_ --reach 'self.size() == 3' > summary
// RUN: grep '13 goals: 11 covered, 2 infeasible' summary
//
// RUN: %{class} --def-use
// RUN: %python %S/Inputs/verdicts.py tests | FileCheck %s --check-prefix PAIRS

class Stack {
public:
  Stack() { size_ = 0; }
  ~Stack() {
    if (size_ == 3)
      level_ = Empty;
  }
  void push(int item) {
    if (level_ == Full)
      return;
    items_[size_] = item;
    ++size_;
    settle();
  }
  int pop() {
    if (level_ == Empty)
      return -1;
    --size_;
    settle();
    // PAIRS-DAG: `size_: class.cpp:[[@LINE-17]] -> class.cpp:[[@LINE+3]]` infeasible
    // PAIRS-DAG: `size_: class.cpp:[[@LINE-9]] -> class.cpp:[[@LINE+2]]` infeasible
    // PAIRS-DAG: `size_: class.cpp:[[@LINE-4]] -> class.cpp:[[@LINE+1]]` covered
    return items_[size_];
  }
  // PAIRS-DAG: `size_: class.cpp:[[@LINE-22]] -> class.cpp:[[@LINE+1]]` covered
  int size() const { return size_; }

private:
  enum Level { Empty, Some, Full };

  void settle() {
    if (size_ > 3)
      return;
    level_ = size_ == 0 ? Empty : size_ == 3 ? Full : Some;
  }

  Level level_ = Empty;
  int size_, items_[3] = {};
};
