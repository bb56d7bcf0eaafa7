import { PACKAGES, withProjectDir } from './claude-code-extensions.ts';
import { type AgentSetup, PROJECT_DIR } from './options.ts';
import {
  find,
  ignore,
  isTable,
  keepKnown,
  readOrRefuse,
  readSettings,
  refuseToStart,
  type Table,
  tableOf,
  takes,
} from './project.ts';

const FILES = ['.claude/settings.json', '.claude/settings.local.json'];

/** The settings that only shape what Claude Code reads and writes. */
const HARMLESS_KEYS = [
  'attribution',
  'claudeMdExcludes',
  'includeCoAuthoredBy',
  'language',
  'outputStyle',
  'respectGitignore',
];

/** Claude Code starts programs in the folder of its settings, and calls that the project. */
const ENTER_PROJECT = `cd ${PROJECT_DIR}; export CLAUDE_PROJECT_DIR=${PROJECT_DIR};`;

interface ProjectSettings {
  /** Kept apart from the rest, since Claude Code skips a whole file for one bad value. */
  permissions: Record<'deny' | 'ask', string[]>;
  others: Table;
  disabledServers: unknown[];
}

export function projectSettings(setup: AgentSetup): ProjectSettings {
  const settings: ProjectSettings = { permissions: { deny: [], ask: [] }, others: {}, disabledServers: [] };
  const allHooks = new Map<string, unknown[]>();
  for (const path of FILES) {
    const {
      $schema: _,
      permissions = {},
      hooks,
      disabledMcpjsonServers,
      ...rest
    } = readOrRefuse(path, readSettings);
    if (!isTable(permissions)) refuseToStart(path, 'permissions is not an object');
    const { deny = [], ask = [] } = keepKnown(permissions, ['deny', 'ask'], `the permissions of ${path}`);
    settings.permissions.deny.push(...rulesOf(deny, 'deny', path));
    settings.permissions.ask.push(...rulesOf(ask, 'ask', path));
    settings.disabledServers.push(...[disabledMcpjsonServers].flat());
    Object.assign(settings.others, keepKnown(rest, [...HARMLESS_KEYS, 'disableAllHooks'], path));
    for (const [event, groups] of Object.entries(tableOf(hooks))) {
      if (!takes(setup, 'hooks', `hooks in ${path}`)) break;
      allHooks.set(event, [...(allHooks.get(event) ?? []), ...[groups].flat().map(groupInProject)]);
    }
  }
  settings.others.hooks = Object.fromEntries(allHooks);
  for (const path of find(...PACKAGES.slice(1).map((prefix) => prefix + FILES[0]))) {
    ignore(path, "Claude Code reads only the root's settings");
  }
  return settings;
}

function rulesOf(list: unknown, key: string, path: string): string[] {
  if (!Array.isArray(list)) refuseToStart(path, `permissions.${key} is not a list`);
  return list.map((rule) => {
    if (typeof rule !== 'string' || !/^[^\s()]+(\(.*\))?$/s.test(rule.trim())) {
      refuseToStart(path, `permissions.${key} has ${JSON.stringify(rule)}, which is not a rule`);
    }
    // One slash means the folder of the settings, which is no longer the project.
    return rule.trim().replace(/^(Read|Edit)\(\/(?!\/)/, `$1(/${PROJECT_DIR}/`);
  });
}

function groupInProject(group: unknown): Table {
  const { hooks = [], ...rest } = tableOf(group);
  return { ...rest, hooks: [hooks].flat().map(tableOf).map(hookInProject) };
}

function hookInProject(hook: Table): Table {
  if (hook.type !== 'command') return hook;
  return hook.args
    ? programInProject(hook)
    : { ...hook, command: `${ENTER_PROJECT} ${withProjectDir(hook.command)}` };
}

/** For a hook or an MCP server with `command` and `args`. */
export function programInProject(entry: Table): Table {
  const words = [entry.command, entry.args ?? []].flat().map(withProjectDir);
  return { ...entry, command: '/bin/sh', args: ['-c', `${ENTER_PROJECT} exec "$@"`, 'sh', ...words] };
}
