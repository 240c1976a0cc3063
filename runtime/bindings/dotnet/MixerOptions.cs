using Bmspack.Interop;

namespace Bmspack;

public enum SampleFormat
{
    /// <summary><c>short</c>, which is clamped.</summary>
    S16 = 0,
    /// <summary><c>float</c>, with full scale at 1, which is not.</summary>
    F32 = 1,
}

public enum Volume
{
    /// <summary>Your own sounds too.</summary>
    All = 0,
    Background = 1,
    /// <summary>The notes, whoever plays them.</summary>
    Keys = 2,
}

public sealed class MixerOptions
{
    public int SampleRate { get; set; } = 44100;
    public SampleFormat Format { get; set; }

    /// <summary>On top of the chart's own volume. Real songs pass full scale at 1, so the default leaves headroom.</summary>
    public double Gain { get; set; } = 0.5;

    /// <summary>Plays the notes too. Without it the mixer plays the background, and the notes that you trigger.</summary>
    public bool Autoplay { get; set; }

    /// <summary>Keeps the mix within full scale, without pumping. It delays by 1.5 ms.</summary>
    public bool Limit { get; set; } = true;

    /// <summary>Fades over 5 ms where a slot is started again.</summary>
    public bool Declick { get; set; } = true;

    internal unsafe NativeMixerOptions ToNative() => new()
    {
        StructSize = sizeof(NativeMixerOptions),
        Gain = Gain,
        GainDb = Mixer.DecibelsBeside(Gain),
        SampleRate = SampleRate,
        Format = Format,
        Flags = Flags.If(Autoplay, Flags.MixerAutoplay)
            | Flags.If(!Limit, Flags.MixerNoLimit)
            | Flags.If(!Declick, Flags.MixerNoDeclick),
    };
}

/// <summary>A sound of your own, which is unaffected by the chart's time, rate and volume. It may be played again.</summary>
public sealed class OwnSound(ReadOnlyMemory<short> samples, int sampleRate, int channels)
{
    /// <summary>Interleaved. They are pinned while they play, not copied.</summary>
    public ReadOnlyMemory<short> Samples { get; } = samples;

    public int SampleRate { get; } = sampleRate;
    public int Channels { get; } = channels;
    public double Gain { get; set; } = 1;

    /// <summary>From -1, only the left side, to 1.</summary>
    public double Pan { get; set; }

    /// <summary>At its start, each time round.</summary>
    public long FadeInUs { get; set; }

    public long FadeOutUs { get; set; }
    public bool Loop { get; set; }

    internal unsafe NativeOwnSound ToNative(void* pinnedSamples) => new()
    {
        StructSize = sizeof(NativeOwnSound),
        Samples = (short*)pinnedSamples,
        FrameCount = Samples.Length / Math.Max(Channels, 1),
        SampleRate = SampleRate,
        Channels = Channels,
        Gain = Gain,
        GainDb = Mixer.DecibelsBeside(Gain),
        Pan = Pan,
        FadeInUs = FadeInUs,
        FadeOutUs = FadeOutUs,
        Flags = Flags.If(Loop, Flags.SoundLoop),
    };
}
