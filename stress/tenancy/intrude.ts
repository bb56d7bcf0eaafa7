import { ENGINE } from '../support/api.ts';
import { filledIn, requestsFor, slotsIn } from './requests.ts';
import { THINGS } from './things.ts';
import { newWorkspace } from './workspace.ts';

const OWNER = 'jackdawquiz';
/** What changes with no request: clocks, and the note of a refused delivery, which is kept for the owner. */
const TICKING = /"(\w*seconds|\w*poll\w*_at)":[^,}]+|"last_refusal":(null|\{.*?\})/g;
const GENERATED = /\b[a-z]+_[0-9a-z]{20,}|[0-9a-f-]{32,}|\d{4}-\d\d-\d\dT[\d:.]+Z/g;

/** Every non-empty choice among `slots`. */
const choicesOf = (slots) =>
  Array.from({ length: 2 ** slots.length - 1 }, (_, at) =>
    slots.filter((_slot, bit) => (at + 1) & (1 << bit)),
  );

/** Or a reply would show a name of the owner's that the intruder has itself stored, as text. */
const turnOf = ({ method, takesTheName }) => (method === 'GET' ? 0 : takesTheName ? 2 : 1);

/** Like `value` in form, and the name of nothing. */
const ghostOf = (value) =>
  value.toLowerCase().startsWith(OWNER) ? value.replace('0', '9') : value.slice(0, -8) + '9'.repeat(8);

/**
 * Tries every route with each kind of key of one workspace, and the ids of another, alone and mixed with its own.
 * Each reply must be the one that an id of nothing gets. Then the owner sends the same, and must get through.
 */
export async function tryEveryRoute(operator, { app, tokens }, isWanted = () => true) {
  const { routes, requests: all, gaps } = requestsFor(await operator.get('/openapi.json'));
  const requests = all.filter(({ path }) => isWanted(path));
  const over = new AbortController();
  const owner = await newWorkspace(operator, OWNER, { app, signal: over.signal });
  const intruder = await newWorkspace(operator, 'trespasser', { app, signal: over.signal });
  for (const kind of Object.keys(THINGS)) await Promise.all([owner.need(kind), intruder.need(kind)]);
  for (const request of requests) {
    const slots = slotsIn([request.path, request.query, request.body]);
    const [owners, intruders] = await Promise.all([
      valuesOf(owner, [...slots, ...slotsIn(request.ownersPath)]),
      // Its own things are needed only beside the owner's.
      valuesOf(intruder, slots.length > 1 ? slots : []),
    ]);
    Object.assign(request, { slots, owners, intruders });
  }
  const keys = {
    admin: intruder.api.key,
    member: (await intruder.api.post('/v1/api_keys', { name: 'member', kind: 'member' })).key,
    tool_session: (
      await intruder.api.post(`${ENGINE}/tool_router/session/${await intruder.need('toolSession')}/keys`)
    ).key,
  };

  async function send(workspace, key, request, values) {
    const { path, body } = filledIn(request, { $app: app.url, ...values });
    const headers = {
      ...(request.kinds.length === 0 && (await workspace.browser())),
      ...request.headers?.(workspace),
    };
    const reply = await operator.as(key).open(request.method, path, body, { headers });
    let text = '';
    for await (const chunk of reply.body) {
      text += chunk;
      if (request.path.endsWith('/stream')) break;
    }
    if (request.next) return send(workspace, key, { ...request, next: undefined, ...request.next }, values);
    const echoless = Object.values(values).reduce(
      (rest, value) => rest.replace(new RegExp(RegExp.escape(value), 'gi'), ''),
      text,
    );
    const gist = `${reply.statusCode} ${echoless.replace(GENERATED, '')}`;
    return {
      status: reply.statusCode,
      text,
      echoless,
      gist,
      sent: `${request.method} ${path} ${JSON.stringify(body) ?? ''}`.slice(0, 200),
    };
  }

  const leaks = [];
  let tries = 0;
  async function intrude(request, key, foreign) {
    const sendWith = (change) => {
      const taken = Object.fromEntries(foreign.map((slot) => [slot, change(request.owners[slot])]));
      return send(intruder, key, request, { $name: intruder.newName(), ...request.intruders, ...taken });
    };
    const reply = await sendWith((value) => value);
    tries++;
    const leak = (problem) =>
      leaks.push(`${reply.sent}: ${problem}: ${reply.status} ${reply.text.slice(0, 300)}`);
    if (request.refusal) {
      if (reply.status !== request.refusal) leak('not refused');
    } else if (owner.marksIn(reply.echoless).length > 0) leak(`shows ${owner.marksIn(reply.echoless)}`);
    else if (foreign.length > 0 && reply.gist !== (await sendWith(ghostOf)).gist)
      leak('unlike an unknown id');
    if (reply.status >= 500 && !request.status?.includes(reply.status)) leak('fails');
    request.intrudersGist ??= reply.gist;
  }

  const readings = requests.filter(
    ({ method, kinds, path, isNobodys }) =>
      method === 'GET' && kinds.includes('admin') && !isNobodys && !/\/(stream|files)$|\/v3\//.test(path),
  );
  const readAll = () =>
    Array.fromAsync(readings, async (request) => {
      const { sent, text } = await send(owner, owner.api.key, request, request.owners);
      return { sent, text: text.replace(TICKING, '') };
    });

  const before = await readAll();
  tokens.length = 0;
  for (const request of requests.toSorted((a, b) => turnOf(a) - turnOf(b))) {
    for (const [kind, key] of Object.entries(keys)) {
      if (kind !== 'admin' && !request.kinds.includes(kind)) continue;
      for (const foreign of request.slots.length > 0 ? choicesOf(request.slots).reverse() : [[]])
        await intrude(request, key, foreign);
    }
  }
  const changes = [
    ...tokens.filter((token) => token.includes(owner.word)).map((token) => `The app was sent ${token}`),
    ...(await readAll())
      .filter(({ text }, at) => text !== before[at].text)
      .map(({ sent }) => `${sent} changed`),
  ];

  const unreached = [];
  for (const request of requests) {
    const key = request.kinds.length > 0 && !request.kinds.includes('admin') ? operator.key : owner.api.key;
    const reply = await send(
      owner,
      key,
      { ...request, path: request.ownersPath },
      { $name: owner.newName(), ...request.owners },
    );
    const isAnswered =
      request.status?.includes(reply.status) ??
      (reply.status < 400 && !/"(successful":false|isError":true)/.test(reply.text));
    const isOwners =
      request.slots.length > 0 ? reply.gist !== request.intrudersGist : owner.marksIn(reply.text).length > 0;
    if (!isAnswered || !(isOwners || request.isNobodys))
      unreached.push(`${reply.sent}: ${reply.status} ${reply.text.slice(0, 300)}`);
  }
  over.abort();
  return { routes, tries, gaps, leaks, changes, unreached };
}

async function valuesOf(workspace, slots) {
  const values = {};
  for (const slot of slots) {
    const [, isNew, kind] = /<(new )?(\w+)>/.exec(slot);
    values[slot] ??= await (isNew ? workspace.make(kind) : workspace.need(kind));
  }
  return values;
}
