import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, matchesGlob, resolve } from 'node:path';
import { foldersAbove } from '../../base/paths.ts';
import { gitInAnyFolder, itemsOf, nulSeparated, tryGit } from './git.ts';

/**
 * The rules that make git ignore files in `folder` but are kept outside it: the user's own, the repository's, and those
 * of the folders above. With them, what the agent installs or builds does not count as its work.
 */
export async function outsideIgnoreRules(folder: string, prefix: string): Promise<string> {
  const steps = prefix.split('/').filter(Boolean);
  const usersOwn =
    (await tryGit(folder, 'config', '--path', 'core.excludesFile')) ??
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  const sources: [file: string, stepsDown: string[]][] = [
    [usersOwn, steps],
    [(await tryGit(folder, 'rev-parse', '--git-path', 'info/exclude')) ?? '', steps],
    ...steps.map((_, depth): [string, string[]] => [
      `${'../'.repeat(steps.length - depth)}.gitignore`,
      steps.slice(depth),
    ]),
  ];
  let rules = '';
  for (const [file, stepsDown] of sources) {
    const text = new TextDecoder().decode(await readFile(resolve(folder, file)).catch(() => undefined));
    for (const line of text.split(/\r?\n/)) rules += ruleBelow(line, stepsDown);
  }
  return rules;
}

/** Rewrites a rule for a subfolder: "app/dist" becomes "/dist" in app, and is dropped in any other subfolder. */
function ruleBelow(line: string, stepsDown: string[]): string {
  const [, negation = '', pattern = ''] = /^(!?)([^#].*)$/.exec(line) ?? [];
  if (!pattern.trim()) return '';
  if (!/\/./.test(pattern)) return `${line}\n`;
  const parts = pattern.replace(/^\//, '').split('/');
  for (const step of stepsDown) {
    if (parts[0] === '**') break;
    if (!matchesGlob(step, parts.shift() ?? '')) return '';
  }
  return parts[0] ? `${negation}/${parts.join('/')}\n` : '';
}

/** The `paths` that git ignores in `folder`. No path may lead through a link. */
export async function ignoredAmong(folder: string, paths: string[]): Promise<Set<string>> {
  // A nested repository has its own rules. The outer rules decide only whether it is ignored as a whole.
  const groups = Map.groupBy(paths, (path) => nestedRepositoryOf(folder, path) ?? path);
  const input = nulSeparated(Array.from(groups.keys(), (path) => `./${path}`));
  const matched = await gitInAnyFolder(folder, ['check-ignore', '-z', '--no-index', '--stdin'], {
    input,
  }).then(
    (output) => new Set(itemsOf(output)),
    (error) => (error.code === 1 ? new Set() : Promise.reject(error)),
  );
  const tracked = new Set(matched.size > 0 ? itemsOf(await gitInAnyFolder(folder, ['ls-files', '-z'])) : []);

  const ignored = new Set<string>();
  for (const [key, members] of groups) {
    if (matched.has(`./${key}`) && !tracked.has(key)) {
      for (const path of members) ignored.add(path);
      continue;
    }
    const within = members.filter((path) => path !== key).map((path) => path.slice(key.length + 1));
    if (within.length === 0) continue;
    for (const path of await ignoredAmong(join(folder, key), within)) ignored.add(`${key}/${path}`);
  }
  return ignored;
}

function nestedRepositoryOf(folder: string, path: string): string | undefined {
  return foldersAbove(path).find((above) => existsSync(join(folder, above, '.git')));
}
