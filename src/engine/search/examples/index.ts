export function examplesOf(_slug: string): string[] {
  return [];
}
