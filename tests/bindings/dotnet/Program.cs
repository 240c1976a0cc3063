// Runs each public method of the classes that are named, or of all whose names end in Tests. The SDK brings no test
// framework of its own.
using System.Reflection;

var tests = Assembly.GetExecutingAssembly().GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .Where(type => args.Length == 0 || args.Contains(type.Name))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .ToList();
int failureCount = 0;
foreach (MethodInfo test in tests)
{
    try
    {
        test.CreateDelegate<Action>()();
        Console.WriteLine($"ok      {test.Name}");
    }
    catch (Exception error)
    {
        failureCount++;
        Console.WriteLine($"FAILED  {test.Name}: {error}");
    }
}
Console.WriteLine($"{tests.Count - failureCount} passed, {failureCount} failed");
return failureCount == 0 && tests.Count > 0 ? 0 : 1;
