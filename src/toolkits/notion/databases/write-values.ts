import { z } from 'zod';
import { isContainer, isJsonObject, isNumberText, numberFrom } from '../../../base/json.ts';
import { didYouMean } from '../../../base/nearest.ts';
import type { App } from '../../../engine/toolkit/app.ts';
import { lazily } from '../../../engine/toolkit/schema.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import { invalidArguments } from '../../builder/fields.ts';
import { everyItem, getPage, type Item, ignoringOtherKind, send } from '../api.ts';
import { inOneRun, isLinkable, richText } from '../content/rich-text.ts';
import { externalFile, idIn, text } from '../fields.ts';
import { type Columns, columnIn, getDataSource } from './sources.ts';

const MAX_FILE_NAME_LENGTH = 100;
const DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d[\d:.]*(Z|[+-]\d\d:?\d\d)?)?$/;

type Values = [name: string, value: unknown][];

/** Values by name, or Composio's list of them. The column's real type is used, whatever the list says. */
export const valuesArgument = z
  .union([
    z.record(z.string(), z.unknown()),
    z.array(z.strictObject({ name: text, type: z.string().optional(), value: z.unknown() })),
  ])
  .transform(
    (given): Values =>
      Array.isArray(given) ? given.map(({ name, value }) => [name, value]) : Object.entries(given),
  )
  .describe(
    'Plain values by column name, such as {"Name": "Launch", "Status": "Done", "Tags": ["web"], "Due": "2026-01-31", "Owner": ["mona@example.com"]}. ' +
      'A relation takes page ids, a range of dates is "START/END", and null clears.',
  );

interface Target {
  name: string;
  column: Item;
  users(): Promise<Item[]>;
  /** Throws, saying what the value should be. */
  refuse(expected: string): never;
}

const isEmpty = (value: unknown): boolean => value === null || value === '';

function listIn(value: unknown): unknown[] {
  if (typeof value !== 'string') return [value ?? []].flat();
  return value.split(',').flatMap((part) => part.trim() || []);
}

function textIn(value: unknown, { refuse }: Target): string {
  return isContainer(value) ? refuse('text') : String(value ?? '');
}

/** Matches an existing option in any letter case. Notion would otherwise refuse the value, or add a second option. */
function option(value: unknown, target: Target): unknown {
  if (isJsonObject(value)) return value;
  const written = textIn(value, target).trim();
  const { options } = (target.column[target.column.type] ?? {}) as { options?: { name: string }[] };
  const names = options?.map(({ name }) => name) ?? [];
  const name =
    names.find((each) => each === written) ??
    names.find((each) => each.toLowerCase() === written.toLowerCase());
  if (!name && options && target.column.type === 'status') target.refuse(`one of: ${names.join(', ')}`);
  return { name: name ?? written };
}

function date(value: unknown, target: Target): unknown {
  if (isJsonObject(value)) return value;
  const parts = typeof value === 'string' ? value.split(/[/,]/).map((part) => part.trim()) : listIn(value);
  const [start, end = null] = parts;
  const isValid = parts.length <= 2 && parts.every((part) => DATE.test(String(part)));
  return isValid && start
    ? { start, end }
    : target.refuse(
        'a date such as "2026-01-31", a time such as "2026-01-31T09:00:00-05:00", or "START/END"',
      );
}

async function person(value: unknown, target: Target): Promise<ToolData> {
  const written = textIn(isJsonObject(value) ? value.id : value, target);
  const id = idIn(written);
  if (id) return { id };
  const users = await target.users();
  const namesOf = (user: Item): string[] =>
    [user.name, isJsonObject(user.person) && user.person.email].filter((name) => typeof name === 'string');
  const [only, ...others] = users.filter((user) =>
    namesOf(user).some((name) => name.toLowerCase() === written.toLowerCase()),
  );
  if (only && others.length === 0) return { id: only.id };
  const problem = only
    ? `Several people are called "${written}".`
    : `Nobody is called "${written}".${didYouMean(written, users.flatMap(namesOf))}`;
  throw invalidArguments(`${problem} For "${target.name}", give an email or an id from NOTION_LIST_USERS.`);
}

