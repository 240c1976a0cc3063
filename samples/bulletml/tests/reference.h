/* libBulletML behind the runner's interface, so that one field can play either. */
#ifndef BML_REFERENCE_H
#define BML_REFERENCE_H

#include "runner/runner.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct reference_pattern reference_pattern;

/* Returns NULL if libBulletML refuses the file. */
reference_pattern *reference_parse(const char *path);
void reference_discard(reference_pattern *pattern);

/* These runners, and those that they create, may be given only to reference_step() and reference_close(). */
bml_runner *reference_start(reference_pattern *pattern, const bml_host *host);
bpk_result reference_step(bml_runner *runner, void *user, bpk_error *error);
void reference_close(bml_runner *runner);

#ifdef __cplusplus
}
#endif
#endif
