/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The runtime for programs that run on Linux.
 *
 * A constructor maps a file over the section gbt_counts, which sections.h lays
 * out. From then on the kernel keeps the counts however the program ends, and
 * nothing of ours runs again. The mapping also holds the file's lock, so no
 * descriptor stays open. docs/formats.md describes the files and their headers.
 * Start reading at __gbt1_start.
 */

__extension__ typedef unsigned long long __gbt1_word
    __attribute__((__aligned__(8)));

struct __gbt1_unit {
  __gbt1_word __hash;
  /* From this member to the counters. */
  int __distance;
  /* Of the counters in bytes, a multiple of 8; plus 1 for mode=hit. */
  unsigned __size;
};

/* The start of a models file, or of a counts file. */
struct __gbt1_header {
  __gbt1_word __magic, __version, __module, __fields[4];
};

/* Not on the stack, which a thread that calls dlopen may be short of. */
struct __gbt1_state {
  __gbt1_word __has_started;
  __gbt1_word __size_limit[2];
  struct __gbt1_header __header, __found;
  long __folder;
  char *__end;
  char __text[__gbt1_PATH_MAX + 256];
};

#define __gbt1_hidden __attribute__((__visibility__("hidden")))
extern char __start_gbt_models[] __gbt1_hidden,
    __stop_gbt_models[] __gbt1_hidden;
extern struct __gbt1_unit __start_gbt_units[] __gbt1_hidden,
    __stop_gbt_units[] __gbt1_hidden;
extern char __start_gbt_counts[] __gbt1_hidden,
    __stop_gbt_counts[] __gbt1_hidden;
extern struct __gbt1_state __start_gbt_counts_end[] __gbt1_hidden;
extern char **__gbt1_environ __asm__("__environ")
    __attribute__((__weak__, __visibility__("default")));

#define __gbt1 __start_gbt_counts_end[0]
#define __gbt1_between(start, stop) ((long)(stop) - (long)(start))
#define __gbt1_counts_size __gbt1_between(__start_gbt_counts, &__gbt1)
#define __gbt1_offset(unit)                                                    \
  (__gbt1_between(__start_gbt_counts, &(unit)->__distance) + (unit)->__distance)

/* sections.h makes this much room. */
typedef char __gbt1_state_fits[sizeof(struct __gbt1_state) <= 4608 ? 1 : -1];

/* A hash after FNV-1a, which takes a word in place of a byte. */
#define __gbt1_seed 0xcbf29ce484222325
#define __gbt1_mix(hash, value)                                                \
  (hash = (hash ^ hash >> 32 ^ (__gbt1_word)(value)) * 0x100000001b3)

/* Appends at most a path's length to the text. */
__gbt1_function void __gbt1_append(const char *__string) {
  long __left = __gbt1_PATH_MAX;
  while (*__string && __left--)
    *__gbt1.__end++ = *__string++;
  *__gbt1.__end = 0;
}

__gbt1_function void __gbt1_append_hex(__gbt1_word __value, int __digits) {
  while (__digits--)
    *__gbt1.__end++ = "0123456789abcdef"[__value >> 4 * __digits & 15];
}

/* The value of the variable whose entry starts with `name`, or "". It is looked
 * for in `entries`, which follow each other, if there is no C library. */
__gbt1_function const char *__gbt1_getenv(const char *__name,
                                          const char *__entries) {
  char **__list = __entries ? 0 : __gbt1_environ;
  const char *__entry, *__wanted;
  while ((__entry = __list ? *__list++ : __entries) && (__list || *__entry)) {
    for (__wanted = __name; *__wanted && *__entry == *__wanted; ++__wanted)
      ++__entry;
    if (!*__wanted)
      return __entry;
    while (!__list && *__entries++) {
    }
  }
  return "";
}

/* Each function from here on that returns a long can return a negated error
 * number, and passes on one that it is given in place of a file. */

