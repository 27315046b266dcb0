/* An archive is only data, unless the user has made it or says to trust it.
 *
 * Nothing inside an archive can prove who wrote it. So a job that runs programs or plugins is
 * copied, with the hashes of its inputs, to the user's state directory, which all nodes of a
 * cluster share. An archive is the user's own while its job and hashes equal such a copy byte for
 * byte. */
#ifndef ARCHIVE_TRUST_H
#define ARCHIVE_TRUST_H

#include "archive/reader.h"

/* Notes the job of an archive that the user is creating. */
AdabcoStatus trust_record(AdabcoContext *context, const ArchiveHeader *header);

/* Whether the job runs nothing, or is the user's own. */
AdabcoStatus trust_is_safe(AdabcoContext *context, const ArchiveHeader *header, bool *safe);

/* To be called before the archive's job is loaded. Finds its inputs, and then refuses a job that is
 * neither safe nor `trusted`. `*listing` is then all that it would run, to be shown before the
 * message; otherwise it is NULL. */
AdabcoStatus trust_admit(AdabcoContext *context, Archive *archive, bool trusted,
                         const char **listing);

#endif
