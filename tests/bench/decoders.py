"""The runtime's decoders by themselves, beside other libraries."""

from kit import ALL, column_sums, files_of, output_of, table, times


def race(program, *words):
    """The count of samples or pixels, and each decoder's seconds by its name."""
    count, *lines = output_of(program, *words).splitlines()
    return int(count), {name: float(seconds) for seconds, name in (line.split(maxsplit=1) for line in lines)}


def cells(count, seconds):
    """Nanoseconds for each of `count`, and how many times as fast as the first decoder."""
    return [f"{taken / count * 1e9:.2f} ({times(seconds[0] / taken)})" for taken in seconds]


def race_on_packs(bench, kind, title):
    """A table of the songs whose packs have such files."""
    rows, names = {}, []
    for song in bench.songs:
        count, seconds = race(bench.program("codecs"), kind, bench.packed(song))
        if count > 0:
            rows[song.name], names = [count, *seconds.values()], list(seconds)
    if rows:
        rows[ALL] = column_sums(rows.values())
        table(title, ["Song", *names], [[name, *cells(count, seconds)] for name, (count, *seconds) in rows.items()])


def bench_codecs(bench):
    race_on_packs(bench, "lossless", "Lossless sound to 16 bits, 1 thread (ns a sample)")
    race_on_packs(bench, "restore", "A pack's Vorbis files in memory, 1 thread (ns a sample)")
    race_on_packs(bench, "pictures", "A pack's BMP files in memory, 1 thread (ns a pixel)")


def bench_vorbis(bench):
    rows, names = {}, []
    for song in bench.vorbis_songs():
        count, seconds = race(bench.program("vorbis"), *files_of(song, ".ogg"))
        rows[song.name], names = [count, *seconds.values()], list(seconds)
    if not rows:
        return
    rows[ALL] = column_sums(rows.values())
    lines = [[name, *cells(count, seconds)] for name, (count, *seconds) in rows.items()]
    if "FFmpeg" in names:
        _, *totals = rows[ALL]
        lines.append(["against FFmpeg", *(times(totals[names.index("FFmpeg")] / taken) for taken in totals)])
    table("Vorbis to 16 bits, 1 thread (ns a sample)", ["Song", *names], lines)


def bench_images(bench):
    files = [path for song in bench.songs for path in files_of(song, ".png")]
    if not files:
        return
    races = {
        "the songs' PNG files": race(bench.program("images"), "as-is", *files),
        "the same as RGB PNG": race(bench.program("images"), "rgb", *files),
        "the same as JPEG": race(bench.program("images"), "jpeg", *files),
    }
    names = list(next(iter(races.values()))[1])
    rows = []
    for kind, (count, seconds) in races.items():
        by_name = dict(zip(seconds, cells(count, list(seconds.values()))))
        rows.append([kind, *(by_name.get(name, "") for name in names)])
    table("Image files to RGBA8, 1 thread (ns a pixel)", ["Images", *names], rows)
