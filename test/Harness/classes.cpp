// Objects come from public constructors and factories, and abstract classes get
// a class of stubs.
//
// RUN: %generate %s -o tests --emit c -- -std=c++98 | %all-covered
// RUN: %suite tests --quick -std=c++98 -pedantic
// RUN: %generate %s -o tests --emit c -- -std=c++20 | %all-covered
// RUN: %suite tests -std=c++20
// RUN: FileCheck %s --input-file tests/classes_test.cpp

namespace plant {

struct Overflow {};

// CHECK-DAG: plant::Tank tank(3);
// CHECK-DAG: plant::Overflow);
class Tank {
public:
  explicit Tank(int size) : capacity(size), level(0) {}
  void fill() {
    if (isFull())
      throw Overflow();
    ++level;
  }
  bool isSmall() const { return capacity == 3 ? true : false; }
  int contents() const { return level; }

private:
  bool isFull() const { return level >= capacity; }
  int capacity, level;
};

// CHECK-DAG: plant::Valve::open(7);
// CHECK-DAG: delete valve;
class Valve {
public:
  static Valve *open(int id) { return new Valve(id); }
  int isMain() const { return id == 7 ? 1 : 0; }

private:
  explicit Valve(int number) : id(number) {}
  int id;
};

// CHECK-DAG: struct StubSensor : plant::Sensor {
struct Sensor {
  virtual ~Sensor() {}
  virtual int read() = 0;
};

int isBoiling(Sensor &sensor) { return sensor.read() == 100 ? 1 : 0; }

struct Shape {
  virtual ~Shape() {}
  virtual int corners() const = 0;
};
struct Circle : Shape {
  int corners() const { return 0; }
};
struct Square : Shape {
  int corners() const { return 4; }
};

int isRound(const Shape *shape) { return shape && !shape->corners() ? 1 : 0; }

// No given file defines its members.
class Clock {
public:
  Clock();
  ~Clock();
  long now() const;
  static int zone;
};

int isNoon(const Clock &clock) { return clock.now() == 12 && Clock::zone == 1; }

// CHECK-DAG: plant::larger<int>(
template <class T> T larger(T a, T b) { return a < b ? b : a; }

template <class T, int Size> class Ring {
public:
  Ring() : used(0) {}
  bool push(const T &item) {
    if (used == Size)
      return false;
    items[used++] = item;
    return true;
  }

private:
  T items[Size];
  int used;
};
template class Ring<char, 1>;

// CHECK-DAG: plant::kind(static_cast<short>(1))
int kind(short value) { return value == 1 ? 1 : 0; }
int kind(long value) { return value == 1 ? 3 : 2; }
int kind(const char *value) { return value ? 5 : 4; }

namespace {
int orDefault(int &value, int fallback = 4) {
  return value ? value : value = fallback;
}
} // namespace

} // namespace plant
