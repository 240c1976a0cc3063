#include "song_list.h"

#include "preview.h"
#include "terminal.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { PAGE_SIZE = 6, ROW_HEIGHT = 92 };

static void add_song(song_list *list, const char *path) {
    song found = {.path = SDL_strdup(path)};
    bpk_error error = {.message = "it holds no song"};
    song *songs = realloc(list->songs, (list->count + 1) * sizeof(song));
    if (!songs || !found.path) {
        abort(); /* out of memory */
    }
    list->songs = songs;
    if (bpk_song_summary(path, NULL, &found.summary, &error) == BPK_OK && found.summary->chart_count > 0) {
        list->songs[list->count++] = found;
    } else {
        print_line(stderr, "%s: warning: %s", path, error.message);
        bpk_summary_close(found.summary);
        SDL_free(found.path);
    }
}

/* A 7z or a rar cannot be played, but earns a warning that says what to do. */
static bool may_be_song(const char *path) {
    static const char *const extensions[] = {".ck", ".zip", ".7z", ".rar"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < SDL_arraysize(extensions); i++) {
        if (SDL_strcasecmp(extension, extensions[i]) == 0) {
            return true;
        }
    }
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(((const song *)left)->path, ((const song *)right)->path);
}

bool song_list_open(song_list *list, const char *folder) {
    DIR *directory = opendir(folder);
    if (!directory) {
        fprintf(stderr, "%s: error: %s\n", folder, strerror(errno));
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(directory));) {
        char *path;
        if (SDL_asprintf(&path, "%s/%s", folder, entry->d_name) < 0) {
            abort(); /* out of memory */
        }
        /* Hidden folders include the history that bmspack keeps beside packs. */
        if (entry->d_name[0] != '.' && may_be_song(path)) {
            add_song(list, path);
        }
        SDL_free(path);
    }
    closedir(directory);
    if (list->count == 0) {
        add_song(list, folder);
    }
    if (list->count == 0) {
        fprintf(stderr, "%s: error: no pack, folder or zip here holds a song\n", folder);
        return false;
    }
    qsort(list->songs, list->count, sizeof(song), compare_paths);
    return true;
}

void song_list_close(song_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        bpk_summary_close(list->songs[i].summary);
        SDL_free(list->songs[i].path);
    }
    free(list->songs);
}

static SDL_Texture *load_cover(SDL_Renderer *renderer, const song *entry) {
    bpk_pack *pack;
    if (!*entry->summary->cover || bpk_song_open(entry->path, NULL, &pack, NULL) != BPK_OK) {
        return NULL;
    }
    SDL_Texture *cover = texture_from_pack(renderer, pack, bpk_file_find(pack, entry->summary->cover));
    bpk_pack_close(pack);
    return cover;
}

/* A column for each stretch of the chart, as high as its notes a second. The box's top is 40 of those. */
static void draw_density(SDL_Renderer *renderer, const bpk_chart_summary *chart, SDL_Rect box) {
    draw_box(renderer, box, BLACK);
    for (int x = 0; x < box.w && chart->density_count > 0; x++) {
        int notes = chart->density[(uint32_t)x * chart->density_count / (uint32_t)box.w];
        int height = SDL_min(notes * box.h / 40, box.h);
        draw_box(renderer, (SDL_Rect){box.x + x, box.y + box.h - height, 1, height}, BLUE);
    }
}

static void draw_song(SDL_Renderer *renderer, const song *entry, SDL_Texture *cover, int y, bool selected) {
    const bpk_chart_summary *chart = bpk_summary_chart(entry->summary, entry->chart);
    long long seconds = chart->length_us / 1000000;
    draw_box(renderer, (SDL_Rect){0, y, SCREEN_WIDTH, ROW_HEIGHT}, selected ? DIM : DARK);
    draw_box(renderer, (SDL_Rect){16, y + 4, 112, 84}, BLACK);
    draw_picture(renderer, cover, (SDL_Rect){16, y + 4, 112, 84});
    draw_text(renderer, 144, y + 4, TEXT_LARGE, WHITE, "%s %s", chart->title, chart->subtitle);
    draw_text(renderer, 144, y + 38, TEXT_SMALL, GREY, "%s", chart->artist);
    draw_text(renderer, 144, y + 64, TEXT_SMALL, selected ? YELLOW : GREY,
              "%u/%u  %s   %dK   level %s   %u notes   %g BPM   %lld:%02lld", entry->chart + 1,
              entry->summary->chart_count, chart->name, (int)chart->mode, chart->level, chart->total_notes, chart->bpm,
              seconds / 60, seconds % 60);
    if (chart->has_statistics) {
        draw_density(renderer, chart, (SDL_Rect){768, y + 4, 240, 58});
        draw_text(renderer, 768, y + 64, TEXT_SMALL, GREY, "peak %u   long %u   scratch %u", chart->peak_density,
                  chart->long_notes, chart->scratch_notes);
    }
}

static void handle_key(song_list *list, SDL_Keycode key) {
    song *entry = &list->songs[list->selected];
    uint32_t chart_count = entry->summary->chart_count;
    if (key == SDLK_UP || key == SDLK_DOWN) {
        list->selected = (list->selected + (key == SDLK_DOWN ? 1 : list->count - 1)) % list->count;
    } else if (key == SDLK_LEFT || key == SDLK_RIGHT) {
        entry->chart = (entry->chart + (key == SDLK_RIGHT ? 1 : chart_count - 1)) % chart_count;
    } else if (key == SDLK_TAB) {
        list->autoplay = !list->autoplay;
    }
}

bool song_list_choose(song_list *list, SDL_Renderer *renderer, audio *output) {
    preview heard = {.output = output};
    SDL_Texture *covers[PAGE_SIZE] = {0};
    size_t covers_first = SIZE_MAX, heard_song = SIZE_MAX;
    bool chosen = false, quit = false;
    while (!chosen && !quit) {
        if (heard_song != list->selected) {
            const song *entry = &list->songs[list->selected];
            preview_start(&heard, entry->path, entry->summary->preview,
                          bpk_summary_chart(entry->summary, entry->chart));
            heard_song = list->selected;
        }
        preview_update(&heard);
        size_t first = list->selected / PAGE_SIZE * PAGE_SIZE;
        for (size_t row = 0; row < PAGE_SIZE && first + row < list->count; row++) {
            const song *entry = &list->songs[first + row];
            if (covers_first != first) {
                texture_close(&covers[row]);
                covers[row] = load_cover(renderer, entry);
            }
            draw_song(renderer, entry, covers[row], 8 + (int)row * ROW_HEIGHT, first + row == list->selected);
        }
        covers_first = first;
        draw_text(renderer, 16, SCREEN_HEIGHT - 30, TEXT_SMALL, BLUE,
                  "Up, Down: song %zu/%zu    Left, Right: chart    Enter: play    Tab: autoplay is %s",
                  list->selected + 1, list->count, list->autoplay ? "on" : "off");
        draw_present(renderer);

        for (SDL_Event event; !chosen && !quit && SDL_PollEvent(&event);) {
            SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
            handle_key(list, key);
            chosen = key == SDLK_RETURN;
            quit = event.type == SDL_QUIT || (key == SDLK_ESCAPE && !event.key.repeat);
        }
    }
    for (size_t row = 0; row < PAGE_SIZE; row++) {
        texture_close(&covers[row]);
    }
    preview_stop(&heard);
    return chosen;
}
