"""A Java program on packs through the agent, beside `unpack` and beside folders."""

import os
import shutil

from kit import ALL, column_sums, files_of, measure_by_turns, ms, table, times

SONG_COUNT = 300


def java(bench, task, folder, has_agent=True):
    agent = [f"-javaagent:{bench.build / 'bmspack-agent.jar'}"] if has_agent else []
    return ["java", *agent, "-cp", bench.build / "tests/agent/game.jar", "game.Benchmark", task, folder]


def bench_reading(bench):
    rows, unpacked = {}, bench.scratch / "unpacked"
    for song in bench.songs:
        pack, turns = bench.packed(song), []
        for _ in range(3):
            unpacking = bench.run(bench.tool, "unpack", pack, "-o", unpacked).seconds
            shutil.rmtree(unpacked)
            reading, size = measure_by_turns({"": java(bench, "read", pack.with_suffix(""))}, 1)[""]
            assert size == sum(file.stat().st_size for file in files_of(song))
            turns.append((unpacking, reading))
        rows[song.name] = [min(column) for column in zip(*turns)]
    rows[ALL] = column_sums(rows.values())
    table(
        "Reading every file of a song in Java (ms)",
        ["Song", "`unpack`", "Through the agent", "Ratio (target: 2)"],
        [[name, ms(theirs), ms(ours), times(ours / theirs)] for name, (theirs, ours) in rows.items()],
    )


def make_libraries(bench):
    """The songs over and over, as links to one copy of each."""
    folders, packs = bench.scratch / "agent-folders", bench.scratch / "agent-packs"
    packs.mkdir()
    for number in range(SONG_COUNT):
        song = bench.songs[number % len(bench.songs)]
        first = folders / str(number % len(bench.songs))
        source, copy = (first, os.link) if first.exists() else (song, shutil.copy)
        shutil.copytree(source, folders / str(number), copy_function=copy)
        os.link(bench.packed(song), packs / f"{number}.ck")
    return folders, packs


def bench_agent(bench):
    if not (bench.build / "tests/agent/game.jar").exists():
        print("\nThe agent is not built, so it is not measured.")
        return
    bench_reading(bench)
    folders, packs = make_libraries(bench)
    rows = []
    for title, task, folder, own_folder, target in [
        (f"Walking {SONG_COUNT} packed songs", "walk", folders, packs, "2.5×"),
        ("Walking their folders", "walk", folders, folders, "1.2×"),
        ("Calls on paths that are no packs", "calls", folders / "0", folders / "0", "1.2×"),
    ]:
        commands = {"without": java(bench, task, folder, False), "with": java(bench, task, own_folder)}
        (theirs, their_count), (ours, our_count) = measure_by_turns(commands).values()
        assert our_count == their_count
        rows.append([title, ms(theirs), ms(ours), times(ours / theirs), target])
    theirs, ours = bench.best_by_turns(*(java(bench, "nothing", ".", has_agent) for has_agent in (False, True)))
    rows.append(["A JVM's start", ms(theirs), ms(ours), f"+{ms(ours - theirs)}", "+200"])
    table("The agent's cost (ms)", ["Work", "Folders, without it", "With it", "Cost", "Target"], rows)
