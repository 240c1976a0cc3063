using System.Buffers;
using Bmspack.Interop;

namespace Bmspack;

/// <summary>
/// Each #RANDOM or #SWITCH line takes one draw. With neither a list nor a seed, each load draws afresh, and
/// <see cref="ChartInfo.Draws"/> has the result for a replay. A list of a single 1 gives the chart of the summary.
/// </summary>
public sealed class ChartOptions
{
    /// <summary>In file order. A value out of range is clamped, and the last one repeats.</summary>
    public IReadOnlyList<uint>? Draws { get; set; }

    /// <summary>Used if there are no draws, and gives the same ones on every platform.</summary>
    public ulong? Seed { get; set; }

    /// <summary>
    /// The player's choice, for the long notes whose mode the chart leaves open. The count of notes and the default total
    /// follow it. Without a choice they count as <see cref="LongMode.Ln"/>.
    /// </summary>
    public LongMode LongMode { get; set; }
}

/// <summary>An open pack and the files of its song. Any number of threads may use it at once.</summary>
public sealed unsafe class Pack : IDisposable
{
    /// <summary>The most elements that .NET allows an array.</summary>
    private const long MaxArrayLength = 0x7FFFFFC7;

    private readonly FileList _files;
    private Summary? _summary;

    private Pack(Handle handle)
    {
        Handle = handle;
        _files = new FileList(this);
        // Only a pack has chunks. It has read its tables anyway, and these copies outlast it.
        if (Native.bpk_reader_first(Native.bpk_pack_reader(handle)) != IntPtr.Zero)
        {
            _files.CopyAll();
        }
    }

    /// <summary>Of a song that is not packed, the first call reads the other charts.</summary>
    public Summary Summary => LazyInitializer.EnsureInitialized(ref _summary, CopySummary)!;

    /// <summary>
    /// In the byte order of their names. Of a song that is not packed, a file is read when it is first taken from here, and
    /// the count is the summary's.
    /// </summary>
    public IReadOnlyList<PackFile> Files => _files;

    internal Handle Handle { get; }

    /// <summary>
    /// Opens a pack, a song's folder, a chart file or a zip. It reads a pack's start and its index, or another song's list
    /// of files and its first chart. The rest is read when it is asked for.
    /// </summary>
    public static Pack Open(string path) => Open(path, null);

    /// <inheritdoc cref="Open(string)"/>
    public static Pack Open(string path, SongOptions? options)
    {
        byte[] name = Text.Encode(path, nameof(path));
        var chosen = new PinnedSongOptions(options);
        var handle = new Handle(nameof(Pack), opened =>
        {
            Native.bpk_pack_close(opened);
            chosen.Dispose();
        });
        ErrorCode result = Native.bpk_song_open(name, chosen.Value, out IntPtr pack, out NativeError error);
        handle.Take(pack, result, error, path);
        return new Pack(handle);
    }

    /// <summary>The bytes are pinned, not copied, so leave them as they are while the pack is open.</summary>
    public static Pack Open(ReadOnlyMemory<byte> bytes)
    {
        MemoryHandle pin = bytes.Pin();
        var handle = new Handle(nameof(Pack), opened =>
        {
            Native.bpk_pack_close(opened);
            pin.Dispose();
        });
        ErrorCode result = Native.bpk_pack_open_memory(pin.Pointer, bytes.Length, null, out IntPtr pack, out var error);
        handle.Take(pack, result, error);
        return new Pack(handle);
    }

    /// <summary>Takes the exact name. Null if there is no such file.</summary>
    public PackFile? FindFile(string name)
    {
        int id = Native.bpk_file_find(Handle.Live, Text.Encode(name, nameof(name)));
        return id == PackFile.None ? null : Files[id];
    }

