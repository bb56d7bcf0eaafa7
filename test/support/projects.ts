import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { vi } from 'vitest';
import { applyWork } from '../../src/cli/commands/apply.ts';
import { syncWork } from '../../src/cli/commands/sync.ts';
import { sessionFrom } from '../../src/cli/new-session.ts';
import { fetchFolder } from '../../src/cli/work/fetch-folder.ts';
import { withWork } from '../../src/cli/work/session-work.ts';
import { Tollgate } from '../../src/client/index.ts';
import { scratchFolder } from './scratch.ts';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
export const git = (cwd, ...args) =>
  execFileSync('git', [...IDENTITY, ...args], { cwd, stdio: 'pipe' }).toString();

/** A folder with these files in its first commit. */
export function repository(files) {
  const folder = scratchFolder(files);
  git(folder, 'init', '--initial-branch=trunk');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'First');
  return folder;
}

/** Every file outside a .git, with its text. A link reads "-> TARGET". */
export function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
    (entry) => !entry.isDirectory(),
  );
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const whole = join(entry.parentPath, entry.name);
      if (/(^|\/)\.git\//.test(relative(folder, whole))) return [];
      return [
        [
          relative(folder, whole),
          entry.isSymbolicLink() ? `-> ${readlinkSync(whole)}` : readFileSync(whole, 'utf8'),
        ],
      ];
    }),
  );
}

/** Runs a part of the CLI in this process, and adds what it printed to its result. */
async function printing(work) {
  const printed = [];
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockImplementation((text) => printed.push(text) > 0),
  );
  try {
    return { result: await work(), printed: printed.join('') };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

/** A session with `dir` copied in, as `tollgate run` does it. `agent` runs a script there that must succeed. */
export async function sessionOn(tollgate, dir, { environment, ...options } = {}) {
  const client = new Tollgate({ url: tollgate.url, apiKey: tollgate.key });
  const { signal } = new AbortController();
  const start = {
    object: 'environment',
    config: {
      name: 'test',
      harness: 'command',
      command: ['sh'],
      secrets: [],
      network: { allow: [] },
      ...environment,
    },
  };
  const { result, printed } = await printing(() =>
    sessionFrom(client, start, { dir, copy: true, history: true, ...options }, signal),
  );
  const session = tollgate.session(result.id);
  return {
    ...session,
    client,
    printed,
    async agent(script) {
      const { exit_code, stdout, stderr } = await session.sh(`set -e\n${script}`);
      if (exit_code !== 0) throw new Error(stderr);
      return stdout;
    },
    async apply(flags) {
      const { result: code, printed } = await printing(() =>
        applyWork(client, session.id, { to: dir, ...flags }, signal),
      );
      return { code, printed };
    },
    async sync(flags = {}) {
      const { result: code, printed } = await printing(() => syncWork(client, session.id, flags, signal));
      return { code, printed };
    },
    fetch: (to) =>
      withWork(client, session.id, signal, (work) => fetchFolder(work, to, readdirSync(to).length === 0)),
    summary: () => client.changes.summary(session.id),
  };
}
