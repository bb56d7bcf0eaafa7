import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import gmail from '../../src/toolkits/gmail/index.ts';
import googlecalendar from '../../src/toolkits/googlecalendar/index.ts';
import { googleScope } from '../../src/toolkits/shared/google.ts';
import { ME, refusal, useScriptedGoogle, watch } from '../support/google.ts';
import googleDiscovery from '../support/programs/google-discovery.ts';

// Each tool is given all of its arguments, and each request is checked against Google's own description.

function methodsIn(resource, document) {
  const own = Object.values(resource.methods ?? {}).map((method) => {
    const pattern = `/${document.servicePath}${method.flatPath ?? method.path}`.replace(/\{\w+\}/g, '[^/:]+');
    return { ...method, document, pattern: new RegExp(`^${pattern}$`) };
  });
  return [...own, ...Object.values(resource.resources ?? {}).flatMap((inner) => methodsIn(inner, document))];
}

const METHODS = ['gmail.v1', 'calendar.v3', 'people.v1'].flatMap((name) => {
  const document = JSON.parse(readFileSync(join(googleDiscovery(), `${name}.json`), 'utf8'));
  return methodsIn(document, document);
});

function methodOf({ method, path, headers }) {
  const found = METHODS.find(
    ({ httpMethod, pattern, document }) =>
      httpMethod === method && pattern.test(path) && document.rootUrl === `https://${headers.host}/`,
  );
  if (!found) throw new Error(`Google describes no ${method} ${path}`);
  return found;
}

/** A schema of a discovery document, as a validator that allows no other field. */
function validator(schema, document) {
  const inner = (each) => z.lazy(() => validator(each, document));
  if (schema.$ref) return inner(document.schemas[schema.$ref]);
  if (schema.enum) return z.enum(schema.enum);
  if (schema.items) return z.array(inner(schema.items));
  if (schema.additionalProperties) return z.record(z.string(), inner(schema.additionalProperties));
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([name, field]) => [name, inner(field).nullish()]);
    return z.strictObject(Object.fromEntries(fields));
  }
  if (schema.type === 'integer')
    return z
      .int()
      .min(Number(schema.minimum ?? 0))
      .max(Number(schema.maximum ?? 2 ** 31));
  const formats = {
    'date-time': z.iso.datetime({ offset: true }),
    date: z.iso.date(),
    byte: z.base64url(),
    int64: z.string().regex(/^\d+$/),
  };
  return formats[schema.format] ?? z[schema.type]();
}

function check(call, scopes) {
  const { id, document, parameters = {}, request, scopes: accepted } = methodOf(call);
  for (const name of call.searchParams.keys()) {
    const parameter = parameters[name] ?? document.parameters[name];
    const values = call.searchParams.getAll(name);
    if (parameter?.location !== 'query' || (values.length > 1 && !parameter.repeated)) {
      throw new Error(`${id} does not take ${name}`);
    }
    for (const value of values)
      validator(parameter, document).parse(parameter.type === 'string' ? value : JSON.parse(value));
  }
  for (const [name, { required, location }] of Object.entries(parameters)) {
    if (required && location === 'query' && !call.searchParams.has(name))
      throw new Error(`${id} needs ${name}`);
  }
  (request ? validator(request, document) : z.undefined()).parse(call.body);
  if (!accepted.some((scope) => scopes.includes(scope))) throw new Error(`${id} needs one of ${accepted}`);
}

const headers = [{ name: 'From', value: 'ana@example.com' }];
const part = { mimeType: 'text/plain', headers, body: { attachmentId: 'a' } };
const message = {
  id: 'm',
  threadId: 't',
  internalDate: '4102444800000',
  labelIds: ['INBOX'],
  raw: '',
  payload: part,
};
const label = { id: 'Label_1', name: 'Work' };
const time = { dateTime: '2026-05-04T09:00:00Z' };
const event = { id: 'e', start: time, end: time, attendees: [{ email: ME, self: true }] };

/** By the name of the schema that Google answers with. */
const REPLIES = {
  Message: message,
  ListMessagesResponse: { messages: [message] },
  Thread: { id: 't', messages: [message] },
  ListThreadsResponse: { threads: [{ id: 't' }] },
  Draft: { id: 'd', message },
  ListDraftsResponse: { drafts: [{ id: 'd' }] },
  Label: label,
  ListLabelsResponse: { labels: [label] },
  Filter: { id: 'f' },
  Profile: { emailAddress: ME, historyId: '1' },
  ListHistoryResponse: { historyId: '2', history: [{ id: '2', messagesAdded: [{ message }] }] },
  Event: event,
  Events: { timeZone: 'UTC', items: [event], nextSyncToken: 's' },
  Calendar: { id: ME },
  CalendarList: { items: [{ id: ME, primary: true }] },
  FreeBusyResponse: { calendars: { [ME]: { busy: [] } } },
  AclRule: { id: 'r', role: 'reader', scope: { type: 'user' } },
};

