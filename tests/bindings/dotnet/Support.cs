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
