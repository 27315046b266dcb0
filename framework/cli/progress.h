/* AdabcoProgress on standard error: one changing line on a terminal, a line now and then in a log.
 */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "campaign/campaign.h"

/* Start it zeroed. */
typedef struct {
    double start; /* of the first round */
    double next;  /* when to show it again */
    bool terminal, on_screen;
} ProgressLine;

/* For CampaignOptions, with a ProgressLine as the observer. */
void progress_show(void *line, const AdabcoProgress *progress);
void progress_notice(void *line, const char *text);

void progress_clear(ProgressLine *line);

/* Such as "40 s" or "3.2 h". */
typedef struct {
    char text[32];
} Duration;

Duration duration_text(double seconds);

#endif