function file(value: unknown, target: Target): unknown {
  if (isJsonObject(value) && !('url' in value)) return value;
  const url = textIn(isJsonObject(value) ? value.url : value, target);
  if (!isLinkable(url))
    return { file_upload: { id: idIn(url) ?? target.refuse('URLs or the ids of uploads') } };
  const name = (isJsonObject(value) && value.name) || new URL(url).pathname.split('/').at(-1) || url;
  // A signed link is to a file that Notion holds. As an external link it would stop working within the hour.
  const source = url.includes('X-Amz-Signature=') ? { file: { url } } : externalFile(url);
  return { name: String(name).slice(0, MAX_FILE_NAME_LENGTH), ...source };
}

function toNotionValue(value: unknown, target: Target): unknown {
  switch (target.column.type) {
    case 'title':
    case 'rich_text':
      return inOneRun(
        Array.isArray(value) && value.every(isJsonObject) ? value : richText(textIn(value, target)),
        `"${target.name}"`,
      );
    case 'number': {
      const written = textIn(value, target).trim();
      if (!written) return null;
      if (isNumberText(written)) return numberFrom(written);
      return Number.isFinite(Number(written)) ? Number(written) : target.refuse('a number such as 1234.5');
    }
    case 'checkbox':
      if (/^(true|yes|1)$/i.test(String(value))) return true;
      return /^(false|no|0|null|)$/i.test(String(value)) ? false : target.refuse('true or false');
    case 'select':
    case 'status':
      return isEmpty(value) ? null : option(value, target);
    case 'multi_select':
      return listIn(value).map((each) => option(each, target));
    case 'date':
      return isEmpty(value) ? null : date(value, target);
    case 'people':
      return Promise.all(listIn(value).map((each) => person(each, target)));
    case 'relation':
      return listIn(value).map((each) => ({
        id: idIn(String(isJsonObject(each) ? each.id : each)) ?? target.refuse('the ids or links of pages'),
      }));
    case 'files':
      return listIn(value).map((each) => file(each, target));
    case 'url':
    case 'email':
    case 'phone_number':
      return textIn(value, target) || null;
    default:
      return target.refuse('left out, as it cannot be set this way');
  }
}

/** Values in the form that Notion takes. One that is already in that form passes as it is. */
export async function toProperties(app: App, columns: Columns, values: Values): Promise<ToolData> {
  const users = lazily(() =>
    Array.fromAsync(everyItem((query) => send(app, { method: 'GET', path: '/v1/users', query }))),
  );
  const properties: Values = [];
  for (const [written, value] of values) {
    const [name, column] = columnIn(columns, written);
    const refuse = (expected: string): never => {
      throw invalidArguments(`The ${column.type} property "${name}" must be ${expected}.`);
    };
    if (value === undefined) refuse('given a value, or null to clear it');
    const isWrapped = isJsonObject(value) && column.type in value;
    properties.push([
      name,
      isWrapped ? value : { [column.type]: await toNotionValue(value, { name, column, users, refuse }) },
    ]);
  }
  return Object.fromEntries(properties);
}

/** `toProperties` for an existing page. It fetches the page's database, since only that lists the columns' options. */
export async function changesTo(
  app: App,
  pageId: string,
  values: Values = [],
): Promise<ToolData | undefined> {
  if (values.length === 0) return undefined;
  const page = await getPage(app, pageId);
  const source = isJsonObject(page.parent) && page.parent.data_source_id;
  const described = source ? await getDataSource(app, String(source)).catch(ignoringOtherKind) : undefined;
  return toProperties(app, (described ?? page).properties ?? {}, values);
}
