/* HDF5 attributes, and the tables that tie them to the structures of format.h. */
#ifndef ARCHIVE_ATTRIBUTES_H
#define ARCHIVE_ATTRIBUTES_H

#include "archive/format.h"
#include "io/hdf5_access.h"

#define ARCHIVE_FORMAT_NAME "adabco"
#define RUN_GROUP_FORMAT "runs/%06" PRIu64

typedef enum {
    ATTRIBUTE_COUNT,          /* uint64_t */
    ATTRIBUTE_OPTIONAL_COUNT, /* the same; 0 stands for an absent attribute */
    ATTRIBUTE_REAL,           /* double; NaN stands for an absent attribute */
    ATTRIBUTE_FLAG,           /* bool */
    ATTRIBUTE_TEXT,           /* const char * */
    ATTRIBUTE_OPTIONAL_TEXT   /* the same; NULL or "" stands for an absent attribute, read as "" */
} AttributeType;

typedef struct {
    const char *name; /* NULL ends a table */
    AttributeType type;
    size_t offset;
} Attribute;

/* For an ArchiveHeader, but for its provenance and swept keys, and for a RunShape. */
extern const Attribute header_attributes[], shape_attributes[];

/* Each returns whether it succeeded. Texts are read into the context's memory. */
bool attribute_write(hid_t object, const char *name, AttributeType type, const void *value);
bool attribute_read(AdabcoContext *context, hid_t object, const char *name, AttributeType type,
                    void *value);
bool attributes_write(hid_t object, const Attribute *table, const void *structure);
bool attributes_read(AdabcoContext *context, hid_t object, const Attribute *table, void *structure);

/* A field's type, which the caller closes. */
hid_t field_type(Field field);

#endif