function answer(call) {
  const { response, document } = methodOf(call);
  const reply = REPLIES[response?.$ref] ?? {};
  return response ? validator(response, document).parse(reply) : reply;
}

/** For the arguments whose schema alone does not give a valid value. */
const EXAMPLES = [
  [/^(.*_email|email|to|cc|bcc|.*recipients|.*attendees|items)$/, ME],
  [/^(time_?zone)$/i, 'Europe/Paris'],
  [/^(time_?min|updated_?min|start_(date)?time)$/i, '2026-05-04T09:00'],
  [/^(time_?max|end_(date)?time)$/i, '2026-05-04T10:00'],
  [/label_?ids$/i, 'Work'],
  [/^(startTime|endTime)$/, '2026-05-04T09:00:00Z'],
  [/^recurrence$/, 'RRULE:FREQ=DAILY'],
  [/^mimetype$/, 'text/plain'],
];

/** Every argument at once. The `turn` picks among choices and limits, so that some turn sends each. */
function example(schema, turn, name = '') {
  const pick = (choices) => choices[turn % choices.length];
  if (schema.anyOf) return example(pick(schema.anyOf), turn, name);
  if (schema.enum) return pick(schema.enum);
  if ('const' in schema) return schema.const;
  if (schema.type === 'array') return [example(schema.items, turn, name)];
  if (schema.type === 'object') {
    return Object.fromEntries(
      Object.entries(schema.properties ?? {}).map(([key, inner]) => [key, example(inner, turn, key)]),
    );
  }
  if (schema.type === 'boolean') return pick([true, false]);
  if (schema.type !== 'string') return pick([schema.minimum ?? 1, schema.maximum ?? 1]);
  const [, value = 'text'] = EXAMPLES.find(([pattern]) => pattern.test(name)) ?? [];
  return value;
}

const TURNS = [0, 1, 2, 3, 4, 5];

describe.each([gmail, googlecalendar])('$name', (toolkit) => {
  it("sends only what Google describes, within each tool's scopes and true to its tags", async () => {
    const { run, calls } = await useScriptedGoogle(toolkit, answer);
    for (const { slug, inputSchema, scopes, tags } of toolkit.tools) {
      for (const turn of TURNS) await run(slug.slice(toolkit.slug.length + 1), example(inputSchema(), turn));
      const sent = calls.splice(0);
      for (const call of sent) expect(() => check(call, scopes), slug).not.toThrow();
      const writes = sent.filter(({ method, path }) => method !== 'GET' && !path.endsWith('/freeBusy'));
      expect(tags.includes('readOnlyHint'), slug).toBe(writes.length === 0);
      if (writes.some(({ method }) => method === 'DELETE')) expect(tags, slug).toContain('destructiveHint');
      if (!scopes.includes('https://mail.google.com/')) {
        for (const call of sent) expect(() => check(call, toolkit.auth[0].scopes), slug).not.toThrow();
      }
      if (writes.length === 0 && toolkit === gmail && !slug.includes('PEOPLE')) {
        expect(scopes, slug).toEqual([googleScope('gmail.readonly')]);
      }
    }
  });

  it('polls only as Google describes, before and after its place is forgotten', async () => {
    let isForgotten = false;
    const { app, calls } = await useScriptedGoogle(toolkit, (call) => {
      const { syncToken, startHistoryId } = call.query;
      return isForgotten && (syncToken ?? startHistoryId) ? refusal(syncToken ? 410 : 404) : answer(call);
    });
    for (const { slug, configSchema, scopes } of toolkit.triggers) {
      const poll = await watch(toolkit, slug, app, example(configSchema(), 0));
      for (isForgotten of [false, true]) await poll();
      for (const call of calls.splice(0)) expect(() => check(call, scopes), slug).not.toThrow();
    }
    expect(await toolkit.identify(app)).toEqual({ name: ME });
    for (const call of calls) check(call, toolkit.auth[0].scopes);
  });
});

it.each([
  [{ path: '/gmail/v1/users/me/mail' }, 'describes no'],
  [
    { path: '/gmail/v1/users/me/messages', searchParams: new URLSearchParams('query=a') },
    'does not take query',
  ],
  [{ path: '/gmail/v1/users/me/labels', method: 'POST', body: { title: 'a' } }, 'Unrecognized key'],
  [{ path: '/gmail/v1/users/me/messages/m', method: 'DELETE' }, 'needs one of'],
])('would notice %j', (call, message) => {
  const request = {
    method: 'GET',
    headers: { host: 'gmail.googleapis.com' },
    searchParams: new URLSearchParams(),
    ...call,
  };
  expect(() => check(request, [googleScope('gmail.modify')])).toThrow(message);
});
