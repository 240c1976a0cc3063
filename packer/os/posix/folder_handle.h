#ifndef BPKI_OS_POSIX_FOLDER_HANDLE_H
#define BPKI_OS_POSIX_FOLDER_HANDLE_H

/* A descriptor, so that swapping a folder on the way for a link cannot redirect a write. */
struct os_folder {
    int descriptor;
};

#endif
