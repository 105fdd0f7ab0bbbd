#include "import/formats/log/layouts.h"

/* The level, then any core and thread: "<inf> [core 1] [ -1 sysworkq] ". */
#define ZEPHYR_LEVEL "_<%v>_{[core %C] |}{[_{%n |-%n |}%r] |}"
#define ZEPHYR_MODULE "_{%o: |}"

#define DMESG_LEVEL "{%a_:%L_: |}"      /* dmesg -x */
#define DMESG_DELTA "{ <%i_{*|}>|}"     /* dmesg -d, journalctl -o short-delta */
#define DMESG_CALLER "{_[_{T%t|C%C}]|}" /* CONFIG_PRINTK_CALLER */

#define LOGCAT_DATE "{%Y-|}%M-%D %c{ %z|}"
#define LOGCAT_TIME "{" LOGCAT_DATE "|%s}"
#define LOGCAT_USER "_{%a:_|}"

/* As syslog daemons write it, and journalctl -o short-iso, short-unix and short-full. */
#define SYSLOG_TIME "{%N %D %c|%I|%e|%a %Y-%M-%D %c {%z|%a}}"
#define SYSLOG_UNIT "%o{[%p]|}: "
#define BUSYBOX_HEAD "%N %D %c %h %a.%L "
#define OPENWRT_HEAD "%a %N %D %c %Y {[%e] |}%a.%L "

static const TksLogLayout layouts[] = {
    /* A shell's prompt, or the rest of a cut line, may come first. Other logs have the other
     * stamps too, so those need a level. */
    {TKS_DIALECT_ZEPHYR, "%*[{%U|%S|%s|%k}]" ZEPHYR_LEVEL ZEPHYR_MODULE, FALSE},
    {TKS_DIALECT_ZEPHYR, "%*[%U]" ZEPHYR_MODULE, FALSE},

    {TKS_DIALECT_ESP_IDF, "%j%l ({%m|%c|{%y|%Y}-%M-%D %c}) {%W:|%O: |}", FALSE},
    {TKS_DIALECT_ESP_IDF, "[_%m][%l][%o:%n] ", FALSE}, /* the Arduino core */

    {TKS_DIALECT_DMESG,
     "{** %n printk messages dropped ** |}" DMESG_LEVEL "{<%L>|}[%s" DMESG_DELTA "]" DMESG_CALLER,
     FALSE},
    /* A console, behind the time of minicom, tio, grabserial or a CI job. */
    {TKS_DIALECT_DMESG, "{[{%Y-%M-%D |}%c]|[%s %s]|%I} [%s]" DMESG_CALLER, FALSE},
    /* A syslog file has the time at which the line was copied, and then the kernel's own. */
    {TKS_DIALECT_DMESG,
     "{" SYSLOG_TIME " {%h |}|" BUSYBOX_HEAD "|" OPENWRT_HEAD "}kernel: [%s]" DMESG_CALLER, FALSE},

    {TKS_DIALECT_LOGCAT, LOGCAT_TIME " {%p %t|%w %p %t} %l {%O: |}", FALSE},    /* -v threadtime */
    {TKS_DIALECT_LOGCAT, LOGCAT_TIME " %l/%O(" LOGCAT_USER "%p):", FALSE},      /* -v time */
    {TKS_DIALECT_LOGCAT, "[ " LOGCAT_TIME LOGCAT_USER "%p:_%t %l/%O ]$", TRUE}, /* -v long */
    {TKS_DIALECT_LOGCAT, LOGCAT_DATE " %p-%t/%w %l/{%O: |}", FALSE}, /* Android Studio's two */
    {TKS_DIALECT_LOGCAT, LOGCAT_DATE " %p-%t %O %w %l ", FALSE},

    {TKS_DIALECT_SYSLOG, DMESG_LEVEL "%J " DMESG_CALLER, FALSE}, /* dmesg --time-format iso */
    {TKS_DIALECT_SYSLOG, "{<%n>|}" SYSLOG_TIME " %h " SYSLOG_UNIT, FALSE},
    {TKS_DIALECT_SYSLOG, "{" BUSYBOX_HEAD "|" OPENWRT_HEAD "}{" SYSLOG_UNIT "|}", FALSE},
    {TKS_DIALECT_SYSLOG, "%N %D %c " SYSLOG_UNIT, FALSE},           /* BusyBox's syslogd -S */
    {TKS_DIALECT_SYSLOG, "<%n>1 %I %w %o {%p|%w} %w {- |}", FALSE}, /* RFC 5424 */
    {TKS_DIALECT_SYSLOG, DMESG_LEVEL "[%a %N %D %c %Y" DMESG_DELTA "]" DMESG_CALLER,
     FALSE}, /* dmesg -T */
};

const TksLogLayout *tks_log_line_parse(TksDialect dialect, TksText text, TksLogLine *line)
{
    for (guint i = 0; i < G_N_ELEMENTS(layouts); i++)
        if (layouts[i].dialect == dialect && tks_template_match(layouts[i].template, text, line))
            return &layouts[i];
    return NULL;
}
