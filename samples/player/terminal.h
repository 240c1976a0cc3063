/* Printing what a stranger's song has a say in. */
#ifndef PLAYER_TERMINAL_H
#define PLAYER_TERMINAL_H

#include <stdarg.h>
#include <stdio.h>

/* Control characters become '?', since they could command the terminal. */
static inline void print_line(FILE *to, const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (unsigned char *at = (unsigned char *)line; *at; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) {
            at[0] = at[1] = '?';
        } else if (*at < ' ' || *at == 0x7F) {
            *at = '?';
        }
    }
    fprintf(to, "%s\n", line);
}

#endif
