/* Reading a difficulty table's data file. */
#ifndef BPKI_TABLE_FILE_H
#define BPKI_TABLE_FILE_H

#include <bmspack/common.h>

#include <jansson.h>

/* Gives an array of objects, for json_decref(). Of the table's other files, it says which one is wanted. */
bpk_result bpki_read_table_file(const char *path, json_t **entries, bpk_error *error);

#endif
