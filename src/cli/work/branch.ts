import { CliError } from '../exit.ts';
import { git, resolveRef, tryGit } from '../folder/git.ts';
import { commitEdits, pathsBetween, replayCommits, type Target, uncommittedEdits } from './branch-commits.ts';
import { agentTips, fetchCommits } from './commits.ts';
import { LocalFolder } from './local-folder.ts';
import { isSettingsFile } from './refusals.ts';
import {
  MAX_RECEIPT_COMMITS,
  noteArrival,
  originCommitOf,
  receiptPlaceOf,
  type SessionWork,
  treesOf,
} from './session-work.ts';

export interface Branch {
  /** The commit that the folder was at when it was copied in. */
  start: string | undefined;
  commitCount: number;
  /** The changed files that decide what the next agent is granted. */
  settings: string[];
  /** The agent's other branches and stashes. */
  otherRefs: string[];
  /** Files in submodules, which no commit of this repository can hold. */
  skipped: string[];
  /** Changed files that the user's git ignores. */
  ignored: string[];
  /** Files of credentials that nobody had committed. They are not on the branch. */
  withheld: string[];
  /** Files of credentials that the branch does add or change, such as those that the agent committed. */
  committedCredentials: string[];
}

/** Makes a branch of the agent's commits, plus a commit of its uncommitted work. The user's files are not changed. */
export async function makeBranch(work: SessionWork, folder: string, name: string): Promise<Branch> {
  const { snapshot } = treesOf(work);
  const target = await targetOf(folder);
  const { root } = target;
  const place = `${receiptPlaceOf(root)}#${name}`;
  const earlier = work.receipts.find((receipt) => receipt.kind === 'branch' && receipt.place === place);
  const existing = await requireUnusedBranch(root, name, earlier?.commits[0]);

  const repository = work.summary.repositories.find(({ path }) => path === '');
  const fetched = repository ? await fetchCommits(work, repository, root) : [];
  const origin = originCommitOf(work);
  const start =
    (origin && (await resolveRef(root, `${origin}^{commit}`))) ?? (await resolveRef(root, 'HEAD^{commit}'));
  const head = repository?.head ?? undefined;
  const sharesHistory = !target.prefix && head && start && (await tryGit(root, 'merge-base', start, head));
  const committed = sharesHistory ? head : await replayCommits(work, target, start, head);

  const { edits, skipped, ignored, withheld } = await uncommittedEdits(work, target, start, committed);
  const isUnchanged = existing && earlier?.snapshot === snapshot && (!head || earlier.commits.includes(head));
  const tip = isUnchanged
    ? existing
    : await commitEdits(root, committed, edits, `Uncommitted work of session ${work.id}`);
  if (tip === undefined)
    throw new CliError('The agent changed nothing, and there is no commit to start a branch from.');
  work.signal.throwIfAborted();
  if (tip !== existing) await git(root, 'branch', '--force', '--no-track', '--', name, tip);

  const commits = [tip, ...(repository ? agentTips(repository) : [])];
  await noteArrival(work, {
    kind: 'branch',
    place,
    snapshot,
    is_partial: skipped.length + ignored.length + withheld.length > 0,
    commits: commits.slice(0, MAX_RECEIPT_COMMITS),
  });
  const checkedOut = [`/${repository?.branch?.slice('refs/'.length)}`, '/HEAD'];
  const local = new LocalFolder(root);
  const changed = await pathsBetween(root, start, tip);
  return {
    start,
    commitCount: Number(
      (await git(root, 'rev-list', '--count', tip, ...(start ? [`^${start}`] : []))).stdout,
    ),
    settings: changed.filter((path) => isSettingsFile(local, path)),
    otherRefs: fetched.filter((ref) => !checkedOut.some((end) => ref.endsWith(end))),
    skipped,
    ignored,
    withheld,
    committedCredentials: changed.filter((path) => local.holdsCredentials(path)),
  };
}

async function targetOf(folder: string): Promise<Target> {
  const [root, prefix = ''] =
    (await tryGit(folder, 'rev-parse', '--show-toplevel', '--show-prefix'))?.split('\n') ?? [];
  if (root) return { root, prefix };
  throw new CliError(`${folder} is not in a git repository, so it can have no branch. Leave out --branch.`);
}

/** Throws if the branch exists, unless it is still where an earlier apply of this session put it. Returns its commit. */
async function requireUnusedBranch(
  root: string,
  name: string,
  ours: string | undefined,
): Promise<string | undefined> {
  if ((await tryGit(root, 'check-ref-format', '--branch', name)) !== name) {
    throw new CliError(
      `${JSON.stringify(name)} is not a name that git takes for a branch. Choose one like agent/fix-login.`,
    );
  }
  const existing = await resolveRef(root, `refs/heads/${name}^{commit}`);
  if (existing === undefined || existing === ours) return existing;
  throw new CliError(`There is already a branch ${name}. Choose another name.`);
}
