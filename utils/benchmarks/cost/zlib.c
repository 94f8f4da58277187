/* Compresses a text and expands it again, so many times in each thread. */
#include "zlib.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { Room = 1 << 18 };
static unsigned char text[Room];
static uLong size;
static int rounds;

static void *work(void *sum) {
  unsigned char *packed = malloc(2 * Room), *again = malloc(Room);
  for (int round = 0; round < rounds; round++) {
    uLongf packed_size = 2 * Room, again_size = Room;
    compress(packed, &packed_size, text, size);
    uncompress(again, &again_size, packed, packed_size);
    *(uLong *)sum = packed_size + crc32(0, again, again_size);
  }
  free(packed);
  free(again);
  return NULL;
}

int main(int argc, char **argv) {
  uLong sums[2] = {0, 0};
  pthread_t second;
  rounds = atoi(argv[1]);
  size = fread(text, 1, Room, fopen(argv[2], "rb"));
  if (argc > 3)
    pthread_create(&second, NULL, work, &sums[1]);
  work(&sums[0]);
  if (argc > 3)
    pthread_join(second, NULL);
  printf("%lu\n", sums[0] + sums[1]);
  return 0;
}
