import type { Scrubber } from '../../../credentials/scrubber/scrubber.ts';
import { FieldReader } from './field-reader.ts';

/** A file that holds a stored value. Paths stay bytes, since they need not be UTF-8. */
interface FileFind {
  path: Buffer;
  names: string[];
}

/** A repository whose history holds one. It has no `objects` if it could not be read, and so might. */
interface HistoryFind extends FileFind {
  objects: string[];
}

export interface Finds {
  files: FileFind[];
  histories: HistoryFind[];
}

/** Searches what the `STAGE` script prints: the name of every file, then their bytes, then git's objects. */
export async function findStoredValues(output: AsyncIterable<Buffer>, known: Scrubber): Promise<Finds> {
  const reader = new FieldReader(output);
  const finder = known.finder();
  async function search(size: number): Promise<string[]> {
    await reader.bytes(size, finder.write);
    return finder.end();
  }

  const listed: (FileFind & { size: number })[] = [];
  for (let type = await reader.text(); type !== ''; type = await reader.text()) {
    const size = Number(await reader.text());
    const [path, linkTarget] = [await reader.field(), await reader.text()];
    listed.push({ path, size: type === 'f' ? size : 0, names: known.namesIn(`${path}\n${linkTarget}`) });
  }
  for (const file of listed) file.names.push(...(await search(file.size)));

  const histories: HistoryFind[] = [];
  while (await reader.hasMore()) {
    const history: HistoryFind = { path: await reader.field(), names: [], objects: [] };
    let isUnreadable = false;
    for (let line = await reader.text('\n'); line !== 'end'; line = await reader.text('\n')) {
      const [, id, size] = /^(\w+) \w+ (\d+)$/.exec(line) ?? [];
      isUnreadable ||= id === undefined;
      const names = id === undefined ? [] : await search(Number(size) + 1);
      if (id === undefined || names.length === 0) continue;
      history.objects.push(id);
      history.names.push(...names);
    }
    if (isUnreadable) histories.push({ ...history, objects: [] });
    else if (history.objects.length > 0) histories.push(history);
  }
  return { files: listed.filter(({ names }) => names.length > 0), histories };
}
