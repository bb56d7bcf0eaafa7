import { ENGINE, eventually } from '../support/api.ts';
import { requestsFor, slotsIn } from './requests.ts';
import { send } from './send.ts';
import { THINGS } from './things.ts';
import { newWorkspace } from './workspace.ts';

/** Far from every slug of the catalog, so that no "did you mean" tells a name from its ghost. */
export const OWNER = 'jackdawquiz';
/** What changes with no request: clocks, and the note of a refused delivery, which is kept for the owner. */
const TICKING = /"(\w*seconds|\w*poll\w*_at|position)":[^,}]+|"last_refusal":(null|\{.*?\})/g;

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
  await fillSlots(owner, intruder, requests);

  const { firstReplies, ...findings } = await watchIntrusion(owner, tokens, requests, async () =>
    intrude(owner, intruder, await keysOf(intruder), requests),
  );
  const unreached = await unreachedBy(owner, operator, requests, firstReplies);
  over.abort();
  return { routes, gaps, ...findings, unreached };
}

/** Adds to what `intrusion` finds the `changes` that it made to the owner's things, and each use of the owner's tokens. */
export async function watchIntrusion(owner, tokens, requests, intrusion) {
  await untilFed(owner.api);
  const before = await readEverything(owner, requests);
  tokens.length = 0;
  const findings = await intrusion();
  const after = await readEverything(owner, requests);
  const changes = [
    ...tokens.filter((token) => token.includes(owner.word)).map((token) => `The app was sent ${token}`),
    ...after.filter(({ steady }, at) => steady !== before[at].steady).map(({ summary }) => summary),
  ];
  return { ...findings, changes };
}

/** The feed is a moment behind the list, and its catching up must not pass for a change. */
async function untilFed(api) {
  const countAt = async (path) => (await api.get(`/v1/tool_calls${path}limit=1000`)).data.length;
  await eventually(async () => (await countAt('/feed?position=0&')) === (await countAt('?')));
}

/** The requests that fail for the owner too, and so prove nothing. */
export async function unreachedBy(owner, operator, requests, firstReplies) {
  const unreached = [];
  for (const request of requests) {
    const key = request.kinds.length > 0 && !request.kinds.includes('admin') ? operator.key : owner.api.key;
    const reply = await send(owner, key, { ...request, path: request.ownersPath }, request.owners);
    const isOwners =
      request.slots.length > 0
        ? reply.gist !== firstReplies.get(request).gist
        : owner.marksIn(reply.text).length > 0;
    if (!isAnswered(request, reply) || !(isOwners || request.isNobodys)) unreached.push(reply.summary);
  }
  return unreached;
}

/** Gives each request the values of its slots, for both sides. */
export async function fillSlots(owner, intruder, requests) {
  for (const request of requests) {
    const slots = slotsIn([request.path, request.query, request.body]);
    const [owners, intruders] = await Promise.all([
      owner.valuesFor([...slots, ...slotsIn(request.ownersPath)]),
      // Its own things are needed only beside the owner's.
      intruder.valuesFor(slots.length > 1 ? slots : []),
    ]);
    Object.assign(request, { slots, owners, intruders });
  }
}

/** But for streams, and a working folder, whose reading is itself a change to its session. */
function readEverything(owner, requests) {
  const readings = requests.filter(
    ({ method, kinds, path, isNobodys }) =>
      method === 'GET' &&
      kinds.includes('admin') &&
      !isNobodys &&
      !/\/(stream$|files$|files\/content|changes(?!\/receipts))/.test(path),
  );
  return Array.fromAsync(readings, async (request) => {
    const { summary, text } = await send(owner, owner.api.key, request, request.owners);
    return { summary, steady: text.replace(TICKING, '') };
  });
}

/** A key of each kind. The first is tried on every route, and the others where the route takes them. */
async function keysOf({ api, need }) {
  return {
    admin: api.key,
    member: (await api.post('/v1/api_keys', { name: 'member', kind: 'member' })).key,
    tool_session: (await api.post(`${ENGINE}/tool_router/session/${await need('toolSession')}/keys`)).key,
  };
}

/** `isOwners` tells the slots that name a thing of the owner's alone. */
export async function intrude(owner, intruder, keys, requests, isOwners = () => true) {
  // In any other order, a reply would show a name of the owner's that the intruder has itself stored as text.
  const turnOf = ({ method, takesTheName }) => (method === 'GET' ? 0 : takesTheName ? 2 : 1);
  const attempts = requests
    .toSorted((a, b) => turnOf(a) - turnOf(b))
    .flatMap((request) =>
      Object.keys(keys)
        .filter((kind, at) => at === 0 || request.kinds.includes(kind))
        .flatMap((kind) =>
          choicesOf(request.slots.filter(isOwners)).map((foreign) => ({ request, key: keys[kind], foreign })),
        ),
    );

  const [leaks, firstReplies] = [[], new Map()];
  for (const { request, key, foreign } of attempts) {
    const sendWith = (change) => {
      const taken = Object.fromEntries(foreign.map((slot) => [slot, change(request.owners[slot])]));
      return send(intruder, key, request, { ...request.owners, ...request.intruders, ...taken });
    };
    const reply = await sendWith((value) => value);
    if (!firstReplies.has(request)) firstReplies.set(request, reply);
    const problem = await problemWith(reply, request, owner, () => sendWith(ghostOf));
    if (problem) leaks.push(`${problem}: ${reply.summary}`);
  }
  return { tries: attempts.length, leaks, firstReplies };
}

async function problemWith({ status, echoless, gist }, request, owner, sendGhost) {
  if (request.refusal) return ![request.refusal].flat().includes(status) && 'Not refused';
  if (status >= 500 && !request.status?.includes(status)) return 'Fails';
  const [mark] = owner.marksIn(echoless);
  if (mark) return `Shows ${mark}`;
  return request.slots.length > 0 && gist !== (await sendGhost()).gist && 'Unlike an unknown id';
}

function isAnswered(request, { status, text }) {
  return (
    request.status?.includes(status) ?? (status < 400 && !/"(successful":false|isError":true)/.test(text))
  );
}

/** Which slots take the owner's values: all of them first, and then each smaller choice. */
function choicesOf(slots) {
  const all = 2 ** slots.length - 1;
  return Array.from({ length: all || 1 }, (_, at) => slots.filter((_slot, bit) => (all - at) & (1 << bit)));
}

/** Like `value` in form, and the name of nothing. */
function ghostOf(value) {
  return value.toLowerCase().startsWith(OWNER) ? value.replace('0', '9') : value.slice(0, -8) + '9'.repeat(8);
}
