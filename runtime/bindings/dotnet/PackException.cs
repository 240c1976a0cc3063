using Bmspack.Interop;

namespace Bmspack;

public enum ErrorCode
{
    /// <summary>The call itself is wrong, as with a file of another kind.</summary>
    Argument = 1,
    Memory = 2,
    Io = 3,
    NotAPack = 4,
    /// <summary>A checksum does not match, or the contents make no sense.</summary>
    Corrupt = 5,
    /// <summary>The pack needs a newer bmspack.</summary>
    Version = 6,
    /// <summary>This pack cannot do that, as with an original that it does not keep; or it is a 7z or a rar.</summary>
    Unsupported = 7,
    NotFound = 8,
    /// <summary>A documented limit, or one that you set, would be passed.</summary>
    Limit = 9,
    Cancelled = 10,
    /// <summary>A folder or a zip holds no song, or several, or no chart that can be read.</summary>
    Source = 11,
}

/// <summary>A failure of the runtime. Its message is <c>file: reason</c>, or the reason alone.</summary>
public sealed class PackException : Exception
{
    internal PackException(ErrorCode code, string reason, string file)
        : base(file.Length > 0 ? $"{file}: {reason}" : reason)
    {
        Code = code;
        Reason = reason;
        File = file;
    }

    public ErrorCode Code { get; }

    /// <summary>The runtime's message.</summary>
    public string Reason { get; }

    /// <summary>The file or chunk at fault, or "".</summary>
    public string File { get; }

    internal static unsafe PackException From(NativeError error, string? path = null)
    {
        return new PackException(error.Result, Text.Decode(error.Message), path ?? Text.Decode(error.Name));
    }

    internal static void ThrowIfFailed(ErrorCode result, in NativeError error, string? path = null)
    {
        if (result != 0)
        {
            throw From(error, path);
        }
    }
}
