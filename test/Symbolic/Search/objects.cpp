// The solver sees through objects, templates, exceptions and containers.
//
// RUN: %generate %s -o tests --cover decision,catch --function 'via_*' | %all-covered

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

template <typename T> static T scramble(T x) {
  x *= 2654435761u;
  return x ^ x >> 15;
}

namespace {
struct Step {
  virtual ~Step() = default;
  virtual unsigned apply(unsigned x) const = 0;
};

struct Scramble : Step {
  explicit Scramble(unsigned salt) : salt(salt) {}
  unsigned apply(unsigned x) const override { return scramble(x + salt); }
  unsigned salt;
};
} // namespace

int via_virtual(unsigned x) {
  std::unique_ptr<Step> step = std::make_unique<Scramble>(7);
  if (step->apply(x) == 0x12345678)
    return 1;
  return 0;
}

struct Refusal : std::runtime_error {
  explicit Refusal(unsigned code) : runtime_error("refused"), code(code) {}
  unsigned code;
};

int via_exception(unsigned x) {
  try {
    throw Refusal(scramble(x));
  } catch (const std::exception &e) {
    if (dynamic_cast<const Refusal &>(e).code == 0xfeedface)
      return 1;
  }
  return 0;
}

int via_vector(const std::vector<unsigned> &items) {
  if (items.size() > 1 && scramble(items.back()) == 0xcafe0000)
    return 1;
  return 0;
}

int via_string(const std::string &name) {
  const std::string whole = "<" + name + ">";
  unsigned word = 0;
  for (char c : whole.substr(1, 4))
    word = word << 8 | static_cast<unsigned char>(c);
  if (scramble(word) == scramble(0x6f70656eu))
    return 1;
  return 0;
}

int via_map(unsigned x) {
  const std::map<unsigned, int> known = {{0x0badf00d, 1}, {0x600dcafe, 2}};
  const auto found = known.find(scramble(x));
  if (found != known.end() && found->second == 2)
    return 1;
  return 0;
}
