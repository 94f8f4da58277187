#include <stdlib.h>

struct queue {
  int items[4];
  unsigned first, count;
};

struct queue *queue_new(void) { return calloc(1, sizeof(struct queue)); }

int queue_put(struct queue *queue, int item) {
  if (queue->count >= 4 || item < 0)
    return 0;
  queue->items[(queue->first + queue->count++) % 4] = item;
  return 1;
}

int queue_take(struct queue *queue) {
  if (queue->count == 0)
    return -1;
  queue->count--;
  return queue->items[queue->first++ % 4];
}

int is_command(const char *word) {
  unsigned char letter = (unsigned char)word[0];
  if (letter % 4 == 1 && letter % 2 == 0)
    return 2;
  return letter == 'g' && word[1] == 'o' ? 1 : 0;
}
