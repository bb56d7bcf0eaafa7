import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../../client/index.ts';
import { git, resolveRef, runGit, tryGit } from '../folder/git.ts';
import type { SessionWork } from './session-work.ts';

// Only objects and refs are taken from an agent's repository, since git would run its hooks and obey its config.

/** Marks a repository that was made for a session's files, whose branches then follow the agent's. */
const MIRROR_SETTING = 'tollgate.session';

type Refs = Map<string, string>;

/** Creates a repository in `folder` with all of the agent's commits and refs. */
export async function createRepository(
  work: SessionWork,
  repository: Repository,
  folder: string,
): Promise<string[]> {
  await git(folder, 'init', '--quiet', '--template=', `--object-format=${repository.object_format}`);
  await git(folder, 'config', MIRROR_SETTING, work.id);
  return fetchCommits(work, repository, folder);
}

/** The commits from which all of the agent's work in a repository can be reached. */
export function agentTips({ head, refs }: Repository): string[] {
  const tips = Object.entries(refs).flatMap(([name, id]) =>
    /^refs\/(heads|stashes)\//.test(name) ? id : [],
  );
  return [...new Set(head ? [head, ...tips] : tips)];
}

/**
 * Brings the agent's commits into the repository at `folder`, under refs/tollgate/SESSION. Returns the refs that the
 * user must look for there, because no branch of their own leads to them.
 */
export async function fetchCommits(
  work: SessionWork,
  repository: Repository,
  folder: string,
): Promise<string[]> {
  const isMirror = (await tryGit(folder, 'config', '--local', MIRROR_SETTING)) === work.id;
  const prefix = `refs/tollgate/${work.id}/`;
  const local = await refsOf(folder);
  const agents: Refs = new Map(
    Object.entries(repository.refs)
      .filter(([name]) => isMirror || !name.startsWith('refs/remotes/'))
      .map(([name, id]) => [name.slice('refs/'.length), id]),
  );
  if (repository.head) agents.set('HEAD', repository.head);
  if (isMirror && repository.shallow.length > 0) {
    await writeFile(join(folder, '.git/shallow'), linesOf(repository.shallow));
  }
  await fetchObjects(work, repository, folder, [...agents.values()], [...local.values()]);

  const headBefore = await resolveRef(folder, 'HEAD');
  const fresh = await notOnBranches(folder, [...agents.values()]);
  for (const [name, id] of agents) {
    const fetched = local.get(prefix + name);
    if (fetched === id || !(isMirror || fresh.has(id))) continue;
    await moveRef(folder, prefix + name, id, local);
    // Leave alone a branch that the user has moved, made or deleted. If git refuses the name, only the ref under
    // `prefix` exists.
    if (isMirror && name !== 'HEAD' && local.get(`refs/${name}`) === fetched) {
      await tryGit(folder, 'update-ref', `refs/${name}`, id);
    }
  }
  if (isMirror) await followHead(folder, repository, headBefore, local.get(`${prefix}HEAD`));

  const offBranch = await notOnBranches(folder, [...agents.values()]);
  const onBranch = repository.branch !== null && repository.refs[repository.branch] === repository.head;
  return [...agents]
    .filter(([name, id]) => offBranch.has(id) && !(name === 'HEAD' && onBranch))
    .map(([name]) => `tollgate/${work.id}/${name}`);
}

async function fetchObjects(
  { client, id, receipts }: SessionWork,
  { path }: Repository,
  folder: string,
  wanted: string[],
  tips: string[],
): Promise<void> {
  const asked = linesOf([...wanted, ...tips, ...receipts.flatMap(({ commits }) => commits)]);
  const { stdout } = await runGit(folder, ['cat-file', '--batch-check=%(objectname)'], { input: asked });
  const have = new Set(stdout.match(/^\w+$/gm));
  const want = [...new Set(wanted)].filter((commit) => !have.has(commit));
  if (want.length === 0) return;
  const pack = await client.changes.commits(id, { repository: path, want, have: [...have] });
  await runGit(folder, ['index-pack', '--stdin'], { input: pack });
  // As git fetch does, check that every object arrived before a ref points to the commits.
  await runGit(folder, ['rev-list', '--quiet', '--objects', '--stdin', '--not', '--all'], {
    input: linesOf(want),
  });
}

async function refsOf(folder: string): Promise<Refs> {
  const { stdout } = await git(folder, 'for-each-ref', '--format=%(refname) %(objectname)');
  return new Map(Array.from(stdout.matchAll(/^(\S+) (\w+)$/gm), ([, name = '', id = '']) => [name, id]));
}

async function notOnBranches(folder: string, ids: string[]): Promise<Set<string>> {
  const own = ['--not', '--branches', '--tags', '--remotes'];
  const { stdout } = await runGit(folder, ['rev-list', '--objects', '--filter=tree:0', '--stdin', ...own], {
    input: linesOf(ids),
  });
  return new Set(stdout.match(/^\w+/gm));
}

/** The reflog keeps the ref's earlier commit, in case the agent rewrote history. */
async function moveRef(folder: string, name: string, id: string, existing: Refs): Promise<void> {
  for (const other of existing.keys()) {
    if (name.startsWith(`${other}/`) || other.startsWith(`${name}/`))
      await git(folder, 'update-ref', '-d', other);
  }
  await git(folder, 'update-ref', '--create-reflog', name, id);
}

/** Points HEAD where the agent's is, unless the user has moved it since the last fetch. No file is changed. */
async function followHead(
  folder: string,
  { branch, head }: Repository,
  before: string | undefined,
  fetched: string | undefined,
): Promise<void> {
  if (before !== fetched) return;
  if (branch?.startsWith('refs/heads/') && (await resolveRef(folder, branch)) === (head ?? undefined)) {
    await git(folder, 'symbolic-ref', 'HEAD', branch);
  } else if (head) await git(folder, 'update-ref', '--no-deref', 'HEAD', head);
  // A two-tree merge keeps what the user has staged.
  if (head) await tryGit(folder, 'read-tree', '-i', '-m', ...(before ? [before] : []), head);
}

function linesOf(ids: string[]): string {
  return ids.map((id) => `${id}\n`).join('');
}
