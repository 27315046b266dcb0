/* Makes sure that all ranks hold the same job. */
#include "job/keys.h"

#include "core/group.h"
#include "core/hash.h"

#include <string.h>

static AdabcoStatus compare_with_first_rank(AdabcoContext *context, const Plugins *plugins,
                                            const char *text) {
    uint64_t hashes[JOB_MOST_PLUGINS + 1];
    memcpy(hashes, plugins->hashes, sizeof plugins->hashes);
    hashes[JOB_MOST_PLUGINS] = hash_text(text);
    group_broadcast(context, hashes, sizeof hashes, 0);
    for (size_t i = 0; i < JOB_MOST_PLUGINS; i++) {
        if (hashes[i] != plugins->hashes[i]) {
            return adabco_reject(context,
                                 "the plugin %s differs between ranks 0 and %d; every node needs "
                                 "the same file",
                                 i < plugins->count ? plugins->paths[i] : "list", context->rank);
        }
    }
    if (hashes[JOB_MOST_PLUGINS] != hash_text(text)) {
        return adabco_reject(context,
                             "the job differs between ranks 0 and %d; every node needs the same "
                             "job file and the same paths",
                             context->rank);
    }
    return ADABCO_OK;
}

AdabcoStatus job_agree(AdabcoContext *context, AdabcoJob *job, AdabcoStatus status) {
    if (context->ranks == 1) {
        return status == ADABCO_OK ? job_load_plugins(context, job) : status;
    }
    const char *text = "";
    ADABCO_TRY(group_agree(context, status == ADABCO_OK ? job_text(context, job, &text) : status));
    status = compare_with_first_rank(context, job->plugins, text);
    adabco_release(context, (void *)text);
    return group_agree(context, status);
}
