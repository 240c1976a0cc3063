#ifndef BML_EXPRESSION_H
#define BML_EXPRESSION_H

#include "compiler/program.h"

/* Emits code that leaves the value of the element's text on the stack. Arithmetic on constants is done now. */
void bml_emit_expression(bml_program *program, const bml_element *element);

#endif
