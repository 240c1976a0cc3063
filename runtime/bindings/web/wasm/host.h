/* Declares a function that src/wasm/runtime.ts or src/song/ gives the module. */
#ifndef BPKW_HOST_H
#define BPKW_HOST_H

#ifdef __wasm__
#define FROM_HOST(name) __attribute__((import_module("host"), import_name(name)))
#else
#define FROM_HOST(name)
#endif

#endif
