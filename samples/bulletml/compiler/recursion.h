#ifndef BML_RECURSION_H
#define BML_RECURSION_H

#include "compiler/program.h"

/* Fails if an action can reach itself without passing a wait. A computed wait is trusted here; if it comes to nothing,
 * the runner's limit on one turn's work stops it. */
void bml_check_recursion(bml_program *program);

#endif
