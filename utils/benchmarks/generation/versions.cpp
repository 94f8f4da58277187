// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Parses semantic versions, and matches them against requirements.

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

struct Version {
  std::vector<unsigned> numbers;
  std::vector<std::string> prerelease;
};

static std::vector<std::string> split(const std::string &text, char separator) {
  std::vector<std::string> parts(1);
  for (char c : text) {
    if (c == separator)
      parts.emplace_back();
    else
      parts.back() += c;
  }
  return parts;
}

static bool is_number(const std::string &text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return c >= '0' && c <= '9';
  });
}

Version parse_version(const std::string &text) {
  std::string core = text.substr(0, text.find('+'));
  Version version;
  if (size_t dash = core.find('-'); dash != std::string::npos) {
    version.prerelease = split(core.substr(dash + 1), '.');
    core.resize(dash);
  }
  for (const std::string &part : version.prerelease)
    if (part.empty())
      throw std::invalid_argument("an identifier is empty");
  for (const std::string &part : split(core, '.')) {
    if (!is_number(part) || (part.size() > 1 && part[0] == '0'))
      throw std::invalid_argument("expected a number");
    if (part.size() > 6)
      throw std::out_of_range("a number is too large");
    version.numbers.push_back(std::stoul(part));
  }
  if (version.numbers.size() != 3)
    throw std::invalid_argument("expected three numbers");
  return version;
}

static int compare_identifiers(const std::string &a, const std::string &b) {
  if (is_number(a) != is_number(b))
    return is_number(a) ? -1 : 1;
  if (is_number(a) && a.size() != b.size())
    return a.size() < b.size() ? -1 : 1;
  return a < b ? -1 : a != b;
}

int compare_versions(const Version &a, const Version &b) {
  if (a.numbers != b.numbers)
    return a.numbers < b.numbers ? -1 : 1;
  size_t a_count = a.prerelease.size(), b_count = b.prerelease.size();
  if (a_count == 0 || b_count == 0)
    return (a_count == 0) - (b_count == 0);
  for (size_t i = 0; i < a_count && i < b_count; ++i)
    if (int order = compare_identifiers(a.prerelease[i], b.prerelease[i]))
      return order;
  return a_count < b_count ? -1 : a_count > b_count;
}

static bool meets(const Version &version, const std::string &clause) {
  size_t length = std::min(clause.find_first_not_of("<>=^~"), clause.size());
  std::string relation = clause.substr(0, length);
  Version bound = parse_version(clause.substr(length));
  int order = compare_versions(version, bound);
  if (relation.empty() || relation == "=")
    return order == 0;
  if (relation == ">=")
    return order >= 0;
  if (relation == "<")
    return order < 0;
  if (relation != "^" && relation != "~")
    throw std::invalid_argument("unknown relation");
  if (order < 0 || version.numbers[0] != bound.numbers[0])
    return false;
  return (relation == "^" && bound.numbers[0] != 0) ||
         version.numbers[1] == bound.numbers[1];
}

// The requirement is a list such as ">=1.2.0,<2.0.0".
bool satisfies(const std::string &text, const std::string &requirement) {
  try {
    Version version = parse_version(text);
    for (const std::string &clause : split(requirement, ','))
      if (clause != "*" && !meets(version, clause))
        return false;
    return true;
  } catch (const std::logic_error &) {
    return false;
  }
}
