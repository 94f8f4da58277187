/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * A hosted unit's data. The linker gathers the units of a module, which is an
 * executable or a shared library, in these sections:
 *
 *   gbt_models       their models
 *   gbt_units        a __gbt1_unit for each
 *   gbt_counts       their counters, from the start of a page
 *   gbt_counts_end   from the next page on, the runtime's __gbt1_state
 *
 * Linkers place sections that they do not know in the order of first mention.
 * The flag R keeps them from --gc-sections. Link-time optimisation joins the
 * directives of all units into one text, hence the guards.
 */

/* clang-format off */
__gbt_begin_directives

/* The group keeps the alignment from being repeated for each unit. */
__asm__(".ifndef .Lgbt1_pages\n"
        ".set .Lgbt1_pages, 1\n"
        ".pushsection gbt_counts, \"awGR\", %nobits, __gbt1_pages, comdat\n"
        ".balign " __gbt_string(__gbt1_page) "\n"
        ".zero 8\n"
        ".popsection\n"
        ".pushsection gbt_counts_end, \"awGR\", %nobits, __gbt1_pages, comdat\n"
        ".balign " __gbt_string(__gbt1_page) "\n"
        ".zero 4608\n"
        ".popsection\n"
        ".endif");

#if __gbt_is_hit_only
#define __gbt_size "(" __gbt_string(__gbt_num_counters) " + 7) / 8 * 8"
#else
#define __gbt_size __gbt_string(__gbt_num_counters) " * 8"
#endif

/* Compilers for x86-64 take an array to be aligned to 16 bytes. If a unit is
 * linked twice, both of its entries name the same counters. */
__asm__(".ifndef .L__gbt_unit\n"
        ".set .L__gbt_unit, 1\n"
        ".pushsection gbt_counts, \"awR\", %nobits\n"
        ".balign 16\n"
        ".weak __gbt_counters\n"
        ".hidden __gbt_counters\n"
        ".type __gbt_counters, %object\n"
        ".size __gbt_counters, " __gbt_size "\n"
        "__gbt_counters: .zero " __gbt_size "\n"
        ".popsection\n"
        ".pushsection gbt_units, \"aR\", %progbits\n"
        ".balign 8\n"
        ".8byte " __gbt_string(__gbt_hash) "\n"
        ".4byte __gbt_counters - .\n"
        ".4byte " __gbt_size " + " __gbt_string(__gbt_is_hit_only) "\n"
        ".popsection\n"
        ".pushsection gbt_models, \"aR\", %progbits\n"
        __gbt_model
        ".popsection\n"
        ".endif");

#if __gbt_is_module
__asm__(".ifndef __gbt_exported\n"
        ".pushsection .data.rel.ro, \"aw\", %progbits\n"
        ".balign 8\n"
        ".weak __gbt_exported\n"
        ".type __gbt_exported, %object\n"
        "__gbt_exported: .dc.a __gbt_counters\n"
        ".size __gbt_exported, . - __gbt_exported\n"
        ".popsection\n"
        ".endif");
#endif

__gbt_end_directives
    /* clang-format on */
