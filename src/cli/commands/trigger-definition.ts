import { readFile } from 'node:fs/promises';
import { dataFolder } from '../../base/data-folder.ts';
import type { Tollgate, TriggerChanges } from '../../client/index.ts';
import { chosenServer, withClient } from '../connection.ts';
import { findSaved, readEnvironmentFile, saveFile, versionSeenBy } from '../environment-file.ts';
import { CliError, unreadable } from '../exit.ts';
import { orAskToReplace } from '../prompts.ts';
import { runningServers } from '../running-servers.ts';
import { note } from '../terminal.ts';
import { type OutputOptions, printResult } from './output.ts';
import { argumentsFrom } from './tool-arguments.ts';
import { sourceOf } from './triggers.ts';

interface Settings extends OutputOptions {
  baseVersion?: number;
  account?: string;
  cron?: string;
  timezone?: string;
  prompt?: string;
  promptFile?: string;
  file?: string;
  environment?: string;
  atOnce?: number;
  perHour?: number;
  keep?: number;
  cap?: number;
  budget?: number;
}

export async function create(
  name: string,
  words: string[],
  options: Settings & { on?: string },
): Promise<void> {
  const { on, cron, environment, file = 'environment.toml' } = options;
  if (!on && !cron)
    throw new CliError('Say when it fires: --on TYPE for an event in an app, or --cron SCHEDULE.');
  if (!on && words.length > 0) {
    throw new CliError('A schedule takes no key=value pairs. Put the schedule and the prompt in quotes.');
  }
  const { prompt, ...changes } = await changesOf(options);
  if (prompt === undefined)
    throw new CliError('Say what the agent is to do, with --prompt or --prompt-file.');

  const trigger = await withClient(options, async (client) => {
    const config = on && (await argumentsFrom(words, (await client.triggers.type(on)).config));
    return client.triggers.create({
      ...changes,
      name,
      prompt,
      environment_id: environment ?? (await savedEnvironment(client, file)),
      ...(config
        ? { trigger_slug: on, trigger_config: config }
        : { timezone: changes.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone }),
    });
  });
  const next = trigger.next_tick_at ? ` It first fires at ${trigger.next_tick_at}.` : '';
  printResult(options, trigger, `Created ${trigger.name}, on ${sourceOf(trigger)}.${next}`);
  if (trigger.error) note(`It cannot work yet. ${trigger.error.message}`);
  if (!(await chosenServer(options)) && (await runningServers(dataFolder(options.dataDir))).length === 0) {
    note('No server is running, so it starts no runs yet. Start one with: tollgate serve');
  }
}

export async function update(name: string, options: Settings): Promise<void> {
  const { environment, file } = options;
  const changes = await changesOf(options);
  if (!environment && !file && Object.values(changes).every((value) => value === undefined)) {
    throw new CliError('Nothing to change. See what can be with: tollgate triggers update --help');
  }
  const trigger = await withClient(options, async (client) => {
    const environment_id = file ? await savedEnvironment(client, file, name) : environment;
    return orAskToReplace(
      (base_version) => client.triggers.update(name, { ...changes, environment_id, base_version }),
      options.baseVersion,
      `See it as it is now with: tollgate triggers show ${name}`,
    );
  });
  printResult(options, trigger, `Updated ${trigger.name}.`);
  if (trigger.error) note(`It is still failing. ${trigger.error.message}`);
}

async function changesOf(settings: Settings): Promise<TriggerChanges> {
  const { account, cron, timezone, prompt, promptFile, ...limits } = settings;
  return {
    account,
    cron,
    timezone,
    prompt: promptFile === undefined ? prompt : await readPrompt(promptFile),
    max_concurrent_runs: limits.atOnce,
    max_runs_per_hour: limits.perHour,
    keep_session_minutes: limits.keep,
    tool_call_cap: limits.cap,
    budget_usd: limits.budget,
  };
}

async function readPrompt(path: string): Promise<string> {
  const bytes = await readFile(path).catch(unreadable(path, 'Check --prompt-file.'));
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new CliError(`${path} is not UTF-8. Save it again with UTF-8 as its encoding.`);
  }
}

/**
 * A trigger needs a saved environment, but saving must not change what others use. So the file replaces a saved
 * version without asking only if it was made from that version, and `trigger` is its only user.
 */
async function savedEnvironment(client: Tollgate, path: string, trigger?: string): Promise<string> {
  const file = await readEnvironmentFile(path);
  const existing = await findSaved(client, file);
  const users = existing ? await client.environments.dependents(existing.id) : [];
  const others = users.filter(({ id, name }) => id !== trigger && name !== trigger).map(({ name }) => name);
  const isOnlyUser = users.length === 1 && others.length === 0;
  if (others.length > 0) note(`These triggers use ${existing?.name} too: ${others.join(', ')}.`);
  const advice = `Give ${path} another name, use the saved one with --environment NAME, or first change it for everyone with: tollgate env save ${path}`;
  const saved = await saveFile(client, file, isOnlyUser ? await versionSeenBy(file, existing) : 0, advice);
  if (saved.version !== existing?.version)
    note(`Saved the environment ${saved.name} as version ${saved.version}.`);
  return saved.id;
}