__gbt1_function long __gbt1_open_folder(const char *__path) {
  char *__next;
  long __made = 0;
  long __folder = __gbt1_open(__gbt1_AT_FDCWD, __path, __gbt1_O_PATH);
  if (__folder != -__gbt1_ENOENT)
    return __folder;
  __gbt1.__end = __gbt1.__text;
  __gbt1_append(__path);
  __gbt1_append("/");
  for (__next = __gbt1.__text + 1; *__next; ++__next)
    if (*__next == '/') {
      *__next = 0;
      if (__made != -__gbt1_EACCES && __made != -__gbt1_EROFS)
        __made =
            __gbt1_call(mkdirat, __gbt1_AT_FDCWD, __gbt1.__text, 0777, 0, 0);
      *__next = '/';
    }
  __folder = __gbt1_open(__gbt1_AT_FDCWD, __path, __gbt1_O_PATH);
  return __folder < 0 && __made < 0 ? __made : __folder;
}

/* A new file is written under this name, and appears whole or not at all. */
#define __gbt1_draft ".gbt-draft"

__gbt1_function long __gbt1_create(long __size) {
  /* Going past the limit would raise SIGXFSZ. */
  if (!__gbt1_call(prlimit64, 0, __gbt1_RLIMIT_FSIZE, 0, __gbt1.__size_limit,
                   0) &&
      __gbt1.__size_limit[0] < (__gbt1_word)__size)
    return -__gbt1_EFBIG;
  __gbt1_call(unlinkat, __gbt1.__folder, __gbt1_draft, 0, 0, 0);
  return __gbt1_open(__gbt1.__folder, __gbt1_draft,
                     __gbt1_O_RDWR | __gbt1_O_CREAT | __gbt1_O_EXCL);
}

__gbt1_function long __gbt1_write(long __file, const void *__data,
                                  long __size) {
  long __done = 0;
  while (__file >= 0 && __done < __size) {
    long __step = __gbt1_call(write, __file, (long)__data + __done,
                              __size - __done, 0, 0);
    if (__step < 0) {
      __gbt1_close(__file);
      __gbt1_call(unlinkat, __gbt1.__folder, __gbt1_draft, 0, 0, 0);
      return __step;
    }
    __done += __step;
  }
  return __file;
}

/* Closes the draft, and names it after the text. */
__gbt1_function long __gbt1_publish(long __file) {
  if (__file < 0)
    return __file;
  __gbt1_close(__file);
  return __gbt1_call(renameat, __gbt1.__folder, __gbt1_draft, __gbt1.__folder,
                     __gbt1.__text, 0);
}

__gbt1_function long __gbt1_store_models(void) {
  long __units = __gbt1_between(__start_gbt_units, __stop_gbt_units);
  long __models = __gbt1_between(__start_gbt_models, __stop_gbt_models);
  long __size = (long)sizeof __gbt1.__header + __units + __models;
  long __file, __found;
  __gbt1.__end = __gbt1.__text;
  __gbt1_append_hex(__gbt1.__header.__module, 16);
  __gbt1_append(".gbtmodels");
  __file = __gbt1_open(__gbt1.__folder, __gbt1.__text, __gbt1_O_RDONLY);
  __found = __gbt1_call(lseek, __file, 0, __gbt1_SEEK_END, 0, 0);
  __gbt1_close(__file);
  if (__found == __size)
    return 0;

  __gbt1.__header.__magic = 0x73646f6d2d746267; /* gbt-mods */
  __gbt1.__header.__fields[0] = (__gbt1_word)__units;
  __gbt1.__header.__fields[1] = (__gbt1_word)__models;
  __gbt1.__header.__fields[2] =
      (__gbt1_word)__gbt1_between(__start_gbt_counts, __start_gbt_units);
  __file = __gbt1_create(__size);
  __file = __gbt1_write(__file, &__gbt1.__header, sizeof __gbt1.__header);
  __file = __gbt1_write(__file, __start_gbt_units, __units);
  return __gbt1_publish(__gbt1_write(__file, __start_gbt_models, __models));
}

/* Writes the counts so far to a new file. Writing them, and not just setting
 * the size, keeps a full disk from raising SIGBUS in the program later. */
__gbt1_function long __gbt1_create_counts(const char *__test, long __length) {
  long __file = __gbt1_create(__gbt1_page + __gbt1_counts_size + __length);
  __file = __gbt1_write(__file, &__gbt1.__header, sizeof __gbt1.__header);
  __gbt1_call(lseek, __file, __gbt1_page, __gbt1_SEEK_SET, 0, 0);
  __file = __gbt1_write(__file, __start_gbt_counts, __gbt1_counts_size);
  return __gbt1_publish(__gbt1_write(__file, __test, __length));
}

