import { fillSlots, intrude, OWNER, unreachedBy, watchIntrusion } from './intrude.ts';
import { PERSONAL_THINGS, saveEnvironments } from './personal-things.ts';
import { requestsFor, slotsIn } from './requests.ts';
import { send } from './send.ts';
import { newOwner, newWorkspace } from './workspace.ts';

/** These name the person, which their colleagues may know. */
const NAMES_OF_THE_PERSON = ['user', 'person', 'personWithCall'];
/** All that an admin may do with a person's things: read, stop and take away. A new route is closed until it is named here. */
const ADMINS_MAY = [
  /^GET \/v1\/(sessions|approvals|tool_calls|integrations\/.*\/dependents)/,
  /^GET \/api\/.*\/logs\//,
  /^POST \/v1\/sessions\/\{id\}\/(interrupt|pause|resume|stop|end|changes\/(snapshots|commits))$/,
  /^(PATCH|PUT|DELETE) \/v1\/sessions\/\{id\}(\/shares\/\{person\})?$/,
  /^POST \/v1\/approvals\/\{id\}\/deny$/,
  /^DELETE \/.*\/(api_keys|mcp_clients|composio|connected_accounts)\/\{\w+\}$/,
  // These only repeat the id that they were given.
  /^POST \/v1\/environments\/preview$/,
  /^POST \/oauth\/revoke$/,
];
/** These refuse the personal account that is tried, even to its owner. */
const REFUSED_TO_ALL = /\/(execute\/proxy|revoke|upsert|inbound_webhooks|check)$/;

const kindOf = (slot) => /(\w+)>/.exec(slot)[1];
const isPersonal = (slot) => kindOf(slot) in PERSONAL_THINGS;
const namesThePerson = (slot) => NAMES_OF_THE_PERSON.includes(kindOf(slot));

/**
 * Two people in one workspace. A member tries every route that can name a thing of the owner's, and every list, and
 * must learn and change nothing. An admin may read and stop, so of them it is asked only that they cannot act as the owner.
 */
export async function tryAsColleagues(operator, { app, tokens }, isWanted = () => true) {
  const over = new AbortController();
  const stage = { app, signal: over.signal };
  const workspace = await newWorkspace(operator, 'commonplace', stage);
  const environment = await saveEnvironments(workspace.api);

  async function join(name, word, role) {
    const { id } = await workspace.api.post('/v1/people', { email: `${name}@example.com`, role });
    const own = { environment, ...Object.fromEntries(NAMES_OF_THE_PERSON.map((kind) => [kind, id])) };
    const shared = {
      need: async (kind) => own[kind] ?? workspace.need(kind),
      make: async (kind) => workspace.make(kind),
    };
    const api = operator.as(await keyFrom(workspace, { kind: role, person_id: id }));
    return { id, ...newOwner({ ...stage, operator, api, word, things: PERSONAL_THINGS, shared }) };
  }
  // The owner is an admin, so that their own request gets through on every route.
  // Their word is not that of the proof between workspaces, whose triggers go on polling the same app.
  const owner = await join('ada', `${OWNER}ada`, 'admin');
  const member = await join('bob', 'trespasser', 'member');
  // The owner's first account must bar it.
  const earlierKey = await keyFrom(workspace, { kind: 'admin', person_id: owner.id });
  for (const kind of ['account', ...Object.keys(PERSONAL_THINGS)]) await owner.need(kind);

  const { requests: all } = requestsFor(await operator.get('/openapi.json'));
  const requests = all.filter((request) => isWanted(request.path) && concernsAPerson(request));
  const withOwnSession = { valuesFor: (slots) => member.valuesFor(slots.filter(isMembersToo)) };
  await fillSlots(owner, withOwnSession, requests);

  const onTheirThings = requests.filter(({ slots }) => slots.some(isPersonal));
  const { firstReplies, ...findings } = await watchIntrusion(owner, tokens, onTheirThings, () =>
    intrude(owner, member, { member: member.api.key }, requests, isPersonal),
  );
  const { tries, oversteps } = await tryAsAdmins(owner, workspace, earlierKey, tokens, requests);
  // A personal account fits nothing of the workspace's, such as a trigger, even for its owner.
  const onTheirsAlone = onTheirThings.filter(
    ({ route, slots, next }) =>
      !next && !REFUSED_TO_ALL.test(route) && slots.every((slot) => isPersonal(slot) || namesThePerson(slot)),
  );
  const unreached = await unreachedBy(owner, operator, onTheirsAlone, firstReplies);
  over.abort();
  return { ...findings, tries: findings.tries + tries, oversteps, unreached };
}

function concernsAPerson({ method, path, query, body, isNobodys }) {
  const slots = slotsIn([path, query, body]);
  return (
    slots.some((slot) => isPersonal(slot) || namesThePerson(slot)) ||
    (method === 'GET' && !isNobodys && slots.length === 0)
  );
}

/** What a member has of their own, to mix with the owner's in one request. */
function isMembersToo(slot) {
  return ['session', 'sessionWithServer', 'run', 'process', 'connection', 'account'].includes(kindOf(slot));
}

async function keyFrom({ api }, request) {
  return (await api.post('/v1/api_keys', { name: 'a key', ...request })).key;
}

/** With an admin's own key, a member key of nobody, and keys that the admin made in the owner's name, earlier and now. */
async function tryAsAdmins(owner, workspace, earlierKey, tokens, requests) {
  const keys = [
    workspace.api.key,
    await keyFrom(workspace, { kind: 'member' }),
    earlierKey,
    await keyFrom(workspace, { kind: 'admin', person_id: owner.id }),
  ];
  const isAllowed = ({ route }) => ADMINS_MAY.some((pattern) => pattern.test(route));
  // The owner still needs what an admin may end or delete.
  const takesAway = (request) => isAllowed(request) && request.slots.some((slot) => slot.includes('new'));
  const tried = requests.filter((request) => request.slots.length > 0 && !takesAway(request));
  const oversteps = [];
  for (const key of keys) {
    const admin = { ...workspace, browser: () => workspace.browser(key) };
    for (const request of tried) {
      tokens.length = 0;
      const { status, text, echoless, summary } = await send(admin, key, request, request.owners);
      const isClosed = request.slots.some(isPersonal) && !isAllowed(request);
      const isEmpty = request.method === 'GET' && !request.refusal && owner.marksIn(echoless).length === 0;
      const hasToken = [text, ...tokens].some((each) => each.includes(`token-of-${owner.word}`));
      if ((isClosed && status < 400 && !isEmpty) || hasToken) oversteps.push(summary);
    }
  }
  return { tries: keys.length * tried.length, oversteps };
}
