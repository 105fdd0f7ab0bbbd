#include "import/memory/elf-symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

typedef void (*SymbolFunc)(TksText name, const GElf_Sym *symbol, gpointer data);

static void read_table(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, SymbolFunc func,
                       gpointer func_data)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;

    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);

        /* Link-time optimisation adds a suffix to a local name, after a point. */
        if (name && symbol.st_shndx != SHN_UNDEF)
            func((TksText){name, strcspn(name, ".")}, &symbol, func_data);
    }
}

static gboolean read_symbols(const char *path, SymbolFunc func, gpointer data, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    gboolean is_elf;
    GElf_Shdr header;
    Elf *elf;

    if (fd < 0)
        return tks_fail_for_option(error, TKS_ERROR_IO, "elf", _("--elf: Cannot read %s: %s."),
                                   name, g_strerror(errno));
    elf_version(EV_CURRENT);
    elf = elf_begin(fd, ELF_C_READ, NULL);
    is_elf = elf_kind(elf) == ELF_K_ELF;
    for (Elf_Scn *section = NULL; is_elf && (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            read_table(elf, section, &header, func, data);
    elf_end(elf);
    close(fd);
    return is_elf || tks_fail_for_option(error, TKS_ERROR_USAGE, "elf",
                                         _("--elf: %s is not an ELF file."), name);
}

static void add_variable(TksText name, const GElf_Sym *symbol, gpointer image)
{
    if (GELF_ST_TYPE(symbol->st_info) == STT_OBJECT)
        tks_image_add_symbol(image, name, (TksSymbol){symbol->st_value, symbol->st_size});
}

gboolean tks_elf_add_symbols(const char *path, TksImage *image, GError **error)
{
    return read_symbols(path, add_variable, image, error);
}

static void add_function(TksText name, const GElf_Sym *symbol, gpointer names)
{
    if (GELF_ST_TYPE(symbol->st_info) == STT_FUNC)
        g_hash_table_insert(names, g_memdup2(&symbol->st_value, sizeof symbol->st_value),
                            tks_text_dup(name));
}

gboolean tks_elf_add_functions(const char *path, GHashTable *names, GError **error)
{
    return read_symbols(path, add_function, names, error);
}
