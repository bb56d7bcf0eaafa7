import { hash } from 'node:crypto';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Parts } from '../../../../base/parts.ts';
import { type SandboxSpec, WORKSPACE_DIR } from '../../../../sandbox/driver.ts';
import { runTask, type TaskParts } from '../../files/task.ts';
import { personalMarksOf } from '../../personal-accounts.ts';
import { environmentOf } from '../../placeholders.ts';
import type { Preparation } from '../preparation.ts';
import { DESCRIBE_INPUTS } from './scripts.ts';

/** Programs that take their commands from a file that they do not name. */
const RECIPES: Record<string, string[]> = {
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
  task: ['Taskfile.yml', 'Taskfile.yaml'],
};

const CHANGES_FOLDER = ['cd', '-C'];
const MOST_FOLDERS = 10;

interface SetupKeys {
  /** What this session's result is kept under. */
  own: string;
  /** A branch or a pull request may start from the default branch's result, but never makes it. Its code may be anyone's. */
  ofDefaultBranch: string;
}

/** `sandbox` is one that a setup command would get. */
export async function keysOf(
  parts: TaskParts & Parts<'db'>,
  { session, signal }: Preparation,
  sandbox: SandboxSpec,
): Promise<SetupKeys> {
  const { name, setup = [], env, secrets, repositories = [] } = environmentOf(session);
  const input = setup
    .flatMap(pathsNamedBy)
    .map((path) => `${path}\0`)
    .join('');
  const files = await runTask(parts, session.id, { script: DESCRIBE_INPUTS, input, signal }, buffer);
  const facts = {
    environment: [session.environment_id, name, setup, env, secrets],
    // What is compiled at an install suits one processor, and one version of each toolchain.
    programs: [process.arch, process.versions.modules, sandbox.image?.reference, sandbox.hostFolders],
    toolchains: sandbox.env.TOLLGATE_TOOLCHAINS,
    project: [session.is_cloned, repositories.map(({ url }) => url), hash('sha256', files)],
  };
  const marks = await personalMarksOf(parts.db, session);
  const keyWith = (refs: unknown[]): string => hash('sha256', JSON.stringify([facts, refs, ...marks]));
  return {
    own: keyWith(repositories.map(({ ref }) => ref)),
    ofDefaultBranch: keyWith(repositories.map(() => undefined)),
  };
}

/** Each word may be a file: at the top of the project, or in a folder that the command changes to. */
function pathsNamedBy(command: string): string[] {
  const words = command
    .replaceAll(`${WORKSPACE_DIR}/`, '')
    .split(/[\s;&|<>()'"=]+/)
    .filter(Boolean);
  const names = words.flatMap((word) => (Object.hasOwn(RECIPES, word) && RECIPES[word]) || word);
  const folders = words.filter((_, index) => CHANGES_FOLDER.includes(words[index - 1] ?? ''));
  return ['.', ...folders.slice(0, MOST_FOLDERS)].flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
}
