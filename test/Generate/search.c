// What lies behind a checksum, a keyword or an end pointer.
//
// RUN: %generate %s -o tests | %all-covered
// RUN: %suite tests --quick

#include <string.h>

int serve(const unsigned char *frame, size_t size) {
  unsigned hash = 5381;
  if (size < 8)
    return -1;
  for (size_t i = 4; i < size; ++i)
    hash = hash * hash + frame[i];
  if (memcmp(&hash, frame, sizeof hash) != 0)
    return -2;
  if (frame[4] == 'W' && frame[5] + frame[6] == 300)
    return 1;
  return 0;
}

int keyword(const char *line) {
  if (strncmp(line, "Content-Length: ", 16) == 0 && strstr(line, "\r\n\r\n"))
    return 1;
  return 0;
}

// A test whose pointers lie in two objects would go another way in each build.
int digits(const char *begin, const char *end) {
  int count = 0;
  for (; end - begin >= 2; begin += 2)
    if (begin[0] == '0' && begin[1] == 'x')
      ++count;
  return count;
}
