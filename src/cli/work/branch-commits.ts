import { readlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import { foldersAbove } from '../../base/paths.ts';
import { git, itemsOf, nulSeparated, runGit, temporaryFolder } from '../folder/git.ts';
import { ignoredAmong } from '../folder/ignore-rules.ts';
import { LocalFolder } from './local-folder.ts';
import { type SessionWork, treesOf } from './session-work.ts';
import {
  AGENT_IDENTITY,
  differencesIn,
  EMPTY_TREE,
  filesOfCommit,
  LINK_MODE,
  type TreeEntry,
} from './trees.ts';

const SUBMODULE_MODE = '160000';

/** The user's repository. `prefix` leads from its root to the folder that the session has. */
export interface Target {
  root: string;
  prefix: string;
}

/** From a path to its new entry, or to undefined if it is deleted. */
type Edits = Map<string, TreeEntry | undefined>;

async function listOf(root: string, commit: string | undefined): Promise<Map<string, TreeEntry>> {
  return commit ? filesOfCommit(root, commit) : new Map();
}

export async function pathsBetween(
  root: string,
  from: string | undefined,
  to: string | undefined,
): Promise<string[]> {
  if (!from || !to) return [...(await listOf(root, to)).keys()];
  return itemsOf(await git(root, 'diff-tree', '-r', '-z', '--name-only', from, to));
}

/** Recreates each of the agent's commits on top of `start`, when the agent started a history of its own. */
export async function replayCommits(
  work: SessionWork,
  { root, prefix }: Target,
  start: string | undefined,
  head: string | undefined,
): Promise<string | undefined> {
  const { baseline, snapshot } = treesOf(work);
  await work.trees.fetch(baseline, snapshot);
  const copied = await work.trees.list(baseline);
  const { stdout } = head ? await git(root, 'rev-list', '--reverse', '--first-parent', head) : { stdout: '' };
  let tip = start;
  for (const commit of stdout.match(/\w+/g) ?? []) {
    const changes = await git(root, 'diff-tree', '-r', '-z', '--root', '--diff-merges=first-parent', commit);
    const edits: Edits = new Map(
      differencesIn(changes)
        // Skip a file that the agent only committed, unchanged since it was copied in.
        .filter(({ path, before, after }) => before || !isSame(after, copied.get(path)))
        .map(({ path, after }) => [prefix + path, after]),
    );
    const format = '--format=%an%x00%ae%x00%aI%x00%B';
    const facts = await git(root, 'log', '-1', '--no-show-signature', format, commit);
    const [name = '', email = '', date = '', message = ''] = facts.stdout.split('\0');
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    tip = await commitEdits(root, tip, edits, message.trim(), author);
  }
  return tip;
}

/** The edits from commit `tip` to the agent's files, without the user's own uncommitted edits that were copied in. */
export async function uncommittedEdits(
  work: SessionWork,
  target: Target,
  start: string | undefined,
  tip: string | undefined,
): Promise<{ edits: Edits; skipped: string[]; ignored: string[]; withheld: string[] }> {
  const { trees } = work;
  const { root, prefix } = target;
  const { baseline, snapshot } = treesOf(work);
  const changed = new Map(
    (await trees.fetch(baseline, snapshot)).map(({ path, before }) => [prefix + path, before]),
  );
  const committed = new Set(await pathsBetween(root, start, tip));
  const [atTip, now] = [await listOf(root, tip), await trees.list(snapshot)];
  const entryNow = (path: string): TreeEntry | undefined => now.get(path.slice(prefix.length));
  const inSubmodule = (path: string): boolean =>
    [...foldersAbove(path), path].some((one) => atTip.get(one)?.mode === SUBMODULE_MODE);

  const differing = [...new Set([...changed.keys(), ...committed])].filter(
    (path) => !isSame(atTip.get(path), entryNow(path)),
  );
  const local = new LocalFolder(root);
  const ignored = await ignoredAmong(
    root,
    differing.filter((path) => !atTip.has(path) && !local.blockerOf(path)),
  );
  const withheld = differing.filter(
    (path) => !atTip.has(path) && entryNow(path) && local.holdsCredentials(path),
  );
  const paths = differing.filter(
    (path) =>
      !ignored.has(path) && !withheld.includes(path) && !inSubmodule(path) && !path.includes('\ufffd'),
  );
  // A file that the agent committed and then restored is not among the changes, so its content was not fetched yet.
  if (paths.some((path) => !changed.has(path) && entryNow(path))) await trees.fetch(EMPTY_TREE, snapshot);

  const files = paths.flatMap((path) => {
    const entry = entryNow(path);
    return entry ? { path, entry } : [];
  });
  await using staging = await temporaryFolder();
  await trees.writeNumbered(
    files.map(({ entry }) => entry),
    staging.path,
  );
  const stored = await pMap(
    files,
    async ({ path, entry: { mode } }, number): Promise<[string, TreeEntry]> => {
      const file = join(staging.path, String(number));
      if (mode === LINK_MODE)
        return [path, { mode, id: await store(root, ['--stdin'], await readlink(file, 'buffer')) }];
      const [copied, clean] = [changed.get(path), atTip.get(path)];
      if (copied && clean && !committed.has(path) && copied.id !== clean.id) {
        const { bytes } = await git(root, 'cat-file', 'blob', clean.id);
        await undoEdits(file, await trees.read(copied), bytes);
      }
      // With --path, the user's own rules for line endings and large files apply, as in "git add".
      return [path, { mode, id: await store(root, [`--path=${path}`, '--', file]) }];
    },
    { concurrency: 4 },
  );
  return {
    edits: new Map([
      ...paths.filter((path) => !entryNow(path)).map((path): [string, undefined] => [path, undefined]),
      ...stored,
    ]),
    skipped: differing.filter((path) => changed.has(path) && (inSubmodule(path) || path.includes('\ufffd'))),
    ignored: differing.filter((path) => changed.has(path) && ignored.has(path)),
    withheld: withheld.filter((path) => !ignored.has(path)),
  };
}

/** Removes the user's edits (from `clean` to `copied`) from `file`, unless they conflict with the agent's. */
async function undoEdits(file: string, copied: Buffer, clean: Buffer): Promise<void> {
  await Promise.all([writeFile(`${file}.copied`, copied), writeFile(`${file}.clean`, clean)]);
  await git(dirname(file), 'merge-file', '--stdout', file, `${file}.copied`, `${file}.clean`).then(
    ({ bytes }) => writeFile(file, bytes),
    () => {},
  );
}

async function store(root: string, args: string[], input: Buffer | string = ''): Promise<string> {
  return (await runGit(root, ['hash-object', '-w', ...args], { input })).stdout.trim();
}

/** Returns `parent` if the edits change nothing. The user's index is not used. */
export async function commitEdits(
  root: string,
  parent: string | undefined,
  edits: Edits,
  message: string,
  author: Record<string, string> = {},
): Promise<string | undefined> {
  if (edits.size === 0) return parent;
  await using scratch = await temporaryFolder();
  const env = { GIT_INDEX_FILE: join(scratch.path, 'index'), ...AGENT_IDENTITY, ...author };
  const run = async (args: string[], input = ''): Promise<string> =>
    (await runGit(root, args, { env, input })).stdout.trim();
  const deleted = [...edits].flatMap(([path, entry]) => (entry ? [] : path));
  const written = [...edits].flatMap(([path, entry]) => (entry ? `${entry.mode} ${entry.id}\t${path}` : []));
  await run(['read-tree', parent ?? '--empty']);
  await run(['update-index', '-z', '--force-remove', '--stdin'], nulSeparated(deleted));
  await run(['update-index', '-z', '--index-info'], nulSeparated(written));
  const tree = await run(['write-tree']);
  if (parent && tree === (await run(['rev-parse', `${parent}^{tree}`]))) return parent;
  return run(['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree], `${message}\n`);
}

function isSame(a: TreeEntry | undefined, b: TreeEntry | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}
