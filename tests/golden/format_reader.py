"""A reader that knows only what docs/format.md says. If it cannot read a pack, the document has drifted."""

import collections
import struct
import zlib

Entry = collections.namedtuple("Entry", "type depth name offset size attributes data blocks")
Media = collections.namedtuple("Media", "restore frames shape codec parameters blocks tail")
SOUND, IMAGE, SETUP, COMMENT, MODEL = 0x0012, 0x0013, 0x0030, 0x0031, 0x0032
CONTAINER, CHART_TEXT, BARS, TIMING, OBJECTS = 0x8000, 0x0011, 0x0023, 0x0024, 0x0025


class Bytes:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, size):
        assert self.at + size <= len(self.data)
        self.at += size
        return self.data[self.at - size : self.at]

    def rest(self):
        return self.take(len(self.data) - self.at)

    def fixed(self, layout):
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def var(self):
        byte = self.take(1)[0]
        return byte if byte < 0x80 else byte & 0x7F | self.var() << 7

    def signed(self):
        z = self.var()
        return z // 2 if z % 2 == 0 else -(z + 1) // 2

    def text(self):
        return self.take(self.data.index(0, self.at) + 1 - self.at)[:-1].decode(errors="surrogateescape")

    def blob(self):
        return Bytes(self.take(self.var()))


def header(size, kind, name):
    name = name.encode()
    return struct.pack("<2sIHI", b"CK", size, kind, zlib.crc32(name, len(name) ^ 0xFFFFFFFF) ^ 0xFFFFFFFF)