    /// <summary>Loads the chart of this name, or the first that plays something. It reads no media.</summary>
    public Chart LoadChart(string? name = null, ChartOptions? options = null)
    {
        byte[]? encodedName = name is null ? null : Text.Encode(name, nameof(name));
        uint[] draws = options?.Draws?.ToArray() ?? [];
        ulong seed = options?.Seed ?? 0;
        fixed (uint* firstDraw = draws)
        {
            var chosen = new NativeChartOptions
            {
                StructSize = sizeof(NativeChartOptions),
                Draws = firstDraw,
                DrawCount = draws.Length,
                Seed = options?.Seed is null ? null : &seed,
                LongMode = (int)(options?.LongMode ?? LongMode.PlayerChooses),
            };
            var handle = new Handle(nameof(Chart), Native.bpk_chart_close);
            ErrorCode result = Native.bpk_chart_load(Handle.Live, encodedName, &chosen, out IntPtr chart, out var error);
            handle.Take(chart, result, error);
            return new Chart(this, handle);
        }
    }

    /// <summary>The original file, byte for byte. An instant pack does not keep those of sounds and images.</summary>
    public byte[] ReadFile(int file)
    {
        PackFile info = Files[file];
        // An original that is not kept may claim any size, so this asks before it allocates.
        ErrorCode result = Native.bpk_file_read(Handle.Live, file, null, 0, out NativeError error);
        if (result != ErrorCode.Argument)
        {
            PackException.ThrowIfFailed(result, error);
        }
        byte[] bytes = Allocate<byte>(info, info.Size);
        fixed (byte* buffer = bytes)
        {
            PackException.ThrowIfFailed(Native.bpk_file_read(Handle.Live, file, buffer, bytes.Length, out error), error);
        }
        return bytes;
    }

    /// <summary>Interleaved 16-bit frames, in the sound's own rate and channel count.</summary>
    public short[] DecodeSound(int file) => DecodeSamples<short>(file, SampleFormat.S16);

    /// <summary>The same as floats, whose full scale is 1.</summary>
    public float[] DecodeSoundAsFloats(int file) => DecodeSamples<float>(file, SampleFormat.F32);

    /// <summary>RGBA8 with the top row first, and alpha not premultiplied.</summary>
    /// <param name="file">An index into <see cref="Files"/>.</param>
    /// <param name="blackTransparent">Keys out pure black, as BMS wants for its layers.</param>
    public byte[] DecodeImage(int file, bool blackTransparent = false)
    {
        PackFile info = Files[file];
        byte[] pixels = Allocate<byte>(info, 4L * info.Width * info.Height);
        uint flags = Flags.If(blackTransparent, Flags.ImageBlackTransparent);
        fixed (byte* buffer = pixels)
        {
            ErrorCode result = Native.bpk_image_decode(Handle.Live, file, flags, buffer, pixels.Length, out var error);
            PackException.ThrowIfFailed(result, error);
        }
        return pixels;
    }

    /// <summary>Its charts and loaders go on working, and the pack is closed with its last loader.</summary>
    public void Dispose() => Handle.Dispose();

    /// <summary>Null if there is no such file. It works for as long as a loader keeps the pack open.</summary>
    internal NativeFileInfo* InfoOf(int file) => Native.bpk_file_get_info(Handle, file);

    private static T[] Allocate<T>(PackFile file, long count)
    {
        if (count > MaxArrayLength)
        {
            throw new PackException(ErrorCode.Limit, "the file is too large for an array", file.Name);
        }
        return new T[count];
    }

    private T[] DecodeSamples<T>(int file, SampleFormat format)
        where T : unmanaged
    {
        PackFile info = Files[file];
        T[] samples = Allocate<T>(info, info.FrameCount * info.Channels);
        nint size = (nint)samples.Length * sizeof(T);
        fixed (T* buffer = samples)
        {
            ErrorCode result = Native.bpk_sound_decode(Handle.Live, file, format, buffer, size, out NativeError error);
            PackException.ThrowIfFailed(result, error);
        }
        return samples;
    }

    private Summary CopySummary()
    {
        using Handle.Hold held = Handle.Keep();
        return new Summary(Native.bpk_pack_summary(Handle));
    }
}
