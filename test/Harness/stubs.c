// What no given file defines is a stub, and so is what would touch the system.
//
// RUN: touch keep
// RUN: %generate %s -o tests -- -DKEPT=\"$PWD/keep\" | %all-covered
// RUN: %suite tests -DKEPT=\"$PWD/keep\"
// RUN: test -e keep
// RUN: FileCheck %s --input-file tests/stubs_test.c

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct sample {
  int value, age;
};

int read_sensor(int channel);
int fetch(struct sample *into);
struct sample latest(void);
void write_log(int *error, const char *text);
const char *device_name(void);
void log_line(const char *format, ...);
_Noreturn void panic(const char *why);

// CHECK-DAG: read_sensor_values[2] = {3, 4};
// CHECK-DAG: stub_gives(&read_sensor_queue, read_sensor_values, 2);
int is_rising(void) { return read_sensor(0) == 3 && read_sensor(0) == 4; }

int is_fresh(void) {
  struct sample s;
  if (fetch(&s) != 0 || s.value != 12)
    return 0;
  return latest().age == 5 ? 1 : 2;
}

int is_usb(void) {
  const char *name = device_name();
  log_line("%s", "asked");
  return name && name[0] == 'u' ? 1 : 0;
}

struct buffer {
  char *text;
  int used;
};
void buffer_init(struct buffer *buffer);

int has_room(void) {
  struct buffer buffer;
  buffer_init(&buffer);
  return buffer.used < 8 ? 1 : 0;
}

int logs(void) {
  int error;
  write_log(&error, "");
  return error == 28 ? -1 : 0;
}

// The macro that leads `close` to its stub renames this field too.
struct port {
  int close;
};
int shut(struct port p) { return p.close == 3 ? close(p.close) : 0; }

void insist(int holds) {
  if (!holds)
    panic("no");
}

typedef int (*filter)(int);
// CHECK-DAG: accepts(stub_filter)
int accepts(filter f) { return f && f(1) == 99 ? 1 : 0; }

// CHECK-DAG: #define unlink stub_unlink
int forget(void) { return unlink(KEPT) < 0 ? -1 : 0; }

int is_epoch(void) { return time(NULL) == 86400 ? 1 : 0; }

int is_verbose(void) { return getenv("VERBOSE") ? 1 : 0; }

int is_empty(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && facts.st_size == 0 ? 1 : 0;
}

int has_reply(int descriptor) {
  char reply[2];
  return read(descriptor, reply, sizeof reply) == 2 && reply[1] == 'K';
}

int is_script(void) {
  FILE *file = fopen(KEPT, "r");
  if (!file)
    return -1;
  int first = fgetc(file);
  fclose(file);
  return first == '#' ? 1 : 0;
}

int agrees(void) { return getchar() == 'y' ? 1 : 0; }
