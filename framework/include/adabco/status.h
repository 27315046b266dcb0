/* How every call reports its outcome. The library never prints and never exits. */
#ifndef ADABCO_STATUS_H
#define ADABCO_STATUS_H

/* Around each header's functions, so that C++ can call them. */
#ifdef __cplusplus
#define ADABCO_BEGIN_C extern "C" {
#define ADABCO_END_C }
#else
#define ADABCO_BEGIN_C
#define ADABCO_END_C
#endif

typedef enum {
    ADABCO_OK = 0,
    ADABCO_FAILED = 1,    /* the computation broke down */
    ADABCO_BAD_INPUT = 2, /* the job, a file or an argument is wrong */
    ADABCO_OUTSIDE = 3    /* a barrier was asked about a point outside the body; has no message */
} AdabcoStatus;

enum { ADABCO_MESSAGE_SIZE = 1024 };

typedef struct {
    char message[ADABCO_MESSAGE_SIZE];
} AdabcoError;

/* Returns from the calling function unless the call succeeds. */
#define ADABCO_TRY(call)                                                                           \
    do {                                                                                           \
        const AdabcoStatus adabco_tried = (call);                                                  \
        if (adabco_tried != ADABCO_OK) {                                                           \
            return adabco_tried;                                                                   \
        }                                                                                          \
    } while (0)

#endif
