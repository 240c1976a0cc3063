"""Decoders that know only what docs/codecs.md says, and for a Vorbis setup what its specification does."""

import array
import itertools
import struct
import zlib

from format_reader import COMMENT, MODEL, SETUP, Bytes


class Bits:
    def __init__(self, data):
        self.data, self.at = data, 0

    def read(self, count):
        start, self.at = self.at, self.at + count
        assert self.at <= 8 * len(self.data)
        return int.from_bytes(self.data[start // 8 : self.at // 8 + 1], "little") >> start % 8 & (1 << count) - 1

    def zeroes(self):
        """Passes the next 1, and says how many bits came before."""
        return next(count for count in itertools.count() if self.read(1))


def from_zigzag(z):
    return z // 2 if z % 2 == 0 else -(z + 1) // 2


def wrapped(value):
    return (value + 32768) % 65536 - 32768


# ---- Sound in lanes


def read_list(bits, count):
    numbers = []
    while len(numbers) < count:
        width = bits.read(4)
        numbers += [from_zigzag(bits.read(16 if width == 15 else width)) for _ in range(min(4, count - len(numbers)))]
    return numbers


def read_residuals(block, pairs):
    sizes = [min(128, pairs - done) for done in range(0, pairs, 128)]
    counts = [[step >> 4 * stream & 15 for stream in range(16)] for step in block.fixed(f"{len(sizes)}Q")]
    column_bits = sum(k * size // 16 for size, step in zip(sizes, counts) for k in step if k != 15)
    words = array.array("H", block.take((column_bits + 15) // 16 * 32))
    columns, quotients = [Bits(words[j::16].tobytes()) for j in range(16)], Bits(block.rest())
    streams = [[] for _ in range(16)]
    for size, step in zip(sizes, counts):
        for stream, k in zip(streams, step):
            for i in range(size):
                z = 0 if k == 15 else quotients.zeroes() % 32 << k | columns[i % 16].read(k)
                stream.append(from_zigzag(z % 65536))
    return streams


def decode_lanes(data, frames, channels):
    block = Bytes(data)
    (flags,), heads = block.fixed("B"), Bits(block.blob().data)
    coded = 1 if flags & 16 else channels
    pairs = next(n for n in itertools.count(0, 16) if 16 * (12 + n) >= frames * coded)
    streams, taps, samples = read_residuals(block, pairs), [[], []], []
    for lane in range(8):
        if heads.read(1):
            taps = [read_list(heads, heads.read(5)) for _ in range(2)]
        order, x = heads.read(2), read_list(heads, 24)
        for o in range(order, 0, -1):
            for i in range(o * coded, 24):
                x[i] = wrapped(x[i] + x[i - coded])
        for i in range(2 * pairs):
            total = 512 + sum(tap * sample for tap, sample in zip(taps[i % 2], reversed(x)))
            x.append(wrapped(streams[2 * lane + i % 2][i // 2] + (total >> 10)))
        samples += x
    return [wrapped(sample << flags % 16) for sample in samples[: frames * coded] for _ in range(channels // coded)]


# ---- Models


def build_table(counts):
    wishes = []
    for symbol, f in enumerate([*counts, 512 - sum(counts)]):
        wishes += [(((2**25 // f >> 1) + j * (2**25 // f)) >> 16, symbol, f + j) for j in range(f)]
    return [(symbol, rank) for _, symbol, rank in sorted(wishes)]


def read_model(data):
    """For each coder, its count of symbols and the table of each context."""
    model, coders = Bytes(data), []
    for contexts, symbols, count in [(model.var(), model.var(), model.var()) for _ in range(model.var())]:
        chosen = model.take(contexts) if count > 1 else bytes(contexts)
        tables = [build_table([model.var() for _ in range(symbols)]) for _ in range(count)] or [
            build_table([0] * symbols)
        ]
        coders.append((symbols, [tables[table] for table in chosen]))
    return coders


class Symbols:
    def __init__(self, data, state_count):
        self.bits = Bits(data)
        self.bits.zeroes()
        self.states = [self.bits.read(9) for _ in range(state_count)]

    def take(self, coder, context):
        count, tables = coder
        symbol, rank = tables[context][self.states.pop(0)]
        b = 10 - rank.bit_length()
        self.states.append((rank << b) - 512 + self.bits.read(b))
        if symbol == count:
            symbol = self.bits.read((count - 1).bit_length())
        return symbol if symbol < count else 0


# ---- Paletted pictures


def sign(difference):
    return (difference >= 0) + (difference > 0)


def slope(difference):
    return 6 + (sign(difference) - 1) * sum(abs(difference) >= least for least in (1, 2, 3, 5, 9, 21))


def decode_rows(data, model, width, height, bits):
    """The rows as the BMP had them."""
    block, (coder,) = Bytes(data), model
    order = block.blob().data.ljust(256, b"\0")
    symbols, width = Symbols(block.rest(), 8), (width * bits + 31) // 32 * 32 // bits
    tracks = [[0] * (len(range(t, height, 32)) * width) for t in range(32)]

    def pixel(t, p):
        t, p = (t, p) if t >= 0 else (t + 32, p - width)
        return tracks[t][p] if 0 <= p < len(tracks[t]) else 0

    for step, t in itertools.product(range(len(tracks[0]) + 62), range(32)):
        p = step - 2 * t
        if not 0 <= p < len(tracks[t]):
            symbols.take(coder, 19773)
            continue
        left, above, corner = pixel(t, p - 1), pixel(t - 1, p), pixel(t - 1, p - 1)
        context = (slope(pixel(t - 1, p + 1) - above) * 13 + slope(above - corner)) * 13 + slope(left - corner)
        context = context * 9 + sign(left - pixel(t, p - 2)) * 3 + sign(above - pixel(t - 2, p))
        tracks[t][p] = (sorted((left, above, left + above - corner))[1] + symbols.take(coder, context)) % coder[0]
    rows = (tracks[y % 32][y // 32 * width :][:width] for y in range(height))
    digits = "".join(format(order[value] % 2**bits, f"0{bits}b") for row in rows for value in row)
    return int(digits, 2).to_bytes(len(digits) // 8, "big")


# ---- A Vorbis setup, as far as re-coding needs it


class Book:
    def __init__(self, bits):
        assert bits.read(24) == 0x564342
        self.dimensions, self.size = bits.read(16), bits.read(24)
        if bits.read(1):
            lengths, length = [], bits.read(5) + 1
            while len(lengths) < self.size:
                lengths += [length] * bits.read((self.size - len(lengths)).bit_length())
                length += 1
        else:
            is_sparse = bits.read(1)
            lengths = [bits.read(5) + 1 if not is_sparse or bits.read(1) else 0 for _ in range(self.size)]
        self.words, free = {}, [""]
        for entry, length in enumerate(lengths):
            if length:
                branch = min(branch for branch in free if len(branch) <= length)
                self.words[entry] = branch.ljust(length, "0")
                free.remove(branch)
                free += [self.words[entry][:depth] + "1" for depth in range(len(branch), length)]
        self.entries, lookup = list(self.words), bits.read(4)
        self.vectors = self.read_vectors(bits, lookup) if lookup else None

    def read_vectors(self, bits, lookup):
        least, step = (bits.read(21) * 2.0 ** (bits.read(10) - 788) * (1 - 2 * bits.read(1)) for _ in range(2))
        width, is_cumulative, count = bits.read(4) + 1, bits.read(1), self.size * self.dimensions
        if lookup == 1:
            count = next(side for side in itertools.count() if (side + 1) ** self.dimensions > self.size)
        values, vectors = [int(bits.read(width) * step + least) for _ in range(count)], []
        for entry in self.entries:
            places = (
                entry // count**i % count if lookup == 1 else entry * self.dimensions + i
                for i in range(self.dimensions)
            )
            vector = [values[place] for place in places]
            vectors.append(list(itertools.accumulate(vector)) if is_cumulative else vector)
        return vectors


class Floor:
    def __init__(self, bits, books):
        assert bits.read(16) == 1
        numbers, classes = [bits.read(4) for _ in range(bits.read(5))], []
        for _ in range(max(numbers, default=-1) + 1):
            posts, choice_bits = bits.read(3) + 1, bits.read(2)
            master = books[bits.read(8)] if choice_bits else None
            classes.append(
                (posts, choice_bits, master, [[None, *books][bits.read(8)] for _ in range(1 << choice_bits)])
            )
        self.partitions = [classes[number] for number in numbers]
        self.height_bits = [8, 7, 7, 6][bits.read(2)]
        self.posts = 2 + sum(posts for posts, *_ in self.partitions)
        bits.read(bits.read(4) * (self.posts - 2))


class Residue:
    def __init__(self, bits, books):
        self.type, self.begin, self.end, self.size = bits.read(16), bits.read(24), bits.read(24), bits.read(24) + 1
        count, self.class_book = bits.read(6) + 1, books[bits.read(8)]
        cascades = [bits.read(3) | (bits.read(5) << 3 if bits.read(1) else 0) for _ in range(count)]
        self.passes = max(cascades).bit_length()
        named = [{p: books[bits.read(8)] for p in range(8) if cascade >> p & 1} for cascade in cascades]
        self.books = [{p: book for p, book in passes.items() if book.words} for passes in named]


def read_setup(identification, packet):
    """The count of channels, and for each mode: whether it is long, its bins, whether it couples, floor, residue."""
    channels, bits, mappings = identification[11], Bits(packet[7:]), []
    books = [Book(bits) for _ in range(bits.read(8) + 1)]
    bits.read(16 * (bits.read(6) + 1))
    floors = [Floor(bits, books) for _ in range(bits.read(6) + 1)]
    residues = [Residue(bits, books) for _ in range(bits.read(6) + 1)]
    for _ in range(bits.read(6) + 1):
        assert bits.read(16) == 0 and (not bits.read(1) or bits.read(4) == 0)
        couplings = bits.read(8) + 1 if bits.read(1) else 0
        bits.read(2 * couplings + 2 + 8)
        mappings.append((couplings > 0, floors[bits.read(8)], residues[bits.read(8)]))
    modes = [(bits.read(1), bits.read(32), bits.read(8)) for _ in range(bits.read(6) + 1)]
    return channels, [(long, 2 ** (identification[28] >> 4 * long & 15) // 2, *mappings[n]) for long, _, n in modes]


# ---- Re-coded Vorbis


def as_bits(value, count):
    return "".join(str(value >> i & 1) for i in range(count))


class Mode:
    """What a mode remembers in one block. Each call takes its symbols, and gives its part of the packet as digits."""

    def __init__(self, channels, mode, coders, symbols):
        self.is_long, bins, self.couples, self.floor, self.residue = mode
        self.symbols, self.floor_coder, self.class_coder = symbols, next(coders), next(coders)
        self.word_coders = [{p: next(coders) for p in passes} for passes in self.residue.books]
        self.planes = channels if self.residue.type == 2 else 1
        self.size = bins * self.planes
        self.partitions = max(min(self.residue.end, self.size) - self.residue.begin, 0) // self.residue.size
        self.last_floor, self.count = [0] * self.floor.posts, 0
        self.last_classes, self.means = [[0] * self.partitions] * 2, [[0] * self.size] * 2

    def take_floor(self, second):
        y = []
        for p, like in enumerate(self.last_floor):
            first = (2 * p + second) * 36
            if p < 2:
                y.append((like + self.symbols.take(self.floor_coder, first + (like != 0))) % 256)
                continue
            level = like if like < 6 else (6 if like < 10 else 8 if like < 18 else 10) + like % 2
            unrest = 0 if p < 4 or y[p - 2] == 0 else 1 if y[p - 2] <= 6 else 2
            y.append(self.symbols.take(self.floor_coder, first + 3 * level + unrest))
        self.last_floor = self.last_floor if second else y
        out, values = as_bits(y[0], self.floor.height_bits) + as_bits(y[1], self.floor.height_bits), iter(y[2:])
        for posts, choice_bits, master, books in self.floor.partitions:
            own, sizes = list(itertools.islice(values, posts)), [book.size if book else 1 for book in books]
            chosen = [next((i for i, size in enumerate(sizes) if size > value), len(books) - 1) for value in own]
            out += master.words[sum(choice << i * choice_bits for i, choice in enumerate(chosen))] if master else ""
            out += "".join(books[choice].words[value] for choice, value in zip(chosen, own) if books[choice])
        return out

    def take_vector(self, number):
        """The digits of each pass of each partition."""
        classes, residue = [0], self.residue
        for i, last in enumerate(self.last_classes[number]):
            classes.append(self.symbols.take(self.class_coder, (min(i.bit_length(), 7) * 16 + last) * 16 + classes[-1]))
        classes = self.last_classes[number] = classes[1:]
        mean = [0] * self.planes + self.means[number] + [0] * 3
        sums = [a + 2 * b + c for a, b, c in zip(mean, mean[self.planes :], mean[2 * self.planes :])]
        level = [min(s >> 4, (s >> 5) + 2, (s >> 6) + 5, (s >> 8) + 10, 15) if self.count else 15 for s in sums]
        values, digits = [0] * self.size, {}
        for kind, passes in enumerate(residue.books):
            for (p, book), partition in itertools.product(
                passes.items(), (i for i, c in enumerate(classes) if c == kind)
            ):
                start, digits[p, partition] = residue.begin + partition * residue.size, ""
                for i in range(start, start + residue.size, book.dimensions):
                    at = i + 2 if book.dimensions == 8 else i
                    symbol = self.symbols.take(self.word_coders[kind][p], 16 * level[at] + level[at + 1])
                    digits[p, partition] += book.words[book.entries[symbol]]
                    for offset, value in enumerate(book.vectors[symbol]):
                        values[i + offset] += value
        shift = min(self.count, 2)
        self.means[number] = [m + (32 * min(abs(v), 255) - m >> shift) for m, v in zip(self.means[number], values)]
        return digits

    def take_residue(self, floor_count):
        count = 1 if self.planes == 2 else 2 if self.couples else floor_count
        vectors, book, out = [self.take_vector(number) for number in range(count)], self.residue.class_book, ""
        self.count += 1
        for p, partition in itertools.product(range(self.residue.passes), range(self.partitions)):
            for classes in self.last_classes[:count] if p == 0 and partition % book.dimensions == 0 else []:
                own = (classes[partition:] + [0] * book.dimensions)[: book.dimensions]
                out += book.words[sum(c * len(self.residue.books) ** i for i, c in enumerate(reversed(own)))]
            out += "".join(digits.get((p, partition), "") for digits in vectors)
        return out


def read_packets(data):
    run = Bytes(data)
    sizes = run.blob() if data else run
    while sizes.at < len(sizes.data):
        yield run.take(sizes.var())


def decode_packets(data, setup, model):
    block, (channels, modes), coders = Bytes(data), setup, iter(model[1:])
    count, raw, symbols, head = block.var(), read_packets(block.blob().data), Symbols(block.rest(), 4), 0
    modes = [Mode(channels, mode, coders, symbols) for mode in modes]
    for _ in range(count):
        head = symbols.take(model[0], head)
        if head == 0:
            yield next(raw)
            continue
        flags, floors = head - 1, []
        mode = modes[flags & 1]
        out = "0" + as_bits(flags, len(modes) - 1) + as_bits(flags >> 1, 2 * mode.is_long)
        for channel in range(channels):
            if flags >> 3 + channel & 1:
                floors.append(floors[0] if floors and flags & 32 else mode.take_floor(len(floors)))
            out += "1" + floors[-1] if flags >> 3 + channel & 1 else "0"
        out += mode.take_residue(len(floors)) if floors else ""
        yield int(out[::-1], 2).to_bytes((len(out) + 7) // 8, "little")


# ---- Originals


def ogg_checksum(page):
    """zlib's polynomial, but not reflected and not inverted."""
    mirrored = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
    crc = zlib.crc32(page.translate(mirrored), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return crc.to_bytes(4, "big").translate(mirrored)


def lace(packets, pages):
    segments = (packet[at : at + 255] for packet in packets for at in range(0, len(packet) + 1, 255))
    (serial,), granule, out = pages.fixed("I"), 0, []
    while pages.at < len(pages.data):
        (flags, count), granule = pages.fixed("BB"), (granule + pages.signed()) % 2**64
        own = list(itertools.islice(segments, count))
        start = b"OggS\0" + struct.pack("<BQII", flags, granule, serial, len(out))
        rest = bytes([count, *map(len, own)]) + b"".join(own)
        out.append(start + ogg_checksum(start + bytes(4) + rest) + rest)
    return b"".join(out)


def restore(pack, file):
    """The original of a file in one of the three codecs."""
    wrapper = Bytes(file.tail or bytes(3))
    prefix, suffix, pages = wrapper.blob().data, wrapper.blob().data, wrapper.blob()
    if file.codec == 7:
        samples = [s for block in zip(file.blocks, file.frames) for s in decode_lanes(*block, file.shape[1])]
        is_narrow = file.parameters[0] == 1
        body = bytes((s >> 8) + 128 for s in samples) if is_narrow else array.array("h", samples).tobytes()
    elif file.codec == 8:
        identification, setup = read_packets(pack.shared(SETUP, file.parameters[0]))
        tables = read_setup(identification, setup), read_model(pack.shared(MODEL, file.parameters[3]))
        packets = [packet for block in file.blocks for packet in decode_packets(block, *tables)]
        body = lace([identification, pack.shared(COMMENT, file.parameters[1]), setup, *packets], pages)
    else:
        model = read_model(pack.shared(MODEL, file.parameters[2]))
        body = file.blocks[0] + decode_rows(file.blocks[1], model, *file.shape, file.parameters[0])
    return prefix + body + suffix
