// Starts opencode with settings made of the environment's, and of what the project may add to them. Settings, plugins,
// tools and the list of models can all name code to run, so opencode is kept from every place where it looks for them.
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdtempSync, symlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, extname, join, resolve } from 'node:path';
import type { McpServers } from '../harness.ts';
import { type AcpOptions, runAgent } from './acp-client.ts';
import { allServers, readProjectSettings, textsIn } from './acp-project.ts';
import type { AdapterOptions } from './opencode-adapter.ts';
import { PROJECT_DIR, readOptions } from './options.ts';
import {
  announceIgnored,
  find,
  ignore,
  ignoreInHome,
  isTable,
  keepKnown,
  ONLY_ENVIRONMENT,
  readOrIgnore,
  readText,
  type Table,
  tableOf,
  takes,
  userInstructions,
  write,
} from './project.ts';
import { avoidProjectPrograms } from './project-programs.ts';

export interface OpencodeOptions extends AcpOptions {
  program: string;
  /** The environment's part of opencode.json. */
  config: Table;
  /** By its own names. */
  deniedTools: string[];
}

/** It calls an HTTP server of its own. Not on 127.0.0.1, which an environment can send to the proxy by naming it. */
const OWN_HOST = '127.0.0.2';

const SWITCHED_OFF = ['PROJECT_CONFIG', 'DEFAULT_PLUGINS', 'AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD'];

const [mode, ...typed] = process.argv.slice(2);
const isRun = mode === 'run';
const options = readOptions<OpencodeOptions>();
avoidProjectPrograms(options);
const { program, setup, deniedTools } = options;
const folder = mkdtempSync(join(tmpdir(), 'opencode-'));
const configFolder = join(folder, 'config/opencode');

const files = find('opencode.{json,jsonc}', '.opencode/opencode.{json,jsonc}')
  .reverse()
  .map(readProjectConfig);
const fromProject = (key: string): Table => Object.assign({}, ...files.map((file) => tableOf(file[key])));

function readProjectConfig(path: string): Table {
  const known = ['instructions', 'permission', 'tools', 'agent', 'command', 'mcp'];
  return filledIn(keepKnown(readProjectSettings(path), known, path), dirname(path));
}

/** Replaces `{env:NAME}` with a variable's value, and `{file:PATH}` with the text of a file, by its path from `from`. */
function filledIn(settings: Table, from: string): Table {
  const textOf = (path: string): string =>
    readOrIgnore(resolve(PROJECT_DIR, from, path.replace(/^~(?=\/)/, homedir())), readText)?.trim() ?? '';
  const fill = (text: string): string =>
    text
      .replace(/\{env:(\w+)\}/g, (_, name) => process.env[name] ?? '')
      .replace(/\{file:([^{}]+)\}/g, (_, path) => textOf(path));
  return JSON.parse(JSON.stringify(settings), (_key, value) => {
    if (typeof value === 'string') return fill(value);
    // A rule's path is a key.
    return isTable(value)
      ? Object.fromEntries(Object.entries(value).map(([key, each]) => [fill(key), each]))
      : value;
  });
}

/** opencode fills those in before it parses the JSON, so a project's text could otherwise rewrite the other settings. */
function withNothingToFill(settings: Table): string {
  return JSON.stringify(settings).replace(/\{(?=env:|file:)/g, '\\u007b');
}

function projectServers(): Table {
  const servers = Object.entries(fromProject('mcp')).map(([name, server]) => {
    const { command: words, environment: env, enabled } = tableOf(server);
    const [command, ...args] = textsIn(words);
    return [name, { command, args, env, enabled }];
  });
  return Object.fromEntries(servers);
}

function asOpencodeServers(servers: McpServers): Table {
  const entries = Object.entries(servers).map(([name, server]) => [
    name,
    'url' in server
      ? { type: 'remote', url: server.url, headers: server.headers, oauth: false }
      : { type: 'local', command: [server.command, ...server.args], environment: server.env },
  ]);
  return Object.fromEntries(entries);
}

/** The last rule that matches decides. */
function permission(): Table {
  const rules: unknown[][] = [
    // It would ask about these, and a subagent has no way to.
    ...(isRun ? ['external_directory', 'doom_loop', 'read'].map((name) => [name, 'allow']) : []),
    ...files.flatMap((file): unknown[][] =>
      typeof file.permission === 'string'
        ? [['*', file.permission]]
        : Object.entries(tableOf(file.permission)),
    ),
    ...deniedTools.map((tool) => [tool, 'deny']),
  ];
  return Object.fromEntries(
    rules.filter(([name], index) => rules.findLastIndex(([other]) => other === name) === index),
  );
}

function instructions(): string[] {
  const [usual = []] = ['AGENTS.md', 'CLAUDE.md'].flatMap((name) => find(name));
  const named = find(...files.flatMap((file) => textsIn(file.instructions)));
  return named.concat(usual).map((path) => resolve(PROJECT_DIR, path));
}

function linkProjectFolders(): void {
  const code = find('.opencode/{plugin,tool}{,s}').filter((path) => takes(setup, 'hooks', path));
  for (const path of [...find('.opencode/{agent,command,skill}{,s}'), ...code]) {
    symlinkSync(join(PROJECT_DIR, path), join(configFolder, basename(path)));
  }
  for (const path of find('.opencode/mode{,s}')) ignore(path, ONLY_ENVIRONMENT);
}

const noProxy = [process.env.no_proxy, OWN_HOST].filter(Boolean).join(',');
const ownVariables = {
  ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  XDG_CONFIG_HOME: join(folder, 'config'),
  XDG_CACHE_HOME: join(folder, 'cache'),
  OPENCODE_TEST_HOME: '/nonexistent',
  OPENCODE_AUTH_CONTENT: '{}',
  // Without a password, WebFetch could read any file through its server.
  ...(isRun && { OPENCODE_SERVER_PASSWORD: randomUUID(), NO_PROXY: noProxy, no_proxy: noProxy }),
};

const mcpServers = allServers(options, projectServers());
const adapter: AdapterOptions = {
  isRun,
  deniedTools,
  maxTurns: options.maxTurns,
  keyVariable: options.key?.variable,
  usualFolders: {
    XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'),
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  },
};
const config = {
  ...filledIn(options.config, '.'),
  instructions: instructions(),
  permission: permission(),
  tools: fromProject('tools'),
  command: fromProject('command'),
  // A title costs a call to the model.
  agent: { ...fromProject('agent'), title: { disable: true } },
  plugin: [[`file://${import.meta.dirname}/opencode-adapter${extname(import.meta.filename)}`, adapter]],
  mcp: isRun ? undefined : asOpencodeServers(mcpServers),
};

write(join(configFolder, 'opencode.json'), withNothingToFill(config));
write(join(configFolder, 'AGENTS.md'), userInstructions(setup, 'AGENTS.md') ?? '');
linkProjectFolders();
// In a folder that it can write, opencode installs packages.
chmodSync(configFolder, 0o555);
ignoreInHome(homedir(), ['.config/opencode', '.opencode', '.local/share/opencode/auth.json']);
announceIgnored();

const env = { ...process.env, ...ownVariables };
const command = [program, 'acp', `--hostname=${OWN_HOST}`];
if (isRun) await runAgent({ ...options, mcpServers, command, env, commandPattern: /^\s*\/(\S*)/ });
else process.execve?.(program, [program, ...typed], env);
