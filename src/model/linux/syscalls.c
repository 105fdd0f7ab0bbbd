#include "model/linux/syscalls.h"

#include "import/text/lex.h"
#include "model/linux/traced-kernel.h"
#include "store/read/cursor.h"
#include "store/sources.h"

#include <seccomp.h>

enum {
    N_NUMBERS = 512,
    SAMPLED_CALLS = 200,
    NO_ARCHITECTURE = 0,
};

struct TksSyscalls {
    char *names[N_NUMBERS];
};

/* By the start of what `uname -m` prints, and by a symbol that only such a kernel has. */
static const struct {
    const char *machine;
    const char *symbol;
    guint32 architecture;
} architectures[] = {
    {"x86_64", " __x64_sys_", SCMP_ARCH_X86_64},
    {"x86_64", " entry_SYSCALL_64\n", SCMP_ARCH_X86_64},
    {"aarch64", " __arm64_sys_", SCMP_ARCH_AARCH64},
    {"arm64", " el0_svc\n", SCMP_ARCH_AARCH64},
    {"armv", " vector_swi\n", SCMP_ARCH_ARM},
    {"i686", " entry_INT80_32\n", SCMP_ARCH_X86},
    {"i586", NULL, SCMP_ARCH_X86},
    {"i386", NULL, SCMP_ARCH_X86},
    {"riscv64", NULL, SCMP_ARCH_RISCV64},
    {"ppc64", NULL, SCMP_ARCH_PPC64},
    {"ppc", NULL, SCMP_ARCH_PPC},
    {"s390x", " __s390x_sys_", SCMP_ARCH_S390X},
};

static guint32 find_in_attachment(TksProfile *profile, guint source)
{
    g_autoptr(GBytes) machine =
        tks_print_formats_machine(tks_traced_kernel_formats(profile, source));
    TksText symbols = machine ? tks_text("")
                              : tks_kernel_symbols_text(tks_traced_kernel_symbols(profile, source));

    for (guint i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (tks_text_has_prefix(tks_text_of_bytes(machine), architectures[i].machine) ||
            (architectures[i].symbol && tks_lex_contains(symbols, architectures[i].symbol)))
            return architectures[i].architecture;
    return NO_ARCHITECTURE;
}

static gboolean has_wide_number(TksText arguments)
{
    guint64 number;

    while (arguments.length > 0) {
        tks_lex_blanks(&arguments);
        if (tks_lex_hex(&arguments, 16, &number) > 8)
            return TRUE;
        tks_lex_field(&arguments, ',');
    }
    return FALSE;
}

static gboolean has_64_bit_calls(TksProfile *profile, const guint8 *entries)
{
    const TksCatalog *catalog = tks_profile_catalog(profile);
    TksScan scan = {TKS_RANGE_ALL, entries, .with_fields = TRUE};
    g_autoptr(TksCursor) cursor = tks_cursor_new(profile, &scan, NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    guint32 name = tks_interner_find(catalog->field_names, tks_text("args"));
    const TksRecord *record;

    for (guint i = 0; i < SAMPLED_CALLS && (record = tks_cursor_next(cursor)); i++) {
        TksFields fields = tks_catalog_fields(catalog, record);
        TksValue arguments = tks_fields_get(&fields, name, buffer);

        if (arguments.type == TKS_VALUE_TEXT && has_wide_number(arguments.text))
            return TRUE;
    }
    return FALSE;
}

/* Only x86 has the system irq_vectors, and only Arm the event ipi_entry. The arguments of the
 * calls tell a 64-bit kernel. */
static guint32 find_in_events(TksProfile *profile, guint source)
{
    const TksCatalog *catalog = tks_profile_catalog(profile);
    g_autofree guint8 *entries = g_new0(guint8, catalog->events->len + 1);
    guint32 architecture = NO_ARCHITECTURE;

    for (guint i = 0; i < catalog->events->len; i++) {
        const TksEvent *event = tks_catalog_event(catalog, i);

        if (tks_source_of_event(catalog, i) != source)
            continue;
        entries[i] = g_str_equal(event->name, "sys_enter");
        if (g_str_equal(event->topic, "irq_vectors"))
            architecture = SCMP_ARCH_X86_64;
        else if (g_str_equal(event->name, "ipi_entry"))
            architecture = SCMP_ARCH_AARCH64;
    }
    return architecture && has_64_bit_calls(profile, entries) ? architecture : NO_ARCHITECTURE;
}

TksSyscalls *tks_syscalls_new(TksProfile *profile, guint source)
{
    TksSyscalls *syscalls = g_new0(TksSyscalls, 1);
    guint32 architecture = find_in_attachment(profile, source);

    if (architecture == NO_ARCHITECTURE)
        architecture = find_in_events(profile, source);
    for (int number = 0; architecture != NO_ARCHITECTURE && number < N_NUMBERS; number++)
        syscalls->names[number] = seccomp_syscall_resolve_num_arch(architecture, number);
    return syscalls;
}

void tks_syscalls_free(TksSyscalls *syscalls)
{
    for (guint i = 0; i < N_NUMBERS; i++)
        free(syscalls->names[i]);
    g_free(syscalls);
}

const char *tks_syscalls_name(const TksSyscalls *syscalls, gint64 number)
{
    return number >= 0 && number < N_NUMBERS ? syscalls->names[number] : NULL;
}
