#include "import/foreign-formats.h"

#include "base/error.h"

#define BYTES(literal)                                                                             \
    {                                                                                              \
        (literal), sizeof(literal) - 1                                                             \
    }
#define ZIP BYTES("PK\3\4")

#define FROM_PERF N_("a perf.data file"), "perf script --ns -i FILE > perf.txt", NULL
#define FROM_TRACY                                                                                 \
    N_("a Tracy capture"), "tracy-csvexport --unwrap FILE > zones.csv",                            \
        "--columns time=ns_since_start,duration=exec_time_ns --time-unit ns"
#define FROM_SPREADSHEET N_("a spreadsheet"), "libreoffice --headless --convert-to csv FILE", NULL

/* The first that fits is taken. */
static const struct {
    gsize offset;
    TksText magic;
    const char *mention; /* nullable: it is also somewhere in the head */
    const char *name;
    const char *command; /* NULL if only the program itself can export it as CSV */
    const char *options; /* nullable: for reading the command's output */
} formats[] = {
    {0, BYTES("PERFILE2"), NULL, FROM_PERF},
    {0, BYTES("2ELIFREP"), NULL, FROM_PERF},
    {0, BYTES("tr\xfdP"), NULL, FROM_TRACY},
    {0, BYTES("tlZ\4"), NULL, FROM_TRACY},
    {0, BYTES("tZst"), NULL, FROM_TRACY},
    {0, BYTES("Ftrace!\0"), NULL, N_("a part of a uftrace recording"),
     "uftrace dump --chrome -d FOLDER > calls.json", NULL},
    {0, BYTES("LPKSHHRH"), NULL, N_("a systemd journal"),
     "journalctl --file FILE -o short-precise > journal.log", NULL},
    {0, BYTES("\0\0\0\0\0\0\0\1\x49"), NULL, N_("an FST waveform"), "fst2vcd FILE > waves.vcd",
     NULL},
    {0, BYTES("GHDLwave\n"), NULL, N_("a GHDL waveform"), "ghdl -r UNIT --vcd=waves.vcd", NULL},
    {0, BYTES("<SALEAE>"), NULL, N_("a binary export of Saleae’s Logic"), NULL, NULL},
    {0, ZIP, "digital-0.bin", N_("a capture of Saleae’s Logic"), NULL, NULL},
    {0, ZIP, "xl/", FROM_SPREADSHEET},
    {0, ZIP, "opendocument.spreadsheet", FROM_SPREADSHEET},
    {0, BYTES("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), NULL, FROM_SPREADSHEET},
    {0, ZIP, NULL, N_("a zip archive"), "unzip FILE", NULL},
    {257, BYTES("ustar"), NULL, N_("a tar archive"), "tar xf FILE", NULL},
    {0, BYTES("7z\xbc\xaf\x27\x1c"), NULL, N_("a 7-Zip archive"), "7z x FILE", NULL},
    {0,
     BYTES("\xfd"
           "7zXZ\0"),
     NULL, N_("compressed with xz"), "xz -dk FILE", NULL},
    {0, BYTES("BZh"), "1AY&SY", N_("compressed with bzip2"), "bzip2 -dk FILE", NULL},
    {0, BYTES("\x04\x22\x4d\x18"), NULL, N_("compressed with LZ4"), "lz4 -d FILE", NULL},
};

gboolean tks_check_not_foreign(TksText head, GError **error)
{
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
        TksText magic = formats[i].magic;
        const char *mention = formats[i].mention;

        if (head.length < formats[i].offset + magic.length ||
            memcmp(head.data + formats[i].offset, magic.data, magic.length) != 0 ||
            (mention && !memmem(head.data, head.length, mention, strlen(mention))))
            continue;
        if (!formats[i].command)
            return tks_fail(error, TKS_ERROR_INPUT,
                            _("It is %s, which Tickscope does not read. Export it as CSV from the "
                              "program that saved it."),
                            _(formats[i].name));
        if (!formats[i].options)
            return tks_fail(error, TKS_ERROR_INPUT,
                            _("It is %s, which Tickscope does not read. Convert it with “%s”."),
                            _(formats[i].name), formats[i].command);
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("It is %s, which Tickscope does not read. Convert it with “%s”, and open "
                          "that with “%s”."),
                        _(formats[i].name), formats[i].command, formats[i].options);
    }
    return TRUE;
}
