#ifndef BML_TRANSLATE_H
#define BML_TRANSLATE_H

#include "compiler/program.h"

/* Fills an empty program, with labels resolved to numbers. `document` must outlive it. */
void bml_translate(bml_program *program, bml_document *document);

#endif
