/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * A unit's data on a target without an operating system. The code that sends it
 * is in <gbt/runtime.h>, so a unit adds none.
 *
 * That code has to find every unit, without constructors and with any linker
 * script. A section of our own could land where the script expects the image of
 * .data. So the entries are ordinary .rodata, and the flag `o` makes the linker
 * sort them next to each other. From any one of them, the others are found by
 * their tags. The model is in a section that is not loaded.
 */

/* clang-format off */
__gbt_begin_directives

/* One more counter, after the last, numbers the dumps. */
#if __gbt_is_hit_only
#define __gbt_align "1"
#define __gbt_size __gbt_string(__gbt_num_counters)
#else
#define __gbt_align "4"
#define __gbt_size __gbt_string(__gbt_num_counters) " * 4 + 4"
#endif

/* Link-time optimisation joins the directives of all units, hence the guards. */
__asm__(".ifndef .L__gbt_unit\n"
        ".set .L__gbt_unit, 1\n"
        ".pushsection .bss\n"
        ".balign " __gbt_align "\n"
        ".weak __gbt_counters\n"
        ".hidden __gbt_counters\n"
        ".type __gbt_counters, %object\n"
        ".size __gbt_counters, " __gbt_size "\n"
        ".L__gbt_counters:\n"
        "__gbt_counters: .zero " __gbt_size "\n"
        ".popsection\n"
        ".pushsection .rodata.gbt_units, \"aoR\", %progbits, .L__gbt_counters\n"
        ".balign 4\n"
        ".ifndef __gbt1_some_unit\n"
        ".weak __gbt1_some_unit\n"
        ".hidden __gbt1_some_unit\n"
        "__gbt1_some_unit:\n"
        ".endif\n"
        ".4byte 0xe7b1d93a\n"
        ".4byte (" __gbt_string(__gbt_hash) " >> 32) & 0xffffffff\n"
        ".4byte " __gbt_string(__gbt_hash) " & 0xffffffff\n"
        ".4byte " __gbt_string(__gbt_num_counters) " * 2 + " __gbt_string(__gbt_is_hit_only) "\n"
        ".4byte __gbt_counters - .\n"
        ".popsection\n"
        ".pushsection gbt_models, \"\", %progbits\n"
        __gbt_model
        ".popsection\n"
        ".endif");

__gbt_end_directives
    /* clang-format on */
