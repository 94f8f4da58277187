// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A map from strings to integers, with open addressing.

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_ROOM = 16, FIRST_CAPACITY = 8 };
enum slot_state { EMPTY, USED, REMOVED };

struct slot {
  enum slot_state state;
  uint32_t hash;
  char key[KEY_ROOM];
  int value;
};

struct table {
  struct slot *slots;
  size_t capacity, used, removed;
};

static uint32_t hash_of(const char *key) {
  uint32_t hash = 2166136261u;
  for (; *key; ++key)
    hash = (hash ^ (unsigned char)*key) * 16777619u;
  return hash;
}

// The slot that has the key, or else the one that should take it.
static struct slot *probe(const struct table *table, const char *key) {
  uint32_t hash = hash_of(key);
  struct slot *spare = NULL;
  for (size_t i = hash;; ++i) {
    struct slot *slot = &table->slots[i % table->capacity];
    if (slot->state == EMPTY)
      return spare ? spare : slot;
    if (slot->state == REMOVED) {
      if (!spare)
        spare = slot;
    } else if (slot->hash == hash && !strcmp(slot->key, key)) {
      return slot;
    }
  }
}

static bool resize(struct table *table, size_t capacity) {
  struct table resized = {calloc(capacity, sizeof(struct slot)), capacity,
                          table->used, 0};
  if (!resized.slots)
    return false;
  for (size_t i = 0; i < table->capacity; ++i)
    if (table->slots[i].state == USED)
      *probe(&resized, table->slots[i].key) = table->slots[i];
  free(table->slots);
  *table = resized;
  return true;
}

struct table *table_new(void) {
  struct table *table = calloc(1, sizeof *table);
  if (table && !resize(table, FIRST_CAPACITY)) {
    free(table);
    return NULL;
  }
  return table;
}

bool table_put(struct table *table, const char *key, int value) {
  if (strlen(key) >= KEY_ROOM)
    return false;
  if (4 * (table->used + table->removed + 1) > 3 * table->capacity) {
    bool grows = table->used > table->removed;
    if (!resize(table, grows ? 2 * table->capacity : table->capacity))
      return false;
  }
  struct slot *slot = probe(table, key);
  if (slot->state == REMOVED)
    --table->removed;
  if (slot->state != USED) {
    ++table->used;
    slot->state = USED;
    slot->hash = hash_of(key);
    strcpy(slot->key, key);
  }
  slot->value = value;
  return true;
}

int table_get(const struct table *table, const char *key, int otherwise) {
  const struct slot *slot = probe(table, key);
  return slot->state == USED ? slot->value : otherwise;
}

bool table_remove(struct table *table, const char *key) {
  struct slot *slot = probe(table, key);
  if (slot->state != USED)
    return false;
  slot->state = REMOVED;
  --table->used;
  ++table->removed;
  if (table->capacity > FIRST_CAPACITY && 8 * table->used < table->capacity)
    resize(table, table->capacity / 2);
  return true;
}

void table_free(struct table *table) {
  free(table->slots);
  free(table);
}
