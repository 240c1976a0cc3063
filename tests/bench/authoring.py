"""Looking at a chart from its folder, beside doing so from its pack."""

from kit import CHART_SUFFIXES, faster, files_of, ms, table


def bench_plotting(bench):
    rows = []
    for song in bench.songs:
        chart = max(files_of(song, *CHART_SUFFIXES), key=lambda path: path.stat().st_size)
        name = chart.relative_to(song)
        sources = [(bench.packed(song), name), (song, name), (chart,)]
        pack, *unpacked = bench.best_by_turns(*((bench.tool, "plot", *source, "-o", "-") for source in sources))
        rows.append([song.name, ms(pack), *(faster(seconds, pack) for seconds in unpacked)])
    table("Plotting a song's largest chart (ms)", ["Song", "From its pack", "From its folder", "From its file"], rows)
