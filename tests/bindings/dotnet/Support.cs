using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Bmspack.Tests;

internal static class Support
{
    public static string InCheckout(string path)
    {
        return Path.Join(Environment.GetEnvironmentVariable("BMSPACK_CHECKOUT"), path);
    }

    public static Pack OpenPack(string name) => Pack.Open($"packs/{name}.ck");

    /// <summary>Packs a chart and some files, which are moved, as NAME.ck.</summary>
    public static Pack PackSong(string name, string chart, params string[] files)
    {
        Directory.CreateDirectory(name);
        File.WriteAllText($"{name}/{(chart.StartsWith('{') ? "a.bmson" : "a.bms")}", chart);
        foreach (string file in files)
        {
            File.Move(file, $"{name}/{file}");
        }
        CheckEqual(Run(InCheckout("build/bmspack"), "pack", name, "-o", $"{name}.ck").Status, 0);
        return Pack.Open($"{name}.ck");
    }

    /// <summary>Writes a mono WAV file at 44100 Hz whose every sample is this, and returns its name.</summary>
    public static string WriteConstant(string name, short sample, int seconds)
    {
        int size = 2 * 44100 * seconds;
        using var file = new BinaryWriter(File.Create(name));
        file.Write([.. "RIFF"u8, .. BitConverter.GetBytes(36 + size), .. "WAVEfmt "u8, 16, 0, 0, 0, 1, 0, 1, 0]);
        file.Write([.. BitConverter.GetBytes(44100), .. BitConverter.GetBytes(2 * 44100), 2, 0, 16, 0, .. "data"u8]);
        file.Write(size);
        for (int written = 0; written < size; written += 2)
        {
            file.Write(sample);
        }
        return name;
    }

    public static void Check(bool condition, [CallerArgumentExpression(nameof(condition))] string claim = "")
    {
        if (!condition)
        {
            throw new InvalidOperationException($"This does not hold: {claim}");
        }
    }

    public static void CheckEqual<T>(T actual, T expected)
    {
        Check(EqualityComparer<T>.Default.Equals(actual, expected), $"{actual} is {expected}");
    }

    public static TException CheckThrows<TException>(Action action)
        where TException : Exception
    {
        try
        {
            action();
        }
        catch (TException error)
        {
            return error;
        }
        throw new InvalidOperationException($"No {typeof(TException).Name} was thrown");
    }

    public static (int Status, string Output, string Errors) Run(string program, params string[] arguments)
    {
        var start = new ProcessStartInfo(program, arguments)
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        using Process process = Process.Start(start)!;
        Task<string> errors = process.StandardError.ReadToEndAsync();
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        return (process.ExitCode, output, errors.Result);
    }

    /// <summary>The next second of a mixer whose options are the defaults.</summary>
    public static short[] MixOneSecond(Mixer mixer)
    {
        var samples = new short[2 * 44100];
        mixer.Mix(samples);
        return samples;
    }
}
