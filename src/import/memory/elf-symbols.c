#include "import/memory/elf-symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static void add_table(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, TksImage *image)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;

    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);

        /* Link-time optimisation adds a suffix to a local name, after a point. */
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF)
            tks_image_add_symbol(image, (TksText){name, strcspn(name, ".")},
                                 (TksSymbol){symbol.st_value, symbol.st_size});
    }
}

gboolean tks_elf_add_symbols(const char *path, TksImage *image, GError **error)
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
            add_table(elf, section, &header, image);
    elf_end(elf);
    close(fd);
    return is_elf || tks_fail_for_option(error, TKS_ERROR_USAGE, "elf",
                                         _("--elf: %s is not an ELF file."), name);
}
