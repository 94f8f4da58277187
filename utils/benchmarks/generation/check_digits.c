// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Validates the numbers of payment cards, books and bank accounts.

#include <stdbool.h>
#include <string.h>

enum card { CARD_INVALID, CARD_VISA, CARD_MASTER, CARD_AMEX, CARD_OTHER };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_letter(char c) { return c >= 'A' && c <= 'Z'; }

// Copies without separators, and returns the length; 0 if there is no room.
static size_t compact(const char *text, char *into, size_t room) {
  size_t length = 0;
  for (; *text; ++text) {
    if (*text == ' ' || *text == '-')
      continue;
    if (length == room)
      return 0;
    into[length++] = *text;
  }
  return length;
}

enum card card_kind(const char *text) {
  char digits[19];
  size_t length = compact(text, digits, sizeof digits);
  if (length < 13)
    return CARD_INVALID;
  int sum = 0;
  for (size_t i = 0; i < length; ++i) {
    if (!is_digit(digits[i]))
      return CARD_INVALID;
    int value = digits[i] - '0';
    if ((length - i) % 2 == 0)
      value = value > 4 ? 2 * value - 9 : 2 * value;
    sum += value;
  }
  if (sum % 10 != 0)
    return CARD_INVALID;
  int prefix = (digits[0] - '0') * 10 + digits[1] - '0';
  if (prefix / 10 == 4)
    return CARD_VISA;
  if (prefix >= 51 && prefix <= 55 && length == 16)
    return CARD_MASTER;
  if ((prefix == 34 || prefix == 37) && length == 15)
    return CARD_AMEX;
  return CARD_OTHER;
}

bool isbn_is_valid(const char *text) {
  char digits[13];
  size_t length = compact(text, digits, sizeof digits);
  if (length != 10 && length != 13)
    return false;
  int sum = 0;
  for (int i = 0; i < (int)length; ++i) {
    bool is_ten = length == 10 && i == 9 && digits[i] == 'X';
    if (!is_ten && !is_digit(digits[i]))
      return false;
    int weight = length == 10 ? 10 - i : 1 + i % 2 * 2;
    sum += weight * (is_ten ? 10 : digits[i] - '0');
  }
  if (length == 10)
    return sum % 11 == 0;
  return sum % 10 == 0 &&
         (!memcmp(digits, "978", 3) || !memcmp(digits, "979", 3));
}

bool iban_is_valid(const char *text) {
  static const struct {
    char code[3];
    size_t length;
  } countries[] = {{"BE", 16}, {"DE", 22}, {"GB", 22}, {"NO", 15}};
  char iban[34];
  size_t length = compact(text, iban, sizeof iban);
  if (length < 15 || !is_digit(iban[2]) || !is_digit(iban[3]))
    return false;
  int rest = 0;
  for (size_t i = 0; i < length; ++i) {
    char c = iban[(i + 4) % length];
    if (is_digit(c))
      rest = (rest * 10 + c - '0') % 97;
    else if (is_letter(c))
      rest = (rest * 100 + c - 'A' + 10) % 97;
    else
      return false;
  }
  if (rest != 1)
    return false;
  for (size_t i = 0; i < sizeof countries / sizeof *countries; ++i)
    if (!memcmp(iban, countries[i].code, 2))
      return length == countries[i].length;
  return false;
}
