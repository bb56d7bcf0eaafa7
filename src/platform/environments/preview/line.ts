const TABLE = /^\s*(\[\[?)([^[\]]+)\]\]?\s*(#.*)?$/;
const KEY = /^\s*([\w\-."' ]+?)\s*=/;

/**
 * The line of a TOML file that an error is about, or null if the file has none, as with a missing key. The parser
 * keeps no positions, so this looks for the key that shares most of `param`'s path.
 */
export function lineOf(toml: string, param: string | null, message: string): number | null {
  if (!param) return Number(/^line (\d+)/.exec(message)?.[1]) || null;
  const wanted = segmentsOf(param);
  const lines = toml.split(/\r?\n/);
  const paths = pathsOf(lines);
  const scores = paths.map((path = []) => {
    const shared = Math.min(path.length, wanted.length);
    return path.slice(0, shared).every((segment, at) => segment === wanted[at]) ? shared : 0;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  if (best === 0) return null;

  // In a list that runs over several lines, go on to the item that the message names.
  const start = scores.indexOf(best);
  const end = paths.findIndex((path, at) => at > start && path);
  const [, quoted, listed] = /"([^"]+)"|lists (\w+)/.exec(message) ?? [];
  const item = lines
    .slice(start, end < 0 ? undefined : end)
    .findIndex((line) => line.includes(`"${quoted ?? listed}"`));
  return start + Math.max(item, 0) + 1;
}

/** For each line, the whole path of the key or the table that it begins. */
function pathsOf(lines: string[]): (string[] | undefined)[] {
  const counts = new Map<string, number>();
  let table: string[] = [];
  return lines.map((line) => {
    const [, bracket, name] = TABLE.exec(line) ?? [];
    if (name === undefined) {
      const key = line.includes('=') && KEY.exec(line.slice(0, 200))?.[1];
      return key ? [...table, ...segmentsOf(key)] : undefined;
    }
    table = segmentsOf(name);
    if (bracket === '[[') {
      const index = counts.get(name.trim()) ?? 0;
      counts.set(name.trim(), index + 1);
      table.push(String(index));
    }
    return table;
  });
}

/** No path of an environment has more than eight segments. */
function segmentsOf(path: string): string[] {
  return (path.toLowerCase().match(/[\w-]+/g) ?? []).slice(0, 8);
}
