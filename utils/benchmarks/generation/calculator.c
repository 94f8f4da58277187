// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Evaluates integer expressions by recursive descent.

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum calc_status { CALC_OK, CALC_SYNTAX, CALC_RANGE, CALC_ZERO, CALC_DEPTH };

struct parser {
  const char *next;
  unsigned depth;
  enum calc_status status;
};

static int32_t sum(struct parser *p);

static int32_t fail(struct parser *p, enum calc_status status) {
  if (p->status == CALC_OK)
    p->status = status;
  return 0;
}

static int32_t narrow(struct parser *p, int64_t value) {
  if (value < INT32_MIN || value > INT32_MAX)
    return fail(p, CALC_RANGE);
  return (int32_t)value;
}

static bool accept(struct parser *p, const char *token) {
  while (*p->next == ' ' || *p->next == '\t')
    ++p->next;
  size_t length = strlen(token);
  if (strncmp(p->next, token, length) != 0)
    return false;
  p->next += length;
  return true;
}

static void expect(struct parser *p, const char *token) {
  if (!accept(p, token))
    fail(p, CALC_SYNTAX);
}

static int32_t literal(struct parser *p) {
  int base = accept(p, "0x") ? 16 : 10;
  const char *start = p->next;
  int32_t value = 0;
  for (;; ++p->next) {
    char c = *p->next;
    int digit;
    if (c >= '0' && c <= '9')
      digit = c - '0';
    else if (base == 16 && c >= 'a' && c <= 'f')
      digit = c - 'a' + 10;
    else
      break;
    value = narrow(p, (int64_t)value * base + digit);
  }
  return p->next == start ? fail(p, CALC_SYNTAX) : value;
}

static int32_t factor(struct parser *p) {
  if (p->depth >= 16)
    return fail(p, CALC_DEPTH);
  ++p->depth;
  int32_t value;
  if (accept(p, "-")) {
    value = narrow(p, -(int64_t)factor(p));
  } else if (accept(p, "(")) {
    value = sum(p);
    expect(p, ")");
  } else if (accept(p, "abs(")) {
    int64_t inner = sum(p);
    value = narrow(p, inner < 0 ? -inner : inner);
    expect(p, ")");
  } else if (accept(p, "max(")) {
    int32_t first = sum(p);
    expect(p, ",");
    int32_t second = sum(p);
    expect(p, ")");
    value = first > second ? first : second;
  } else {
    value = literal(p);
  }
  --p->depth;
  return value;
}

static int32_t product(struct parser *p) {
  int64_t value = factor(p);
  while (p->status == CALC_OK) {
    if (accept(p, "*")) {
      value = narrow(p, value * factor(p));
    } else if (accept(p, "/")) {
      int32_t divisor = factor(p);
      value = divisor ? narrow(p, value / divisor) : fail(p, CALC_ZERO);
    } else {
      break;
    }
  }
  return (int32_t)value;
}

static int32_t sum(struct parser *p) {
  int64_t value = product(p);
  while (p->status == CALC_OK) {
    if (accept(p, "+"))
      value = narrow(p, value + product(p));
    else if (accept(p, "-"))
      value = narrow(p, value - product(p));
    else
      break;
  }
  return (int32_t)value;
}

enum calc_status calc_evaluate(const char *text, int32_t *result) {
  struct parser p = {text, 0, CALC_OK};
  int32_t value = sum(&p);
  if (*p.next != '\0')
    fail(&p, CALC_SYNTAX);
  if (p.status == CALC_OK)
    *result = value;
  return p.status;
}
