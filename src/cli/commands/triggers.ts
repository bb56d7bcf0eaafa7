import type { Firing, Trigger, TriggerTypeInfo } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { plain, print, styled } from '../terminal.ts';
import {
  type Columns,
  clipped,
  type OutputOptions,
  printJson,
  printList,
  printResult,
  reportList,
} from './output.ts';
import { argumentsFrom, fieldsOf, typesOf } from './tool-arguments.ts';

const DESCRIPTION_WIDTH = 70;
const PROMPT_WIDTH = 100;
const FIRING_COLUMNS: Columns<Firing> = {
  FIRING: ({ id }) => id,
  AT: ({ created_at }) => created_at,
  STATUS: ({ status, run_status }) => run_status ?? status,
  SESSION: ({ session_id, error }) => session_id ?? error?.message,
};

export function sourceOf({ trigger_slug, trigger_config, cron, timezone }: Trigger): string {
  if (cron) return `${cron} (${timezone})`;
  return [
    trigger_slug,
    ...Object.entries(trigger_config ?? {}).map(([key, value]) => `${key}=${value}`),
  ].join(' ');
}

export function list(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.triggers.list(),
    {
      NAME: ({ name }) => name,
      STATUS: ({ status }) => status,
      'FIRES ON': sourceOf,
      PERSON: ({ person_email }) => person_email,
      ERROR: ({ error }) => error?.code,
    },
    'No triggers yet. See how to make one with: tollgate triggers --help',
  );
}

export async function show(name: string, options: OutputOptions & { limit: number }): Promise<void> {
  const [trigger, firings] = await withClient(options, (client) =>
    Promise.all([client.triggers.get(name), client.triggers.firings(name, { limit: options.limit })]),
  );
  if (options.json) return printJson({ ...trigger, firings });
  const facts = {
    Version: String(trigger.version),
    'Made by': trigger.person_email,
    'Fires on': sourceOf(trigger),
    Account: trigger.account_id,
    'Last poll': trigger.last_polled_at,
    'Next tick': trigger.status !== 'paused' && trigger.next_tick_at,
    Environment: trigger.environment_id,
    Prompt: clipped(trigger.prompt, PROMPT_WIDTH),
    Limits: `${trigger.max_concurrent_runs} at once, ${trigger.max_runs_per_hour} an hour`,
    Error: trigger.error?.message,
  };
  print(`${styled('bold', trigger.name)} (${trigger.id}, ${trigger.status})`);
  for (const [label, value] of Object.entries(facts)) if (value) print(plain(`${label.padEnd(12)} ${value}`));
  print();
  printList(firings, FIRING_COLUMNS, 'It has not fired lately.');
}

export async function fire(
  name: string,
  words: string[],
  options: OutputOptions & { again?: string },
): Promise<void> {
  const firing = await withClient(options, async (client) => {
    const { trigger_slug } = await client.triggers.get(name);
    if (trigger_slug && words.length === 0 && !options.again) {
      throw new CliError(
        `Give an event as key=value pairs, or --again with a firing's id. See its fields with: tollgate triggers types ${trigger_slug}`,
      );
    }
    const fields = trigger_slug ? (await client.triggers.type(trigger_slug)).payload : {};
    const data = words.length > 0 ? await argumentsFrom(words, fields) : undefined;
    return client.triggers.fire(name, { data, firing_id: options.again });
  });
  printResult(options, firing, `Queued ${firing.id}. Follow it with: tollgate triggers show ${name}`);
}

export async function act(action: 'pause' | 'resume', name: string, options: OutputOptions): Promise<void> {
  const trigger = await withClient(options, (client) => client.triggers[action](name));
  printResult(
    options,
    trigger,
    `${trigger.name} is ${trigger.status}.${trigger.error ? ` ${trigger.error.message}` : ''}`,
  );
}

export async function remove(name: string, options: OutputOptions): Promise<void> {
  const deleted = await withClient(options, (client) => client.triggers.delete(name));
  printResult(options, deleted, `Deleted ${name}.`);
}

export async function types(name: string | undefined, options: OutputOptions): Promise<void> {
  const found = await withClient<TriggerTypeInfo | TriggerTypeInfo[]>(options, (client) =>
    name && /_.*_/.test(name) ? client.triggers.type(name) : client.triggers.types({ toolkit: name }),
  );
  if (options.json) return printJson(found);
  if (!Array.isArray(found)) return printType(found);
  printList(
    found,
    {
      TYPE: ({ slug }) => slug,
      BY: ({ type }) => (type === 'webhook' ? 'poll, webhook' : 'poll'),
      'FIRES WHEN': ({ description }) => clipped(description, DESCRIPTION_WIDTH),
    },
    'That app has no triggers. See those that do with: tollgate triggers types',
  );
}

function printType({ slug, description, instructions, config, payload }: TriggerTypeInfo): void {
  print(styled('bold', slug));
  print(plain(`${description}\n${instructions}`));
  for (const [heading, schema] of Object.entries({ CONFIG: config, FIELD: payload })) {
    const required = [schema.required].flat();
    print();
    printList(
      [...fieldsOf(schema)],
      {
        [heading]: ([key]) => key,
        TYPE: ([, field]) => typesOf(field).join(' or '),
        [heading === 'CONFIG' ? 'REQUIRED' : 'ALWAYS']: ([key]) => (required.includes(key) ? 'yes' : ''),
        DESCRIPTION: ([, field]) =>
          `${field.description ?? ''}${field.default === undefined ? '' : ` Default: ${field.default}.`}`.trim(),
      },
      'None.',
    );
  }
}
