/* What an archive records about the program and the machine. */
#ifndef ARCHIVE_PROVENANCE_H
#define ARCHIVE_PROVENANCE_H

#include "archive/format.h"

/* This process's, in the context's memory. */
AdabcoStatus provenance_now(AdabcoContext *context, Provenance *provenance);

bool provenance_is_other_version(const Provenance *stored);

/* On the CPU that made an archive, has this process's BLAS round as it did then. */
void provenance_imitate(AdabcoContext *context, const Provenance *stored);

/* The items in which this process differs, as "cpu is now ...; commit is now ...", else empty. */
AdabcoStatus provenance_changes(AdabcoContext *context, const Provenance *stored,
                                const char **changes);

#endif
