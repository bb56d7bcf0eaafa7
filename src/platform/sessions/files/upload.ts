import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { TollgateError } from '../../../base/errors.ts';
import { newId } from '../../../base/ids.ts';
import { tooLarge } from '../../../base/limits.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Scrubber } from '../../../credentials/scrubber/scrubber.ts';
import { turnBeforeSetup } from '../preparation/turns.ts';
import type { SessionRow } from '../rows.ts';
import { quotaOf, volumesOf } from '../sandbox.ts';
import { FieldReader } from './field-reader.ts';
import { EXIT, newLandingName } from './scripts/prelude.ts';
import { DELIVER, LEAVE_OUT, STAGE } from './scripts/upload.ts';
import { runTask, type Task, type TaskParts } from './task.ts';
import type { LeftOut } from './wire.ts';

export type UploadParts = TaskParts & Parts<'knownValues'>;

/** A file that holds a stored value. Paths stay bytes, since they need not be UTF-8. */
interface FileMatch {
  path: Buffer;
  names: string[];
}

/** A repository whose history holds a stored value. `objects` is empty if the history could not be read, and so might. */
interface HistoryMatch extends FileMatch {
  objects: string[];
}

interface Matches {
  files: FileMatch[];
  histories: HistoryMatch[];
}

/**
 * Adds a tar archive's files to the working folder and to the baseline, less whatever holds a value that Tollgate
 * stores or issued. An upload that is broken, cut or in conflict changes nothing.
 */
export function putFiles(
  parts: UploadParts,
  session: SessionRow,
  archive: AsyncIterable<Uint8Array>,
): Promise<LeftOut[]> {
  const { baseline, workspace } = volumesOf(session.id);
  return withUpload(parts, session, archive, async (staging, explain) => {
    const landing = { volume: workspace, name: newLandingName() };
    await parts.sandboxes.moveEntry({ volume: baseline, name: staging }, landing);
    await runTask(parts, session.id, { script: DELIVER, args: [staging, landing.name], explain }, text);
  });
}

/** Unpacks an archive beside the baseline, takes out what holds a stored value, and gives `deliver` that folder's name. */
export async function withUpload(
  parts: UploadParts,
  session: SessionRow,
  archive: AsyncIterable<Uint8Array>,
  deliver: (staging: string, explain: NonNullable<Task['explain']>) => Promise<void>,
): Promise<LeftOut[]> {
  const { knownValues, limits } = parts;
  const known = await knownValues.of(session.workspace_id);
  const staging = newId('upload');
  const explain: Task['explain'] = (exitCode, firstError) => {
    if (exitCode === EXIT.tooLarge) return tooLarge('The folder', limits, 'folder_bytes');
    const cause = known.text(firstError);
    return new TollgateError(
      'invalid_archive',
      exitCode === EXIT.clash
        ? `"${cause}" is a folder in only one of the archive and the working folder, so nothing was changed. Remove one of them.`
        : `The files could not be unpacked (${cause || 'the upload was cut off'}). Send a whole, uncompressed tar archive.`,
    );
  };

  const quota = quotaOf(limits, session.id);
  const { baseline } = volumesOf(session.id);
  // The baseline keeps a copy.
  const disk = {
    ...quota,
    volumes: [baseline, ...quota.volumes],
    isUpload: true,
    copies: 2,
  };
  await using _turn = await turnBeforeSetup(parts, session);
  const stage = { script: STAGE, args: [staging, limits.folder_bytes], input: archive, disk, explain };
  const matches = await runTask(parts, session.id, stage, (output) => findStoredValues(output, known));
  const leaveOut = { script: LEAVE_OUT, args: [staging], input: removalsOf(matches), explain };
  const cuts = leaveOut.input.length > 0 ? await runTask(parts, session.id, leaveOut, text) : '';
  await deliver(staging, explain);
  return known.json(describe(matches, cuts.split('\0')));
}

function removalsOf({ files, histories }: Matches): Buffer {
  const fields = [
    ...histories.flatMap(({ path, objects }) => ['history', path, objects.join('\n')]),
    ...files.flatMap(({ path }) => ['file', path, '']),
  ];
  return Buffer.concat(fields.flatMap((field) => [Buffer.from(field), Buffer.of(0)]));
}

function describe({ files, histories }: Matches, cuts: string[]): LeftOut[] {
  const listOf = (names: string[]): string => new Intl.ListFormat('en').format(new Set(names));
  const restored = new Set(cuts.slice(histories.length * 2));
  return [
    ...files.map(({ path, names }) => ({
      path: String(path),
      message: `Left out ${path}: it holds ${listOf(names)}.${restored.has(String(path)) ? ' The agent gets its committed version.' : ''}`,
    })),
    ...histories.map(({ path: bytes, names, objects }, index) => {
      const path = posix.normalize(String(bytes));
      const [file, keptCommit] = cuts.slice(index * 2);
      const what = `the history${path === '.git' ? '' : ` in ${path}`}${keptCommit ? ', but for its newest commit' : ''}`;
      const why =
        objects.length === 0
          ? 'git cannot read it'
          : `${file ? `${file} in a commit` : 'a commit'} holds ${listOf(names)}`;
      return { path, message: `Left out ${what}: ${why}.` };
    }),
  ];
}

/** Searches what the `STAGE` script prints: the name of every file, then their bytes, then git's objects. */
async function findStoredValues(output: AsyncIterable<Buffer>, known: Scrubber): Promise<Matches> {
  const reader = new FieldReader(output);
  const finder = known.finder();
  async function search(size: number): Promise<string[]> {
    await reader.bytes(size, finder.write);
    return finder.end();
  }

  const listed: (FileMatch & { size: number })[] = [];
  for (let type = await reader.text(); type !== ''; type = await reader.text()) {
    const size = Number(await reader.text());
    const [path, linkTarget] = [await reader.field(), await reader.text()];
    listed.push({ path, size: type === 'f' ? size : 0, names: known.namesIn(`${path}\n${linkTarget}`) });
  }
  for (const file of listed) file.names.push(...(await search(file.size)));

  const histories: HistoryMatch[] = [];
  while (await reader.hasMore()) {
    const history: HistoryMatch = { path: await reader.field(), names: [], objects: [] };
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
