import { TollgateError } from '../../base/errors.ts';
import { asObject, asText, own } from '../openapi/json.ts';
import { type App, AppRefusal } from '../toolkit/app.ts';
import { type Details, isLeaf, isRequired, itemOf, type NamedField, type Types, typeOf } from './compiled.ts';
import { post } from './run/call.ts';

const VIEWER = /^(viewer|me|current_?user|whoami)$/i;
const VIEWERS_NAMES = ['login', 'username', 'name'];
const MAX_PROBES = 3;

/** Only a query such as `viewer` proves a credential good, since any other may be open to all. */
export async function identify(
  app: App,
  appName: string,
  details: Details,
): Promise<{ name: string } | undefined> {
  // A toolkit that waits for an account has no details yet.
  const { operations = {}, types } = details;
  const plain = Object.values(operations)
    .filter(({ kind, groups }) => kind === 'query' && groups.length === 0)
    .map(({ field }) => field)
    .filter(({ type, args = {} }) => !isLeaf(types, type) && !Object.values(args).some(isRequired));
  const viewer = plain.find(({ name, type }) => VIEWER.test(name) && !itemOf(type));
  const owner = viewer ? await askViewer(app, types, viewer) : await throwIfAllReject(app, plain);
  if (!owner) throw new TollgateError('invalid_request', `${appName} did not say whose credential it is.`);
  return owner.name ? owner : undefined;
}

async function askViewer(app: App, types: Types, viewer: NamedField): Promise<{ name: string } | undefined> {
  const { fields } = typeOf(types, viewer.type);
  const isText = (name: string): boolean =>
    /^String!?$/.test(own(fields, name)?.type ?? '') && !own(fields, name)?.args;
  const label = VIEWERS_NAMES.find(isText);
  const { body } = await app(post({ query: `{ ${viewer.name} { ${label ?? '__typename'} } }` }));
  const owner = asObject(asObject(body).data)[viewer.name];
  return owner ? { name: asText(label && asObject(owner)[label]) } : undefined;
}

/** One query may reject a good credential that lacks a right, so a few are tried. */
async function throwIfAllReject(app: App, fields: NamedField[]): Promise<undefined> {
  const queries = fields.slice(0, MAX_PROBES).map(({ name }) => `{ ${name} { __typename } }`);
  const [last = '{ __typename }', ...others] = queries;
  for (const query of others) {
    const outcome = await app(post({ query })).catch((error: unknown) => error);
    if (!(outcome instanceof AppRefusal && outcome.reply.status === 401)) return undefined;
  }
  await app(post({ query: last }));
  return undefined;
}
