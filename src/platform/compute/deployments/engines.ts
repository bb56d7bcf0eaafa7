import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, posix } from 'node:path';
import { invalidField } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { capture } from '../../../sandbox/capture.ts';
import type { Model } from '../artifacts/models.ts';
import type { EngineSettings } from '../settings.ts';
import { inVolume } from '../volumes.ts';

type EngineParts = Parts<'compute' | 'sandboxes' | 'variables'>;

/** What marks a conda environment or a Python venv, whose programs need all of it. */
const ENVIRONMENT_MARKS = ['conda-meta', 'pyvenv.cfg'];

const TOKENIZER_FILES = ['chat_template.jinja', 'chat_template.json', 'tokenizer_config.json', 'tekken.json'];

/** vLLM's parsers, each with a mark that its models put in a tool call. The first that fits is taken. */
const PARSER_BY_MARK = {
  '<arg_key>': 'glm45',
  '<parameter=': 'qwen3_xml',
  '<|tool_calls_section_begin|>': 'kimi_k2',
  '<|channel|>': 'openai',
  '<tool_call>': 'hermes',
  '[TOOL_CALLS]': 'mistral',
  '<|python_start|>': 'llama4_pythonic',
  '<|python_tag|>': 'llama3_json',
};
const DEFAULT_PARSER = 'hermes';

// A job wrote these files, so they may be of any size.
const FIND_MARKS = `head -qc 20M ${TOKENIZER_FILES.join(' ')} | grep -aoF "$0" | sort -u`;

/** An engine's settings, with its program found on the server and the folders that it needs added. */
export function requireEngine({ compute, variables, sandboxes }: EngineParts, name: string): EngineSettings {
  const engine = compute.settings.engines[name];
  if (!engine)
    throw invalidField('engine', `"${name}" is no longer in the server's settings. Choose another.`);
  const [program = '', ...args] = engine.command;
  // Every sandbox has node, and a placeholder names a file of the model. In a cluster, the image has the program.
  if (program === 'node' || program.includes('{') || sandboxes.cluster) return engine;

  const folders = isAbsolute(program)
    ? [dirname(program)]
    : [
        ...engine.host_folders.map((folder) => join(folder, 'bin')),
        ...(variables.PATH ?? '/usr/local/bin:/usr/bin').split(delimiter).filter(isAbsolute),
      ];
  const folder = folders.find((each) => isProgram(join(each, basename(program))));
  if (!folder) {
    throw invalidField(
      'engine',
      `"${name}" needs the program ${program}, which the server does not have. Choose another, or have the operator put it on the server's PATH.`,
    );
  }
  const path = join(realpathSync(folder), basename(program));
  const host_folders = [
    ...new Set([...engine.host_folders, ...[path, realpathSync(path)].flatMap(installationOf)]),
  ];
  return { ...engine, command: [path, ...args], host_folders };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The folder that a sandbox must see to run a program. It sees /usr anyway, and must never see a whole home. */
function installationOf(program: string): string[] {
  const folder = dirname(program);
  const isInEnvironment = ENVIRONMENT_MARKS.some((mark) => existsSync(join(folder, '..', mark)));
  const installation = isInEnvironment ? dirname(folder) : folder;
  return program.startsWith('/usr/') || join(homedir(), '/').startsWith(join(installation, '/'))
    ? []
    : [installation];
}

/** The file that an engine is to serve. Null for an engine that serves the whole folder. */
export function chooseModelFile(
  { model_file: pattern }: EngineSettings,
  { files, num_files }: Model,
  chosen: string | undefined,
): string | null {
  if (pattern === undefined) {
    if (chosen === undefined) return null;
    throw invalidField(
      'model_file',
      "has no effect, since this engine serves the model's whole folder. Remove it.",
    );
  }
  const paths = files.map(({ path }) => path);
  const isAllListed = paths.length === num_files;
  if (chosen !== undefined) {
    if (paths.includes(posix.normalize(chosen)) || !isAllListed) return posix.normalize(chosen);
    throw invalidField('model_file', 'is not a file of the model. Read the model to see its files.');
  }
  const [first, second] = paths.filter((path) => posix.matchesGlob(path, pattern));
  if (first === undefined) {
    if (!isAllListed)
      throw invalidField('model_file', 'is needed, since the model has too many files to search.');
    throw invalidField(
      'model',
      `has no file that matches ${pattern}, which this engine serves. Choose another model or engine.`,
    );
  }
  if (second === undefined) return first;
  throw invalidField(
    'model_file',
    `is needed, since the model has several that fit, such as ${first} and ${second}.`,
  );
}

/** Each value stays one word of the command: no shell reads it. */
export function fillIn(command: string[], values: Record<string, string | number>): string[] {
  return command.map((word) =>
    word.replace(/\{(\w+)\}/g, (whole, name) => (Object.hasOwn(values, name) ? String(values[name]) : whole)),
  );
}

/** vLLM refuses a request with tools unless it was told how the model writes a call. */
export async function findToolCallParser({ sandboxes }: EngineParts, modelId: string): Promise<string> {
  const marks = Object.keys(PARSER_BY_MARK).join('\n');
  const process = await sandboxes.spawn(inVolume(modelId, 'read', ['sh', '-c', FIND_MARKS, marks]));
  const found = (await capture(process, '', 2 * marks.length)).stdout.split('\n');
  return Object.entries(PARSER_BY_MARK).find(([mark]) => found.includes(mark))?.[1] ?? DEFAULT_PARSER;
}
