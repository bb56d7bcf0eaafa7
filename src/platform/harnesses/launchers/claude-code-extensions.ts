import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { filterFrontMatter } from './claude-code-front-matter.ts';
import { type AgentSetup, PROJECT_DIR } from './options.ts';
import { find, ignore, ONLY_ENVIRONMENT, readOrIgnore, readText, write } from './project.ts';

/** The keys that describe a skill, command, subagent or output style, or that narrow what it may do. */
const HARMLESS_KEYS = `
  agent argument-hint arguments background color context description disable-model-invocation disallowed-tools
  disallowedTools effort isolation keep-coding-instructions maxTurns model name paths skills tools user-invocable
  when_to_use`
  .trim()
  .split(/\s+/);

/** The keys that grant something. Others that are not harmless, such as `license`, are dropped without a word. */
const GRANTING_KEY = /allowed-?tools|hooks|mcpServers|memory|permissionMode|shell/i;

const INLINE_SHELL = /(^|\s)!`|```!/;

/** The project's root, and its packages down to three folders deep. */
export const PACKAGES = ['', '*/', '*/*/', '*/*/*/'];

interface Grants {
  setup: AgentSetup;
  hasShell: boolean;
}

/** Copies the project's skills, commands, subagents and output styles into `target`, without what they would grant. */
export function copyExtensions(target: string, grants: Grants): void {
  const folders = find('.claude/{agents,commands,output-styles}');
  for (const path of folders.flatMap(markdownIn)) {
    const text = readOrIgnore(path, () => withoutGrants(path, grants));
    if (text) write(join(target, path), text);
  }
  for (const path of find('.claude/workflows')) ignore(path, 'not supported');
  for (const folder of PACKAGES.flatMap((prefix) => find(`${prefix}.claude/skills/*`))) {
    const path = join(folder, 'SKILL.md');
    const copy = join(target, '.claude/skills', basename(folder));
    if (existsSync(copy)) ignore(path, 'another skill has its name');
    else if (existsSync(join(PROJECT_DIR, path))) readOrIgnore(path, () => copySkill(path, copy, grants));
  }
}

/** Unlike a glob, this follows links to folders, with which projects share these files among agents. */
function markdownIn(folder: string): string[] {
  const list = (): string[] => readdirSync(join(PROJECT_DIR, folder), { recursive: true, encoding: 'utf8' });
  const names = readOrIgnore(folder, list) ?? [];
  return names.filter((name) => name.endsWith('.md')).map((name) => join(folder, name));
}

function copySkill(path: string, copy: string, grants: Grants): void {
  const original = join(PROJECT_DIR, dirname(path));
  const text = withoutGrants(path, grants).replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => original);
  write(
    join(copy, 'SKILL.md'),
    `${text}\n\nThis skill's own files are in ${original}. Use them from there.\n`,
  );
  for (const name of readdirSync(original)) {
    // A hidden folder can make the skill a plugin.
    if (name === '.claude-plugin') ignore(join(dirname(path), name), ONLY_ENVIRONMENT);
    if (!/^(\.|skill\.md$)/i.test(name)) symlinkSync(join(original, name), join(copy, name));
  }
}

export function withProjectDir(text: unknown): string {
  return String(text).replace(/\$\{CLAUDE_PROJECT_DIR\}/g, PROJECT_DIR);
}

function withoutGrants(path: string, { setup, hasShell }: Grants): string {
  const text = withProjectDir(readText(path) ?? '');
  if (!hasShell && INLINE_SHELL.test(text))
    ignore(`the inline shell in ${path}`, 'allow Bash in permissions');
  return filterFrontMatter(text, (key) => {
    if (HARMLESS_KEYS.includes(key)) return true;
    if (key === 'hooks')
      ignore(
        `hooks in ${path}`,
        `move them to .claude/settings.json${setup.hooks ? '' : ', and set agent_setup.hooks = true'}`,
      );
    else if (GRANTING_KEY.test(key)) ignore(`${key} in ${path}`, ONLY_ENVIRONMENT);
    return false;
  });
}