__gbt1_function int __gbt1_is_intact(long __file, long __size) {
  long __left = sizeof __gbt1.__found;
  if (__gbt1_call(read, __file, &__gbt1.__found, __left, 0, 0) != __left)
    return 0;
  while (__left--)
    if (((char *)&__gbt1.__found)[__left] != ((char *)&__gbt1.__header)[__left])
      return 0;
  return __gbt1_call(lseek, __file, 0, __gbt1_SEEK_END, 0, 0) >= __size;
}

/* Moves what earlier constructors have counted to the counters at `stored`. */
__gbt1_function void __gbt1_add_counts(long __stored) {
  struct __gbt1_unit *__unit;
  for (__unit = __start_gbt_units; __unit < __stop_gbt_units; ++__unit) {
    long __offset = __gbt1_offset(__unit);
    __gbt1_word *__from = (__gbt1_word *)((long)__start_gbt_counts + __offset);
    __gbt1_word *__to = (__gbt1_word *)(__stored + __offset);
    unsigned __left;
    for (__left = __unit->__size >> 3; __left--; ++__from, ++__to)
      if (*__from) {
        *__to = __unit->__size & 1 ? *__to | *__from : *__to + *__from;
        *__from = 0;
      }
  }
}

/* The file is mapped elsewhere first, also if it is new: a fixed mapping that
 * the file system refuses can leave a hole where the counters were. */
__gbt1_function long __gbt1_count_in(long __file, int __is_new) {
  long __stored = __gbt1_map(0, __gbt1_counts_size, __gbt1_MAP_SHARED, __file);
  if (__gbt1_failed(__stored))
    return __stored;
  if (!__is_new)
    __gbt1_add_counts(__stored);
  __gbt1_unmap(__stored, __gbt1_counts_size);
  __stored = __gbt1_map(__start_gbt_counts, __gbt1_counts_size,
                        __gbt1_MAP_SHARED | __gbt1_MAP_FIXED, __file);
  return __gbt1_failed(__stored) ? __stored : 0;
}

/* Maps the first file of this module and test that no other process is using.
 * A damaged one is left for the report to name. */
__gbt1_function long __gbt1_map_counts(const char *__test) {
  __gbt1_word __hash = __gbt1_seed;
  long __length, __slot, __file, __result = -__gbt1_EWOULDBLOCK;
  for (__length = 0; __test[__length]; ++__length)
    __gbt1_mix(__hash, (unsigned char)__test[__length]);
  __gbt1.__header.__magic = 0x736e75722d746267; /* gbt-runs */
  __gbt1.__header.__fields[0] = __gbt1_page;
  __gbt1.__header.__fields[1] = (__gbt1_word)__gbt1_counts_size;
  __gbt1.__header.__fields[2] = (__gbt1_word)__length;
  __gbt1.__header.__fields[3] = __hash;

  for (__slot = 0; __slot <= 0xffff && __result == -__gbt1_EWOULDBLOCK;
       ++__slot) {
    int __is_new;
    __gbt1.__end = __gbt1.__text;
    __gbt1_append_hex(__gbt1.__header.__module, 16);
    __gbt1_append("-");
    __gbt1_append_hex(__hash, 16);
    __gbt1_append("-");
    __gbt1_append_hex((__gbt1_word)__slot, 4);
    __gbt1_append(".gbtcounts");
    __file = __gbt1_open(__gbt1.__folder, __gbt1.__text, __gbt1_O_RDWR);
    if (__file == -__gbt1_EACCES)
      continue;
    __is_new = __file == -__gbt1_ENOENT;
    if (__is_new && !(__file = __gbt1_create_counts(__test, __length)))
      __file = __gbt1_open(__gbt1.__folder, __gbt1.__text, __gbt1_O_RDWR);
    if (__file < 0)
      return __file;
    if (__gbt1_lock(__file, __gbt1_LOCK_EX | __gbt1_LOCK_NB) !=
            -__gbt1_EWOULDBLOCK &&
        __gbt1_is_intact(__file, __gbt1_page + __gbt1_counts_size + __length))
      __result = __gbt1_count_in(__file, __is_new);
    __gbt1_close(__file);
  }
  return __result;
}

