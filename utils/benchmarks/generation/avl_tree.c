// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A set of integers, as a balanced tree.

#include <stdbool.h>
#include <stdlib.h>

struct node {
  struct node *left, *right;
  int key;
  unsigned char height;
};

static int height(const struct node *node) { return node ? node->height : 0; }

static struct node *measured(struct node *node) {
  int left = height(node->left), right = height(node->right);
  node->height = (unsigned char)(1 + (left > right ? left : right));
  return node;
}

static struct node *rotate_left(struct node *node) {
  struct node *top = node->right;
  node->right = top->left;
  top->left = measured(node);
  return measured(top);
}

static struct node *rotate_right(struct node *node) {
  struct node *top = node->left;
  node->left = top->right;
  top->right = measured(node);
  return measured(top);
}

static struct node *balanced(struct node *node) {
  int lean = height(node->left) - height(node->right);
  if (lean > 1) {
    if (height(node->left->left) < height(node->left->right))
      node->left = rotate_left(node->left);
    return rotate_right(node);
  }
  if (lean < -1) {
    if (height(node->right->right) < height(node->right->left))
      node->right = rotate_right(node->right);
    return rotate_left(node);
  }
  return measured(node);
}

// Each of these returns the new root.
struct node *avl_insert(struct node *root, int key) {
  if (!root) {
    struct node *leaf = malloc(sizeof *leaf);
    if (leaf)
      *leaf = (struct node){.key = key, .height = 1};
    return leaf;
  }
  if (key < root->key)
    root->left = avl_insert(root->left, key);
  else if (key > root->key)
    root->right = avl_insert(root->right, key);
  return balanced(root);
}

struct node *avl_remove(struct node *root, int key) {
  if (!root)
    return NULL;
  if (key < root->key) {
    root->left = avl_remove(root->left, key);
  } else if (key > root->key) {
    root->right = avl_remove(root->right, key);
  } else if (root->left && root->right) {
    const struct node *next = root->right;
    while (next->left)
      next = next->left;
    root->key = next->key;
    root->right = avl_remove(root->right, root->key);
  } else {
    struct node *child = root->left ? root->left : root->right;
    free(root);
    return child;
  }
  return balanced(root);
}

unsigned avl_count_between(const struct node *root, int low, int high) {
  if (!root)
    return 0;
  unsigned count = root->key >= low && root->key <= high;
  if (root->key > low)
    count += avl_count_between(root->left, low, high);
  if (root->key < high)
    count += avl_count_between(root->right, low, high);
  return count;
}

void avl_free(struct node *root) {
  if (!root)
    return;
  avl_free(root->left);
  avl_free(root->right);
  free(root);
}
