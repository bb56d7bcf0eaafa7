import {
  chmodSync,
  existsSync,
  globSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type AgentSetup, PROJECT_DIR, UNREADABLE_SETUP, USER_INSTRUCTIONS_UNDER_ETC } from './options.ts';

export type Table = Record<string, unknown>;

const MAX_FILE_BYTES = 4_000_000;
const MAX_NAMED = 8;

/** The advice for what only the environment may decide. */
export const ONLY_ENVIRONMENT = 'only environment.toml can grant these';

/** What is left out, under the setting that would honour it. */
const ignored = new Map<string, Set<string>>();

export function ignore(what: string, advice: string): void {
  ignored.set(advice, (ignored.get(advice) ?? new Set()).add(what));
}

/** Whether the environment takes this part of the set-up. If not, `what` is named at the start. */
export function takes(setup: AgentSetup, setting: keyof AgentSetup, what: string): boolean {
  if (!setup[setting]) ignore(what, `set agent_setup.${setting} = true`);
  return setup[setting] === true;
}

export function announceIgnored(): void {
  const groups = Array.from(ignored, ([advice, things]) => {
    const more = things.size > MAX_NAMED ? ` and ${things.size - MAX_NAMED} more` : '';
    return `${[...things].slice(0, MAX_NAMED).join(', ')}${more} (${advice})`;
  });
  if (groups.length > 0) say(`Ignored: ${groups.join('; ')}.`);
}

/** A file's name or key must not break the line, or steer a terminal. */
function say(line: string): void {
  writeSync(2, `${line.replace(/[\p{Cc}\p{Cf}]+/gu, ' ')}\n`);
}

/** Starting without the file would drop whatever it forbids. */
export function refuseToStart(path: string, cause: string): never {
  say(
    `${path} cannot be read, so its rules could not be applied: ${cause.slice(0, 200)}. Correct or delete the file.`,
  );
  process.exit(UNREADABLE_SETUP);
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function tableOf(value: unknown): Table {
  return isTable(value) ? value : {};
}

/** The keys in `known`. Each other key is named at the start. */
export function keepKnown(table: Table, known: string[], path: string): Table {
  for (const key of Object.keys(table)) {
    if (!known.includes(key)) ignore(`${key} in ${path}`, ONLY_ENVIRONMENT);
  }
  return Object.fromEntries(Object.entries(table).filter(([key]) => known.includes(key)));
}

/** Paths in the project, in a stable order. */
export function find(...patterns: string[]): string[] {
  return globSync(patterns, { cwd: PROJECT_DIR, exclude: ['**/node_modules'] }).sort();
}

/** `path` is in the project, unless it is absolute. Undefined if nothing is there. */
export function readText(path: string): string | undefined {
  const file = resolve(PROJECT_DIR, path);
  try {
    lstatSync(file);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(Object(error).code)) return undefined;
    throw error;
  }
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES)
    throw new Error('it is not a plain file of at most 4 MB');
  return new TextDecoder().decode(readFileSync(file));
}

/** A missing or empty file has no settings. */
export function readSettings(path: string, parse: (text: string) => unknown = JSON.parse): Table {
  const text = readText(path) ?? '';
  const settings = text.trim() ? parse(text) : {};
  if (!isTable(settings)) throw new Error('it is not an object');
  return settings;
}

/** For a file that can forbid something. */
export function readOrRefuse<Result>(path: string, read: (path: string) => Result): Result {
  try {
    return read(path);
  } catch (error) {
    return refuseToStart(path, Object(error).message);
  }
}

/** For a file that only adds something. */
export function readOrIgnore<Result>(path: string, read: (path: string) => Result): Result | undefined {
  try {
    return read(path);
  } catch {
    ignore(path, 'cannot be read');
    return undefined;
  }
}

export function userInstructions(setup: AgentSetup, fileName: string): string | undefined {
  const text = readText(`/etc/${USER_INSTRUCTIONS_UNDER_ETC}`);
  return text !== undefined && takes(setup, 'user_instructions', `your own ${fileName}`) ? text : undefined;
}

/** Names those of a harness's own files in the home that the agent or a command has made. */
export function ignoreInHome(home: string, paths: string[]): void {
  for (const path of paths) if (existsSync(join(home, path))) ignore(`~/${path}`, ONLY_ENVIRONMENT);
}

export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o444 });
}

/** An editing tool cannot undo this, as it cannot change modes. */
export function makeReadOnly(folder: string): void {
  for (const entry of globSync('**', { cwd: folder, withFileTypes: true })) {
    if (entry.isDirectory()) chmodSync(join(entry.parentPath, entry.name), 0o555);
  }
}

/** Lets a new settings folder keep its conversations in the `lasting` one. A name with a dot is a file. */
export function linkState(folder: string, lasting: string, names: string[]): void {
  mkdirSync(folder, { recursive: true });
  for (const name of names) {
    mkdirSync(name.includes('.') ? lasting : join(lasting, name), { recursive: true });
    symlinkSync(join(lasting, name), join(folder, name));
  }
}
