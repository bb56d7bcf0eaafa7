import { z } from 'zod';
import { didYouMean } from '../../base/nearest.ts';
import type { App } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { invalidArguments } from '../builder/fields.ts';
import { fetchAll, fetchViewer } from './graphql.ts';

// Linear wants ids where people and agents have names. An id passes through without a request.

type Given = string | null | undefined;
/** A name resolves to its id. Null and undefined pass through. */
type Found<Name extends Given> = Promise<string | Exclude<Name, string>>;

export function isUuid(value: string): boolean {
  return z.guid().safeParse(value).success;
}

export function findTeam<Name extends Given>(app: App, name: Name): Found<Name> {
  return find('team', name, ['key', 'name'], () => fetchAll(app, { field: 'teams' }, 'id key name'));
}

export function findProject<Name extends Given>(app: App, name: Name): Found<Name> {
  return find('project', name, ['name'], () => fetchAll(app, { field: 'projects' }, 'id name'));
}

export function findProjectStatus<Name extends Given>(app: App, name: Name): Found<Name> {
  return find('project status', name, ['name', 'type'], () =>
    fetchAll(app, { field: 'projectStatuses' }, 'id name type'),
  );
}

export function findUser<Name extends Given>(app: App, name: Name): Found<Name> {
  return find('user', name, ['email', 'displayName', 'name'], async (wanted) => {
    if (!/^@?me$/i.test(wanted)) return fetchAll(app, { field: 'users' }, 'id email displayName name');
    return [{ ...(await fetchViewer(app, 'id')), name: wanted }];
  });
}

/** `team` is called only for a name, since finding the team may take a request. */
export function findState<Name extends Given>(
  app: App,
  name: Name,
  team: () => Promise<string>,
): Found<Name> {
  return find('state', name, ['name', 'type'], async () =>
    fetchAll(app, { within: { kind: 'team', id: await team() }, field: 'states' }, 'id name type'),
  );
}

/** Among the labels of the team and those of the whole workspace. */
export async function findLabels(app: App, names: string[], team: () => Promise<string>): Promise<string[]> {
  if (names.every(isUuid)) return names;
  const id = await team();
  const [own, all] = await Promise.all([
    fetchAll(app, { within: { kind: 'team', id }, field: 'labels' }, 'id name'),
    fetchAll(app, { field: 'issueLabels' }, 'id name team { id }'),
  ]);
  const labels = [...own, ...all.filter((label) => label.team === null)];
  return Promise.all(names.map((name) => find('label', name, ['name'], async () => labels)));
}

/** Tries each of `keys` in turn, in any letter case. */
async function find<Name extends Given>(
  kind: string,
  name: Name,
  keys: string[],
  load: (wanted: string) => Promise<ToolData[]>,
): Found<Name> {
  if (typeof name !== 'string' || isUuid(name)) return name as Awaited<Found<Name>>;
  const candidates = await load(name);
  for (const key of ['id', ...keys]) {
    const matches = candidates.filter((each) => each[key] && comparable(each[key]) === comparable(name));
    const ids = [...new Set(matches.map(({ id }) => String(id)))];
    if (ids.length > 1) {
      const choices = matches.map((each) => `${each.email ?? each.name} (${each.id})`).join(', ');
      throw invalidArguments(`More than one ${kind} matches "${name}": ${choices}. Give an id.`);
    }
    if (ids[0]) return ids[0];
  }
  const known = candidates.flatMap((each) => keys.map((key) => String(each[key])));
  throw invalidArguments(`Linear has no ${kind} "${name}".${didYouMean(name, known)}`);
}

function comparable(name: unknown): string {
  return String(name).normalize().trim().toLowerCase();
}
