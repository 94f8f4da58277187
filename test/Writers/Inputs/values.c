/* Valid as C89 and as any later C or C++. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum mode { OFF, IDLE, RUNNING };

struct reading {
  enum mode mode;
  unsigned flags : 4;
  int offset : 5;
  union {
    unsigned char raw[4];
    float volts;
  } as;
  char label[8];
};

struct node {
  int key;
  struct node *next;
};

struct range {
  int low, high;
};

static unsigned long errors;
static volatile int ticks;
static short history[100];
static const char *last_name;

int read_sensor(int channel);
extern int calibration;

int clamp(int value, struct range limits);
int clamp(int value, struct range limits) {
  if (value < limits.low)
    return limits.low;
  return value > limits.high ? limits.high : value;
}

struct range widen(struct range limits, long by);
struct range widen(struct range limits, long by) {
  if (by > 4000000000L)
    limits.high = 9;
  return limits;
}

double ratio(double part, float whole);
double ratio(double part, float whole) {
  if (part > 1e300 || !(part <= 1e300))
    return part;
  return whole > 0.1f ? part / 3 : 0.5;
}

int classify(const struct reading *reading, enum mode *next);
int classify(const struct reading *reading, enum mode *next) {
  if (!reading || !next)
    return -1;
  if (reading->mode == RUNNING && reading->flags == 9 && reading->offset < -3) {
    *next = IDLE;
    return reading->as.raw[2] == 0xfe;
  }
  if (strncmp(reading->label, "tank", sizeof reading->label) == 0)
    errors++;
  return 0;
}

const char *skip_spaces(const char *text, const char **end);
const char *skip_spaces(const char *text, const char **end) {
  if (!text || !end)
    return NULL;
  while (*text == ' ')
    text++;
  *end = last_name = text;
  return *text == '"' ? "quoted\n" : text;
}

size_t name_of(enum mode mode, char *buffer, size_t size);
size_t name_of(enum mode mode, char *buffer, size_t size) {
  const char *name = mode == OFF ? "off" : "on";
  if (!buffer || size <= strlen(name))
    return 0;
  strcpy(buffer, name);
  return strlen(name);
}

void record(short sample);
void record(short sample) {
  int i;
  if (ticks > 5 && history[70] == 3)
    for (i = 0; i < 40; i++)
      history[i] = sample;
}

int is_ring(const struct node *head);
int is_ring(const struct node *head) {
  if (head && head->next && head->next != head && head->next->next == head)
    return 1;
  return 0;
}

int apply(int (*step)(int), int start);
int apply(int (*step)(int), int start) {
  if (step && step(start) == 7)
    return 1;
  return 0;
}

int is_hot(void);
int is_hot(void) {
  if (read_sensor(0) > 90 && read_sensor(1) > calibration)
    return 1;
  return 0;
}

int has_magic(FILE *input);
int has_magic(FILE *input) {
  if (input && fgetc(input) == 'P' && fgetc(input) == '6')
    return 1;
  return 0;
}

int is_configured(void);
int is_configured(void) {
  FILE *file = fopen("settings", "r");
  int result = has_magic(file);
  if (file)
    fclose(file);
  return result;
}

void insist(int holds);
void insist(int holds) {
  if (!holds)
    exit(3);
}

int ticket(void);
int ticket(void) {
  static int last;
  return ++last;
}

#ifndef __cplusplus
struct node *push(struct node *head, int key);
struct node *push(struct node *head, int key) {
  struct node *node = malloc(sizeof *node);
  if (!node)
    return NULL;
  node->key = key;
  node->next = head;
  return node;
}
#endif

struct node *pop(struct node *head);
struct node *pop(struct node *head) {
  struct node *rest;
  if (!head)
    return NULL;
  rest = head->next;
  free(head);
  return rest;
}
