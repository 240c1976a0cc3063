using System.Buffers;
using Bmspack.Interop;

namespace Bmspack;

/// <summary>Plays a chart's sounds, and your own, into the buffer of an audio callback. No call locks or allocates.</summary>
/// <remarks>
/// <c>Mix</c>, <see cref="Stamp"/> and <see cref="SeekNow"/> are for the audio thread, and the properties for any. The
/// other calls are for the game, from one thread at a time. Each takes effect with the next buffer, and fades where it
/// would click. It returns false if it has no room, as when 256 are waiting for the audio thread.
/// </remarks>
public sealed unsafe class Mixer : IDisposable
{
    private const double MaxGain = 100;

    private readonly Handle _handle;
    private readonly Chart? _chart;
    private readonly PinnedSounds _ownSounds;
    private readonly SampleFormat _format;

    private Mixer(Handle handle, Chart? chart, PinnedSounds ownSounds, SampleFormat format)
    {
        _handle = handle;
        _chart = chart;
        _ownSounds = ownSounds;
        _format = format;
    }

    /// <summary>The chart time of the next frame to be mixed. It stands still between buffers.</summary>
    public long TimeUs => Native.bpk_mixer_time_us(_handle.Live);

    /// <summary>Whether the chart's end has passed and its last sound has played out.</summary>
    public bool Ended => Native.bpk_mixer_ended(_handle.Live) != 0;

    /// <summary>
    /// Plays the loader's chart from time 0. Frames that are not loaded when they are due play as silence. Without a
    /// loader it plays only your own sounds.
    /// </summary>
    public static Mixer Open(Loader? loader, MixerOptions? options = null)
    {
        NativeMixerOptions chosen = (options ?? new()).ToNative();
        var ownSounds = new PinnedSounds();
        void Close(IntPtr opened)
        {
            Native.bpk_mixer_close(opened);
            ownSounds.ReleaseAll();
        }
        Handle[] parents = loader is null ? [] : [loader.Chart.Handle.Live, loader.Handle.Live];
        var handle = new Handle(nameof(Mixer), Close, parents);
        IntPtr chart = loader?.Chart.Handle.DangerousGetHandle() ?? IntPtr.Zero;
        IntPtr sounds = loader?.Handle.DangerousGetHandle() ?? IntPtr.Zero;
        ErrorCode result = Native.bpk_mixer_open(chart, sounds, &chosen, out IntPtr mixer, out NativeError error);
        handle.Take(mixer, result, error);
        return new Mixer(handle, loader?.Chart, ownSounds, chosen.Format);
    }

    /// <summary>Writes the next interleaved stereo frames of a mixer whose format is S16.</summary>
    public void Mix(Span<short> samples) => Mix(samples, SampleFormat.S16);

    /// <summary>Writes the next interleaved stereo frames of a mixer whose format is F32.</summary>
    public void Mix(Span<float> samples) => Mix(samples, SampleFormat.F32);

    /// <summary>Keeps <see cref="ClockUs"/> going: call it before each <c>Mix</c>.</summary>
    /// <param name="nowUs">From any steady clock of yours.</param>
    /// <param name="delayUs">How long a buffer takes from a punctual callback to the speaker.</param>
    public void Stamp(long nowUs, long delayUs) => Native.bpk_mixer_stamp(_handle.Live, nowUs, delayUs);

    /// <summary>As <see cref="Seek"/>, but for the audio thread, or before the audio starts.</summary>
    public void SeekNow(long timeUs) => Native.bpk_mixer_seek(_handle.Live, timeUs);

    /// <summary>
    /// The chart time that is heard at this instant of the stamps' clock, which may be a past one, such as that of a key
    /// press. Draw and judge by it: it moves smoothly. After a seek it gives the new time at once, and none before it.
    /// </summary>
    public long ClockUs(long nowUs) => Native.bpk_mixer_clock_us(_handle.Live, nowUs);

    /// <summary>Starts a sound slot.</summary>
    /// <param name="slot">Such as a long note's <see cref="ChartObject.EndId"/>.</param>
    /// <param name="gain">From 0 to 100.</param>
    /// <param name="pan">From -1, only the left side, to 1.</param>
    /// <param name="timeUs">The chart time to start at, if that is still to come.</param>
    public bool Trigger(int slot, double gain = 1, double pan = 0, long? timeUs = null)
    {
        long startUs = timeUs.GetValueOrDefault();
        NativeTriggerOptions options = TriggerOptions(gain, pan, timeUs.HasValue ? &startUs : null);
        return Native.bpk_mixer_trigger_with(_handle.Live, slot, &options) != 0;
    }

