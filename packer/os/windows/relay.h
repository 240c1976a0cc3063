/* Shows UTF-8 on a console. Changing the console's code page would do that too, but on Japanese and Korean systems it
 * also changes the font to one without those scripts. So the standard streams go into a pipe, and a thread passes that
 * on as UTF-16. */
#ifndef BPKI_OS_WINDOWS_RELAY_H
#define BPKI_OS_WINDOWS_RELAY_H

#include <stdbool.h>
#include <stdio.h>

/* Takes over whichever of standard output and standard error are a console. */
void relay_start(void);

/* Returns once all has been shown. Nothing may be printed after that. */
void relay_finish(void);

bool is_relayed(FILE *stream);

/* Whether the console obeys ANSI escapes, which it does from Windows 10 on. */
bool relay_takes_escapes(void);

#endif
