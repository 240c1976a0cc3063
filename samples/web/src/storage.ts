/** What the page remembers of a visitor. A browser may refuse that, and then it lasts until the page is left. */

const PREFIX = "bmspack-player.";

const kept = new Map<string, string>();

export function recall(name: string): string | undefined {
  try {
    return kept.get(name) ?? localStorage.getItem(PREFIX + name) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(name: string, value: string): void {
  kept.set(name, value);
  try {
    localStorage.setItem(PREFIX + name, value);
  } catch {
    // It is kept above.
  }
}
