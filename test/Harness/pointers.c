// Strings, buffers with their lengths, structs, linked structures and null.
//
// RUN: %generate %s -o tests | %all-covered
// RUN: %suite tests --quick
// RUN: FileCheck %s --input-file tests/pointers_test.c

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// CHECK-DAG: CHECK_INT(is_help(NULL), 0);
// CHECK-DAG: CHECK_INT(is_help("--help"), 1);
int is_help(const char *word) {
  return word && strcmp(word, "--help") == 0 ? 1 : 0;
}

// CHECK-DAG: CHECK_INT(has_header(data, 3), 1);
int has_header(const uint8_t *data, size_t size) {
  return size == 3 && data[2] == 0xa5 ? 1 : 0;
}

// CHECK-DAG: CHECK_STR(buffer, "ok");
int describe(char *buffer, size_t capacity) {
  if (capacity < 3)
    return -1;
  strcpy(buffer, "ok");
  return 0;
}

int corner(const int matrix[2][3]) { return matrix[1][2] == 5 ? 1 : 0; }

int trace(int n, double square[n][n]) {
  return n == 1 && square[0][0] > 1 ? 1 : 0;
}

// gcc would warn of null for these.
__attribute__((nonnull)) int first_or(const int *values, int skips) {
  return skips ? 0 : *values;
}
int second_or(const int values[static 2], int skips) {
  return skips ? 0 : values[1];
}

struct slice {
  const short *items;
  int count;
};

int ends_with_nine(struct slice s) {
  return s.count == 2 && s.items[1] == 9 ? 1 : 0;
}

struct message {
  unsigned kind : 3;
  union {
    int code;
    char text[4];
  };
  const int version;
  char rest[];
};

int is_error(const struct message *message) {
  return message->kind == 5 && message->code == 404 && message->version == 2;
}

struct tree {
  int key;
  struct tree *left, *right;
};

int has_zigzag(const struct tree *root) {
  if (root && root->left && root->left->right)
    return root->left->right->key == 7 ? 2 : 1;
  return 0;
}

// A `void *` points to what the function converts it to.
// CHECK-DAG: struct tree context = {.key = 3};
int on_event(void *context) {
  struct tree *node = context;
  return node->key == 3 ? 1 : 0;
}

// CHECK-DAG: CHECK_INT(rest, 1);
int halve(int n, int *rest) {
  *rest = n % 2;
  return n == 5 ? 2 : 0;
}

int wants_version(int argc, char **argv) {
  return argc == 2 && argv[1] && strcmp(argv[1], "-v") == 0 ? 1 : 0;
}

int overlaps(const int *a, const int *b) { return a && a == b ? 1 : 0; }

struct opaque;
int is_open(struct opaque *handle) { return handle ? 1 : 0; }