    /// <summary>Starts all the sounds of a note, those layered on it too. The rest is as for <see cref="Trigger"/>.</summary>
    /// <param name="note">An index into <see cref="Chart.Objects"/>. Null, as an empty lane gives, plays nothing.</param>
    /// <param name="gain">From 0 to 100.</param>
    /// <param name="pan">From -1, only the left side, to 1.</param>
    /// <param name="timeUs">The chart time to start at, if that is still to come.</param>
    public bool TriggerNote(int? note, double gain = 1, double pan = 0, long? timeUs = null)
    {
        Chart chart = _chart ?? throw new InvalidOperationException("The mixer has no chart.");
        long startUs = timeUs.GetValueOrDefault();
        NativeTriggerOptions options = TriggerOptions(gain, pan, timeUs.HasValue ? &startUs : null);
        ChartObject* sounds = note is int index ? chart.ObjectAt(index, nameof(note)) : null;
        return Native.bpk_mixer_trigger_note(_handle.Live, sounds, &options) != 0;
    }

    public bool StopSlot(int slot) => Native.bpk_mixer_stop_slot(_handle.Live, slot) != 0;

    /// <summary>Each starts at 1, and may be from 0 to 100. It moves in a straight line, over at least 5 ms.</summary>
    public bool SetVolume(Volume volume, double gain, long fadeUs = 0)
    {
        return Native.bpk_mixer_set_volume(_handle.Live, volume, InRange(gain, 0, MaxGain, nameof(gain)), fadeUs) != 0;
    }

    /// <summary>Holds the chart and its time. Your own sounds go on.</summary>
    public bool SetPaused(bool paused) => Native.bpk_mixer_set_paused(_handle.Live, Convert.ToByte(paused)) != 0;

    /// <summary>How fast the chart plays, from 0.5 to 2. Its pitch follows.</summary>
    public bool SetRate(double rate) => Native.bpk_mixer_set_rate(_handle.Live, InRange(rate, 0.5, 2, nameof(rate))) != 0;

    /// <summary>The lanes whose notes the mixer plays by itself: bit n is lane n.</summary>
    public bool SetAutoplay(ulong lanes) => Native.bpk_mixer_set_autoplay(_handle.Live, lanes) != 0;

    /// <summary>
    /// Goes on from this time, with earlier sounds still ringing. A negative time gives a lead-in. It always has room,
    /// since it replaces a seek that is still waiting.
    /// </summary>
    public bool Seek(long timeUs) => Native.bpk_mixer_jump(_handle.Live, timeUs) != 0;

    /// <summary>Returns a number that stands for this playing of the sound, or null if 32 are playing already.</summary>
    public uint? Play(OwnSound sound)
    {
        InRange(sound.Channels, 1, 8, nameof(sound.Channels));
        InRange(sound.SampleRate, 1, 1e6, nameof(sound.SampleRate));
        InRange(sound.Gain, 0, MaxGain, nameof(sound.Gain));
        InRange(sound.Pan, -1, 1, nameof(sound.Pan));
        _ownSounds.ReleaseEnded(_handle.Live);
        MemoryHandle pin = sound.Samples.Pin();
        NativeOwnSound described = sound.ToNative(pin.Pointer);
        uint playing = Native.bpk_mixer_play(_handle, &described);
        if (playing == 0)
        {
            pin.Dispose();
            return null;
        }
        _ownSounds.Add(playing, pin);
        return playing;
    }

    /// <summary>Fades a sound of your own out, over at least 5 ms.</summary>
    public bool Stop(uint playing, long fadeUs = 0) => Native.bpk_mixer_stop(_handle.Live, playing, fadeUs) != 0;

    public bool IsPlaying(uint playing) => Native.bpk_mixer_is_playing(_handle.Live, playing) != 0;

    /// <summary>A <c>Mix</c> that is under way finishes safely, and later ones throw.</summary>
    public void Dispose() => _handle.Dispose();

    /// <summary>Checks a gain. In C one of 0 stands for the default, and it takes decibels to make that silent.</summary>
    internal static double DecibelsBeside(double gain)
    {
        return InRange(gain, 0, MaxGain, nameof(gain)) == 0 ? double.NegativeInfinity : 0;
    }

    private static NativeTriggerOptions TriggerOptions(double gain, double pan, long* timeUs) => new()
    {
        StructSize = sizeof(NativeTriggerOptions),
        Gain = gain,
        GainDb = DecibelsBeside(gain),
        Pan = InRange(pan, -1, 1, nameof(pan)),
        TimeUs = timeUs,
    };

    private static double InRange(double value, double least, double most, string name)
    {
        if (!(value >= least && value <= most))
        {
            throw new ArgumentOutOfRangeException(name, value, $"It must be from {least} to {most}.");
        }
        return value;
    }

    private void Mix<TSample>(Span<TSample> samples, SampleFormat format)
        where TSample : unmanaged
    {
        if (format != _format || samples.Length % 2 != 0)
        {
            throw new ArgumentException($"This mixer fills an even number of {_format} samples.", nameof(samples));
        }
        fixed (TSample* first = samples)
        {
            Native.bpk_mixer_mix(_handle.Live, first, samples.Length / 2);
        }
    }
}
