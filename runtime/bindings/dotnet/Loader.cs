using Bmspack.Interop;

namespace Bmspack;

/// <summary>
/// Decodes a chart's sounds and images in the order in which play needs them, so that a song can start while the rest
/// loads. Every call but <see cref="Restart"/> is safe from any thread. Its spans last until it is restarted or
/// disposed.
/// </summary>
public sealed unsafe class Loader : IDisposable
{
    /// <summary>The time that stands for the whole chart.</summary>
    public const long WholeChart = long.MaxValue;

    private Loader(Chart chart, Handle handle)
    {
        Chart = chart;
        Handle = handle;
    }

    /// <summary>From 0 to 1, by decoded bytes.</summary>
    public double Progress => Native.bpk_loader_progress(Handle.Live);

    /// <summary>Everything that play needs up to this time is ready. <see cref="WholeChart"/> once all is.</summary>
    public long ReadyUs => Native.bpk_loader_ready_us(Handle.Live);

    /// <summary>
    /// How many images stay blank for lack of room within the memory limit; with an image window, of those in it now.
    /// </summary>
    public int ImagesLeftOut => Native.bpk_loader_images_left_out(Handle.Live);

    internal Chart Chart { get; private set; }
    internal Handle Handle { get; }

    /// <summary>Fails, before it decodes anything, if the chart's sounds alone pass the options' memory limit.</summary>
    public static Loader Start(Chart chart, LoaderOptions? options = null)
    {
        NativeLoaderOptions chosen = (options ?? new()).ToNative();
        Handle pack = chart.Pack.Handle, loading = chart.Handle.Live;
        var handle = new Handle(nameof(Loader), Native.bpk_loader_close, pack);
        ErrorCode result = Native.bpk_loader_start(pack, loading, &chosen, out IntPtr loader, out NativeError error);
        handle.Take(loader, result, error);
        return new Loader(chart, handle);
    }

    /// <summary>
    /// Turns to another chart of the pack, another draw or other options, and keeps what is decoded if the memory limit
    /// allows. Dispose its mixers first. No other call on the loader may be under way.
    /// </summary>
    public void Restart(Chart chart, LoaderOptions? options = null)
    {
        if (chart.Pack != Chart.Pack)
        {
            throw new ArgumentException("The chart is of another pack.", nameof(chart));
        }
        if (Handle.HasChildren)
        {
            throw new InvalidOperationException("A mixer is playing from the loader: dispose it first.");
        }
        NativeLoaderOptions chosen = (options ?? new()).ToNative();
        ErrorCode result = Native.bpk_loader_restart(Handle.Live, chart.Handle.Live, &chosen, out NativeError error);
        PackException.ThrowIfFailed(result, error);
        Chart = chart;
    }

    /// <summary>
    /// Blocks until <see cref="ReadyUs"/> has passed this time. It throws for the first file that could not be decoded:
    /// that one stays silent or blank, and the others still load. A negative time only asks whether one has failed.
    /// </summary>
    public void Wait(long timeUs = WholeChart)
    {
        PackException.ThrowIfFailed(Native.bpk_loader_wait(Handle.Live, timeUs, out NativeError error), error);
    }

    /// <summary>Does one small piece of the work on the calling thread. False if it found none.</summary>
    public bool Work() => Native.bpk_loader_work(Handle.Live) != 0;

    /// <summary>Goes on with the files that failed, from where each stopped.</summary>
    public void Retry() => Native.bpk_loader_retry(Handle.Live);

    /// <summary>Starts no more work. What is ready stays valid.</summary>
    public void Cancel() => Native.bpk_loader_cancel(Handle.Live);

    /// <summary>
    /// With an image window, call this each frame. It frees the images outside the window, so spans from earlier frames
    /// must not be used again.
    /// </summary>
    public void SetTime(long timeUs)
    {
        PackException.ThrowIfFailed(Native.bpk_loader_set_time(Handle.Live, timeUs, out NativeError error), error);
    }

    /// <summary>As much of a sound's interleaved 16-bit frames as is ready.</summary>
    public ReadOnlySpan<short> GetSound(int? file)
    {
        int id = file ?? PackFile.None;
        short* samples = Native.bpk_loader_sound(Handle.Live, id, out long frameCount);
        return samples is null ? default : new(samples, checked((int)(frameCount * Chart.Pack.InfoOf(id)->Channels)));
    }

    /// <summary>An image's RGBA8 pixels, or none while it is not ready.</summary>
    /// <param name="file">An index into <see cref="Pack.Files"/>.</param>
    /// <param name="blackTransparent">For an image of the two upper layers: asks for it with its black keyed out.</param>
    public ReadOnlySpan<byte> GetImage(int? file, bool blackTransparent = false)
    {
        int id = file ?? PackFile.None;
        byte* pixels = Native.bpk_loader_image(Handle.Live, id, Flags.If(blackTransparent, Flags.ImageBlackTransparent));
        return pixels is null ? default : new(pixels, (int)Chart.Pack.InfoOf(id)->DecodedSize);
    }

    /// <summary>
    /// Draws the animation's frame: its layers, with their crops, transparent colours and opacities, scaled to fit. A
    /// video, or an image that is not loaded, is blank. With an image window, call it where <see cref="SetTime"/> is.
    /// </summary>
    /// <param name="timeUs">The chart time.</param>
    /// <param name="pixels">Gets RGBA8, with the top row first and alpha not premultiplied.</param>
    /// <param name="width">Up to 16384, like the height. 256 by 256 suits most songs.</param>
    /// <param name="height">In pixels.</param>
    /// <param name="missed">Draws the miss image in place of the other layers, if there is one.</param>
    /// <param name="background">False leaves transparent what no layer covers, and true makes it black.</param>
    public void DrawAnimation(
        long timeUs, Span<byte> pixels, int width, int height, bool missed = false, bool background = true)
    {
        if (pixels.Length / 4 < (long)width * height)
        {
            throw new ArgumentException($"A frame of {width} by {height} needs 4 bytes a pixel.", nameof(pixels));
        }
        uint flags = Flags.If(missed, Flags.DrawMiss) | Flags.If(!background, Flags.DrawNoBackground);
        fixed (byte* first = pixels)
        {
            ErrorCode result = Native.bpk_animation_draw(
                Chart.Handle.Live, Handle.Live, timeUs, flags, first, width, height, out NativeError error);
            PackException.ThrowIfFailed(result, error);
        }
    }

    /// <summary>Its mixers go on playing, and the loader is closed with the last of them.</summary>
    public void Dispose() => Handle.Dispose();
}
