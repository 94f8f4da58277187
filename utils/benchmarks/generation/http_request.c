// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Parses the head of an HTTP/1 request.

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum method { METHOD_GET, METHOD_HEAD, METHOD_POST, METHOD_DELETE };

struct request {
  enum method method;
  char path[32];
  uint32_t content_length;
  bool has_host, has_length, is_chunked, keeps_alive;
};

static bool skip(const char **text, const char *word) {
  size_t length = strlen(word);
  if (strncmp(*text, word, length) != 0)
    return false;
  *text += length;
  return true;
}

static int hex_digit(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  if (c >= 'A' && c <= 'F')
    return c - 'A' + 10;
  return -1;
}

static int parse_path(const char **text, struct request *request) {
  const char *at = *text;
  size_t length = 0;
  if (*at != '/')
    return 400;
  for (; *at != ' '; ++at) {
    int c = (unsigned char)*at;
    if (c == '%') {
      if (hex_digit(at[1]) < 0 || hex_digit(at[2]) < 0)
        return 400;
      c = hex_digit(at[1]) * 16 + hex_digit(at[2]);
      at += 2;
    }
    if (c < ' ')
      return 400;
    if (length + 1 == sizeof request->path)
      return 414;
    request->path[length++] = (char)c;
  }
  *text = at + 1;
  return strstr(request->path, "/../") ? 403 : 200;
}

static int parse_header(const char **text, struct request *request) {
  if (skip(text, "Host: ")) {
    if (request->has_host)
      return 400;
    request->has_host = true;
  } else if (skip(text, "Content-Length: ")) {
    for (; **text >= '0' && **text <= '9'; ++*text) {
      if (request->content_length > 100000)
        return 413;
      request->content_length = request->content_length * 10 + (**text - '0');
    }
    request->has_length = true;
  } else if (skip(text, "Transfer-Encoding: ")) {
    if (!skip(text, "chunked"))
      return 501;
    request->is_chunked = true;
  } else if (skip(text, "Connection: ")) {
    request->keeps_alive = !skip(text, "close");
  }
  const char *end = strstr(*text, "\r\n");
  if (!end)
    return 400;
  *text = end + 2;
  return 200;
}

// Returns the status to answer with.
int http_parse(const char *text, struct request *request) {
  static const char *const methods[] = {"GET ", "HEAD ", "POST ", "DELETE "};
  memset(request, 0, sizeof *request);
  unsigned method = 0;
  while (method < 4 && !skip(&text, methods[method]))
    ++method;
  if (method == 4)
    return 405;
  request->method = (enum method)method;

  int status = parse_path(&text, request);
  if (status != 200)
    return status;
  bool is_modern = skip(&text, "HTTP/1.1\r\n");
  if (!is_modern && !skip(&text, "HTTP/1.0\r\n"))
    return 505;
  request->keeps_alive = is_modern;

  while (!skip(&text, "\r\n"))
    if ((status = parse_header(&text, request)) != 200)
      return status;
  if (is_modern && !request->has_host)
    return 400;
  if (request->has_length && request->is_chunked)
    return 400;
  if (method == METHOD_POST && !request->has_length && !request->is_chunked)
    return 411;
  return 200;
}
