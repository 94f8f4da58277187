/* It opens on the keys 7, 3 and 9, and jams for good at the third wrong key. */
enum mode { LOCKED, HALF, NEARLY, OPEN, JAMMED };

struct lock {
  enum mode mode;
  int wrong;
};

void lock_init(struct lock *l) {
  l->mode = LOCKED;
  l->wrong = 0;
}

int press(struct lock *l, int key) {
  static const int code[] = {7, 3, 9};
  if (l->mode >= OPEN)
    return 0;
  if (key == code[l->mode]) {
    l->mode = (enum mode)(l->mode + 1);
    return 1;
  }
  l->mode = ++l->wrong == 3 ? JAMMED : LOCKED;
  return -1;
}

void shut(struct lock *l) {
  if (l->mode == OPEN)
    lock_init(l);
}

int tries_left(const struct lock *l) { return 3 - l->wrong; }
