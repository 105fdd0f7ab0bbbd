/* Linked with --wrap=bindtextdomain, it makes a program use the build folder's translations. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
char *__real_bindtextdomain(const char *domain, const char *folder);
char *__wrap_bindtextdomain(const char *domain, const char *folder);

char *__wrap_bindtextdomain(const char *domain, const char *folder)
{
    return __real_bindtextdomain(domain, TKS_TEST_CATALOGUES);
}
/* NOLINTEND(bugprone-reserved-identifier) */