class Pack:
    """Checks every byte, and raises AssertionError or zlib.error if one is wrong."""

    def __init__(self, data):
        head = Bytes(data)
        (
            _,
            head_size,
            _,
            _,
            signature,
            version,
            features,
            size,
            index_at,
            index_size,
            index_crc,
            summary_size,
            summary_crc,
        ) = head.fixed("2sIHI8sIIQQIIII")
        assert data[:12] == header(head_size, 1, "") and (signature, features) == (b"bmspack\0", 0)
        assert version in (1, 2)
        self.version = version
        assert zlib.crc32(data[: head_size - 4]).to_bytes(4, "little") == data[head_size - 4 : head_size]
        assert size == len(data) and zlib.crc32(data[index_at:]) == index_crc
        assert data[index_at : index_at + 12] == header(size - index_at, 3, "")
        self.summary = data[head_size + 12 : head_size + 12 + summary_size]
        assert zlib.crc32(self.summary) == summary_crc
        index = Bytes(zlib.decompress(data[index_at + 12 :], -15))
        assert len(index.data) == index_size
        count, _ = index.var(), index.var()
        self.entries, offset = [], head_size
        for _ in range(count):
            self.entries.append(self.read_entry(index.blob(), data, offset))
            offset += self.entries[-1].size
        assert offset == index_at
        for number, entry in enumerate(self.entries):
            end = next((later.offset for later in self.entries[number + 1 :] if later.depth <= entry.depth), index_at)
            self.entries[number] = entry._replace(size=end - entry.offset)
            assert data[entry.offset : entry.offset + 12] == header(end - entry.offset, entry.type, entry.name)

    @staticmethod
    def read_entry(fields, data, offset):
        (kind, depth), name = fields.fixed("HB"), fields.text()
        at, attributes, blocks = offset + 12, b"", []
        if not kind & CONTAINER:
            padding = -at % (1 << fields.var())
            assert data[at : at + padding] == bytes(padding)
            at, attributes = at + padding, fields.blob().data
            for _ in range(fields.var()):
                stored_size, growth, (crc,) = fields.var(), fields.var(), fields.fixed("I")
                stored = data[at : at + stored_size]
                assert zlib.crc32(stored) == crc
                block = zlib.decompress(stored, -15) if growth else stored
                assert len(block) == stored_size + growth
                at += stored_size
                blocks.append(block)
        return Entry(kind, depth, name, offset, at - offset, attributes, b"".join(blocks), blocks)

    def find(self, kind, name):
        return next(entry for entry in self.entries if (entry.type, entry.name) == (kind, name))

    def charts(self):
        """The summary's (name, title, SHA-256) of each chart."""
        summary = Bytes(self.summary)
        summary.fixed("16s16sQQIIIBB"), summary.text(), summary.text()
        for _ in range(summary.var()):
            chart = summary.blob()
            texts, _, _ = [chart.text() for _ in range(7)], chart.fixed("3d"), [chart.var() for _ in range(6)]
            yield texts[0], texts[1], chart.fixed("16s32s")[1].hex()

    def chart_text(self, name):
        attributes = Bytes(self.find(CHART_TEXT, name).attributes)
        holder = attributes.var() + attributes.signed()
        return next(e.data for e in self.entries if e.type == CHART_TEXT and Bytes(e.attributes).var() == holder)

    def shared(self, kind, number):
        return [entry.data for entry in self.entries if entry.type == kind][number]

    def media(self):
        """By name, each sound and image that holds its own data. A shape is rate and channels, or width and height."""
        found, numbered = {}, {}
        for entry in (entry for entry in self.entries if entry.type in (SOUND, IMAGE)):
            fields = Bytes(entry.attributes)
            number, holder, _ = fields.var(), fields.signed(), fields.text()
            if holder != 0:
                continue
            _, restore, count, *shape = (fields.var() for _ in range(5))
            frames, codec = fields.fixed(f"{count}I") if entry.type == SOUND else (), fields.var()
            parameters = [fields.var() for _ in range(fields.var())] + [0] * 6
            own = Media(restore, frames, shape, codec, parameters, entry.blocks[:count], b"".join(entry.blocks[count:]))
            lender = numbered[parameters[4] - 1] if codec == 8 and parameters[4] else own
            found[entry.name] = numbered[number] = own._replace(frames=lender.frames, blocks=lender.blocks)
        return found

    def records(self, kind, name):
        """A part's numbers (branch, table, id, value) and lines (branch, measure, channel, slot count, slots)."""
        part = Bytes(self.find(kind, name).data)
        number_count, line_count, _ = part.var(), part.var(), part.var()
        number_bytes, line_bytes, slot_bytes = part.blob(), part.blob(), part.blob()
        numbers, lines, branch, key = [], [], 0, 0
        for _ in range(number_count):
            branch, table, key = branch + number_bytes.var(), number_bytes.var(), key + number_bytes.signed()
            numbers.append((branch, table, key, *number_bytes.fixed("d")))
        branch = measure = 0
        for _ in range(line_count):
            branch, _, measure = branch + line_bytes.var(), line_bytes.signed(), measure + line_bytes.signed()
            channel, slot_count = line_bytes.var(), line_bytes.var()
            steps = [slot_bytes.var() for _ in range(line_bytes.var())]
            lines.append((branch, measure, channel, slot_count, [sum(steps[: i + 1]) for i in range(len(steps))]))
        return numbers, lines

    def bar_lengths(self, name, live_branches):
        """In 4/4 measures, without the closing bar."""
        numbers, bar_lines = self.records(BARS, name)
        if Bytes(self.find(0x0021, name).data).var() == 10:
            _, _, _, per_measure, pulses = bar_lines[0]
            return [(end - start) / per_measure for start, end in zip(pulses, pulses[1:])]
        lengths = {key: value for branch, table, key, value in numbers if table == 0 and branch in live_branches}
        lines = [line for kind in (BARS, TIMING, OBJECTS) for line in self.records(kind, name)[1]]
        reached = [measure for branch, measure, channel, *_ in lines if branch in live_branches and channel != 1296]
        return [lengths.get(measure, 1) for measure in range(max([0, *reached, *lengths]) + 1)]
