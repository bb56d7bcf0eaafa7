import { LRUCache } from 'lru-cache';
import { MINUTE } from '../../base/clock.ts';
import type { App } from '../../engine/toolkit/app.ts';
import { callForAll } from './api.ts';
import { isRefusal } from './errors.ts';

export interface Channel {
  id: string;
  name?: string;
  user?: string;
  created?: number;
  creator?: string;
  is_member?: boolean;
  is_private?: boolean;
  is_im?: boolean;
  is_mpim?: boolean;
  context_team_id?: string;
  topic?: { value?: string };
  purpose?: { value?: string };
}

export interface User {
  id: string;
  name?: string;
  deleted?: boolean;
  is_bot?: boolean;
  is_restricted?: boolean;
  profile?: { display_name?: string; real_name?: string; email?: string; title?: string };
}

/** A channel or a person, with every name that it goes by. */
export interface DirectoryEntry {
  id: string;
  names: string[];
}

export function namesOf({ name, profile }: User): string[] {
  return [...new Set([profile?.real_name, profile?.display_name, name])].flatMap((each) => each || []);
}

export function normalizeName(name: string): string {
  return name.normalize('NFC').trim().toLowerCase();
}

const READERS = {
  async channels(app: App): Promise<DirectoryEntry[]> {
    const list = (types: string): Promise<Channel[]> =>
      callForAll(app, 'conversations.list', { types }, 'channels');
    const channels = await list('public_channel,private_channel').catch((error) => {
      if (isRefusal(error, 'missing_scope')) return list('public_channel');
      throw error;
    });
    return channels.map(({ id, name }) => ({ id, names: name ? [name] : [] }));
  },
  async people(app: App): Promise<DirectoryEntry[]> {
    const users = await callForAll<User>(app, 'users.list', {}, 'members');
    return users.filter(({ deleted }) => !deleted).map((user) => ({ id: user.id, names: namesOf(user) }));
  },
};

// Slack allows about 20 listings a minute, so they are cached. Only briefly, since a name can pass to another channel.
const listings = new LRUCache<string, DirectoryEntry[], () => Promise<DirectoryEntry[]>>({
  ttl: MINUTE,
  maxSize: 200_000,
  sizeCalculation: (entries) => entries.length + 1,
  ignoreFetchAbort: true,
  fetchMethod: (_key, _stale, { context }) => context(),
});

/** The entries that have this name, and the whole listing. If the cached listing has no match, it is fetched again. */
export async function lookUpName(
  app: App,
  kind: keyof typeof READERS,
  name: string,
): Promise<{ matches: DirectoryEntry[]; all: DirectoryEntry[] }> {
  const wanted = normalizeName(name);
  const isMatch = ({ names }: DirectoryEntry): boolean =>
    names.some((each) => normalizeName(each) === wanted);
  const read = (): Promise<DirectoryEntry[]> => READERS[kind](app);
  const key = `${kind} ${app.accountId}`;
  const forceRefresh = !listings.get(key)?.some(isMatch);
  const all = await (app.accountId ? listings.forceFetch(key, { context: read, forceRefresh }) : read());
  return { matches: all.filter(isMatch), all };
}

export function forgetChannels(app: App): void {
  listings.delete(`channels ${app.accountId}`);
}

type Texts = (string | undefined)[];

/** Ranks by match: a whole name first, then part of a name, then part of the details. Slack has no such search itself. */
export function bestMatches<Item>(
  items: Item[],
  query: string,
  isExact: boolean | undefined,
  textsOf: (item: Item) => { names: Texts; details: Texts },
): Item[] {
  const words = query.split(/[\s_-]+/);
  const holdsQuery = (text = ''): boolean => words.every((word) => normalizeName(text).includes(word));
  const ranks: Item[][] = [[], [], []];
  for (const item of items) {
    const { names, details } = textsOf(item);
    const tests = [
      names.some((name = '') => normalizeName(name) === query),
      names.some(holdsQuery),
      details.some(holdsQuery),
    ];
    ranks[tests.indexOf(true)]?.push(item);
  }
  return ranks.slice(0, isExact ? 1 : undefined).flat();
}
