// A long test is a table even if its steps take structs and write to buffers.
//
// RUN: %generate %s -o tests --step receive --reach 'result == 1'
// RUN: %suite tests --checks gcc-O2,sanitizers
// RUN: FileCheck %s --input-file tests/tables_test.c
// RUN: test $(grep -c 'receive(&' tests/tables_test.c) -le 3
// CHECK: } steps[] = {
// CHECK: CHECK_INT(receive(&l, frame, &options, &total), 0);
// CHECK-NEXT: CHECK_UINT(total, steps[row].expected_total);

struct frame {
  int kind, size;
};
struct options {
  _Bool counts;
};
struct link {
  unsigned frames;
};

int receive(struct link *l, struct frame frame, const struct options *options,
            unsigned *total) {
  if (!options || !total)
    return -1;
  if (frame.kind == 77 && options->counts)
    *total = ++l->frames;
  return l->frames == 200;
}
