// Stand-ins for as much of Unity and Godot as the scripts of docs/dotnet.md use.
#pragma warning disable CA1707 // The name _Process is Godot's.

namespace UnityEngine
{
    public class MonoBehaviour;

    public static class AudioSettings
    {
        public static int outputSampleRate => 48000;

        public static void GetDSPBufferSize(out int bufferLength, out int numBuffers) => (bufferLength, numBuffers) = (512, 2);
    }
}

namespace Godot
{
    public record struct Vector2(float X, float Y);

    public static class Time
    {
        public static ulong NowUs { get; set; }

        public static ulong GetTicksUsec() => NowUs;
    }

    public static class AudioServer
    {
        public static double GetOutputLatency() => 0.02;
    }

    public class AudioStreamGenerator
    {
        public float MixRate { get; set; }
    }

    public class AudioStreamGeneratorPlayback
    {
        public Queue<Vector2> Queued { get; } = new();

        public int GetFramesAvailable() => 32767 - Queued.Count;

        public void PushBuffer(Vector2[] frames) => Array.ForEach(frames, Queued.Enqueue);
    }

    public class AudioStreamPlayer
    {
        private AudioStreamGeneratorPlayback? _playback;

        public AudioStreamGenerator? Stream { get; set; }

        public void Play() => _playback = new();

        public object GetStreamPlayback() => _playback ?? throw new InvalidOperationException("It is not playing.");

        public virtual void _Process(double delta)
        {
        }
    }
}