__gbt1_function long __gbt1_record(const char *__path, const char *__test) {
  struct __gbt1_unit *__unit;
  long __lock, __result;
  /* Any other data in these pages would be shared between processes. */
  if ((unsigned long)__gbt1_between(__stop_gbt_counts, &__gbt1) >=
          __gbt1_page ||
      (long)__start_gbt_counts & 4095)
    return -__gbt1_ENOEXEC;

  __gbt1.__header.__version = 1;
  __gbt1.__header.__module = __gbt1_seed;
  for (__unit = __start_gbt_units; __unit < __stop_gbt_units; ++__unit) {
    __gbt1_mix(__gbt1.__header.__module, __unit->__hash);
    __gbt1_mix(__gbt1.__header.__module, __gbt1_offset(__unit));
  }

  if ((__gbt1.__folder = __gbt1_open_folder(__path)) < 0)
    return __gbt1.__folder;
  /* Programs that start, and `gbt reset`, take turns. */
  __result = __lock =
      __gbt1_open(__gbt1.__folder, ".gbt-lock", __gbt1_O_RDWR | __gbt1_O_CREAT);
  if (__lock >= 0) {
    while (__gbt1_lock(__lock, __gbt1_LOCK_EX) == -__gbt1_EINTR) {
    }
    if (!(__result = __gbt1_store_models()))
      __result = __gbt1_map_counts(__test);
    /* Closing is not enough if another thread has forked meanwhile. */
    __gbt1_lock(__lock, __gbt1_LOCK_UN);
    __gbt1_close(__lock);
  }
  __gbt1_close(__gbt1.__folder);
  return __result;
}

__gbt1_function void __gbt1_append_error(long __error) {
  const char *__name = __error == __gbt1_EACCES    ? "permission denied"
                       : __error == __gbt1_EFBIG   ? "file size limit exceeded"
                       : __error == __gbt1_ENOENT  ? "no such folder"
                       : __error == __gbt1_ENOSPC  ? "no space left on device"
                       : __error == __gbt1_ENOTDIR ? "not a folder"
                       : __error == __gbt1_EROFS   ? "read-only file system"
                                                   : 0;
  __gbt1_append(__name ? __name : "errno 0x");
  if (!__name)
    __gbt1_append_hex((__gbt1_word)__error, 2);
}

__gbt1_function void __gbt1_warn(const char *__path, long __error) {
  __gbt1.__end = __gbt1.__text;
  __gbt1_append("gbt: warning: cannot record coverage in '");
  __gbt1_append(__path);
  __gbt1_append("': ");
  if (__error == __gbt1_ENOEXEC) {
    __gbt1_append("the linker script must leave the sections gbt_counts and "
                  "gbt_counts_end in a row\n");
  } else {
    __gbt1_append_error(__error);
    __gbt1_append("; set GBT_DIR to a folder that can be written\n");
  }
  __gbt1_call(write, 2, __gbt1.__text, __gbt1.__end - __gbt1.__text, 0, 0);
}

/* Linux allows 6 MiB of arguments and variables. */
#define __gbt1_max_environment (7L << 20)

/* The environment of a program without a C library. */
__gbt1_function const char *__gbt1_read_environment(void) {
  long __file,
      __entries = __gbt1_map(0, __gbt1_max_environment,
                             __gbt1_MAP_PRIVATE | __gbt1_MAP_ANONYMOUS, -1);
  if (__gbt1_failed(__entries))
    return "";
  __file = __gbt1_open(__gbt1_AT_FDCWD, "/proc/self/environ", __gbt1_O_RDONLY);
  __gbt1_call(read, __file, __entries, __gbt1_max_environment - 2, 0, 0);
  __gbt1_close(__file);
  return (const char *)__entries;
}

__gbt1_function __attribute__((__constructor__(101))) void __gbt1_start(void) {
  const char *__entries, *__path;
  long __result;
  if (__gbt1.__has_started++)
    return;
  __entries = &__gbt1_environ ? 0 : __gbt1_read_environment();
  __path = __gbt1_getenv("GBT_DIR=", __entries);
  if (!*__path)
    __path = "gbt-data";
  __result = __gbt1_record(__path, __gbt1_getenv("GBT_TEST=", __entries));
  if (__result < 0)
    __gbt1_warn(__path, -__result);
}
