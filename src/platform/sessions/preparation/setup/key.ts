import { hash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import type { SandboxSpec } from '../../../../sandbox/driver.ts';
import { runTask, type TaskParts } from '../../files/task.ts';
import { environmentOf } from '../../placeholders.ts';
import type { Preparation } from '../preparation.ts';
import { DESCRIBE_INPUTS } from './scripts.ts';

/** Programs that take their commands from a file that they do not name. */
const RECIPES: Record<string, string[]> = {
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
  task: ['Taskfile.yml', 'Taskfile.yaml'],
};

interface SetupKeys {
  /** What this session's result is kept under. */
  own: string;
  /** A branch or a pull request may start from the default branch's result, but never makes it. Its code may be anyone's. */
  ofDefaultBranch: string;
}

/** `sandbox` is one that a setup command would get. */
export async function keysOf(
  parts: TaskParts,
  { session, signal }: Preparation,
  sandbox: SandboxSpec,
): Promise<SetupKeys> {
  const { name, setup = [], env, secrets, repositories = [] } = environmentOf(session);
  const words = setup.flatMap((command) => command.split(/[\s;&|<>()'"=]+/)).filter(Boolean);
  const named = words.flatMap((word) => (Object.hasOwn(RECIPES, word) ? RECIPES[word] : word));
  const input = named.map((path) => `${path}\0`).join('');
  const files = await runTask(parts, session.id, { script: DESCRIBE_INPUTS, input, signal }, buffer);
  const facts = {
    environment: [session.environment_id, name, setup, env, secrets],
    // What is compiled at an install suits one processor, and one version of each toolchain.
    programs: [process.arch, process.versions.modules, sandbox.image?.reference, sandbox.hostFolders],
    toolchains: sandbox.env.TOLLGATE_TOOLCHAINS,
    project: [session.is_cloned, repositories.map(({ url }) => url), hash('sha256', files)],
  };
  const keyWith = (refs: unknown[]): string => hash('sha256', JSON.stringify([facts, refs]));
  return {
    own: keyWith(repositories.map(({ ref }) => ref)),
    ofDefaultBranch: keyWith(repositories.map(() => undefined)),
  };
}
