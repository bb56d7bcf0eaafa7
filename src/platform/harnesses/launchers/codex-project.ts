import { basename, join, relative } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { type AgentSetup, PROJECT_DIR } from './options.ts';
import {
  find,
  keepKnown,
  readOrIgnore,
  readOrRefuse,
  readSettings,
  readText,
  type Table,
  tableOf,
  takes,
  write,
} from './project.ts';
import { admitServers, mcpJsonServers } from './project-servers.ts';

const CONFIG = '.codex/config.toml';
const HOOKS = '.codex/hooks.json';

/** The settings that only shape what Codex reads and writes. */
const HARMLESS_KEYS = ['developer_instructions', 'model_reasoning_effort', 'model_verbosity', 'personality'];
const PROJECT_KEYS = [...HARMLESS_KEYS, 'project_doc_fallback_filenames', 'project_doc_max_bytes'];
const SUBAGENT_KEYS = [...HARMLESS_KEYS, 'name', 'description', 'model', 'nickname_candidates'];

const readToml = (path: string): Table => readSettings(path, parse);

/** What Codex would read in a folder that it trusts: one file from each folder, from the project's root down to here. */
export function projectInstructions({ project_doc_fallback_filenames: others = [] }: Table): string[] {
  const names = ['AGENTS.override.md', 'AGENTS.md', ...[others].flat().map(String)];
  const below = relative(PROJECT_DIR, process.cwd()).split('/').filter(Boolean);
  const folders = ['', ...(below[0] === '..' ? [] : below.map((_, at) => join(...below.slice(0, at + 1))))];
  return folders.flatMap((folder) => {
    const texts = names.map((name) => readOrIgnore(join(folder, name), readText));
    const text = texts.find((each) => each?.trim());
    return text ? `Instructions of the project, for ${join(PROJECT_DIR, folder)}:\n\n${text}` : [];
  });
}

/** Copies the project's rules and subagents into `target`. A rule can only forbid, since Codex never asks here. */
export function copyRulesAndSubagents(target: string): void {
  for (const path of find('.codex/rules/*.rules')) {
    write(join(target, 'rules', basename(path)), readOrRefuse(path, readText) ?? '');
  }
  for (const path of find('.codex/agents/**/*.toml')) {
    const subagent = readOrIgnore(path, readToml);
    if (subagent)
      write(join(target, path.slice('.codex/'.length)), stringify(keepKnown(subagent, SUBAGENT_KEYS, path)));
  }
}

/** What the environment takes of the project's settings. `taken` names the environment's MCP servers. */
export function projectConfig(
  setup: AgentSetup,
  taken: string[],
): { config: Table; servers: Record<string, Table> } {
  const { hooks, mcp_servers, ...rest } = readOrRefuse(CONFIG, readToml);
  const events = Object.entries({
    [CONFIG]: hooks,
    [HOOKS]: readOrIgnore(HOOKS, readSettings)?.hooks,
  }).flatMap(([path, table]) =>
    Object.entries(tableOf(table)).filter(
      ([, groups]) => Array.isArray(groups) && takes(setup, 'hooks', `hooks in ${path}`),
    ),
  );
  const merged = Array.from(
    Map.groupBy(events, ([event]) => event),
    ([event, entries]) => [event, entries.flatMap(([, groups]) => groups)],
  );
  const own = tableOf(mcp_servers);
  const servers = Object.entries(admitServers({ ...mcpJsonServers(), ...own }, setup, taken)).map(
    ([name, server]) => {
      const { cwd, enabled_tools, disabled_tools } = tableOf(own[name]);
      return [name, { ...server, cwd, enabled_tools, disabled_tools }];
    },
  );
  return {
    config: { ...keepKnown(rest, PROJECT_KEYS, CONFIG), hooks: Object.fromEntries(merged) },
    servers: Object.fromEntries(servers),
  };
}
