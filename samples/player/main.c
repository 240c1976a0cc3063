/* A small rhythm game on the bmspack runtime. README.md lists its keys. */
#include "play.h"
#include "song_list.h"

#include <stdio.h>
#include <string.h>

static const char USAGE[] = "usage: bmspack_player [--autoplay] [--first] FOLDER\n"
                            "  FOLDER      holds packs, song folders and zips, or is one song's\n"
                            "  --autoplay  start with autoplay on\n"
                            "  --first     skip the song list: play its first chart, then quit\n";

static bool play_selected(const song_list *list, SDL_Renderer *renderer, audio *output) {
    const song *entry = &list->songs[list->selected];
    return play_chart(renderer, output, entry->path, bpk_summary_chart(entry->summary, entry->chart)->name,
                      list->autoplay);
}

static bool run_in_window(song_list *list, bool first_only) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    audio output;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    bool succeeded =
        SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO) == 0 && audio_open(&output) &&
        SDL_CreateWindowAndRenderer(SCREEN_WIDTH, SCREEN_HEIGHT, SDL_WINDOW_RESIZABLE, &window, &renderer) == 0;
    if (succeeded) {
        SDL_SetWindowTitle(window, "bmspack player");
        SDL_RenderSetLogicalSize(renderer, SCREEN_WIDTH, SCREEN_HEIGHT);
        SDL_StopTextInput(); /* or an input method would swallow the keys */
        if (first_only) {
            succeeded = play_selected(list, renderer, &output);
        }
        while (!first_only && song_list_choose(list, renderer, &output)) {
            play_selected(list, renderer, &output);
        }
        SDL_DestroyRenderer(renderer);
    } else {
        fprintf(stderr, "error: cannot start SDL: %s\n", SDL_GetError());
    }
    SDL_Quit();
    return succeeded;
}

int main(int argc, char **argv) {
    song_list list = {0};
    const char *folder = NULL;
    bool first_only = false, understood = true;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            fputs(USAGE, stdout);
            return 0;
        }
        if (strcmp(argv[i], "--autoplay") == 0) {
            list.autoplay = true;
        } else if (strcmp(argv[i], "--first") == 0) {
            first_only = true;
        } else {
            understood = understood && !folder && argv[i][0] != '-';
            folder = argv[i];
        }
    }
    if (!folder || !understood) {
        fputs(USAGE, stderr);
        return 2;
    }
    bool has_font = fonts_open();
    if (!has_font) {
        fputs("error: this system has no font that fontconfig knows\n", stderr);
    }
    bool succeeded = has_font && song_list_open(&list, folder) && run_in_window(&list, first_only);
    fonts_close();
    song_list_close(&list);
    return succeeded ? 0 : 1;
}
