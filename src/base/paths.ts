/** The folders that lead to a relative path, outermost first: a/b/c gives a and a/b. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}
