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
export interface Entry {
  id: string;
  names: string[];
}

export function namesOf({ name, profile }: User): string[] {
  return [...new Set([profile?.real_name, profile?.display_name, name])].flatMap((each) => each || []);
}

/** The form in which names are compared. */
export function folded(name: string): string {
  return name.normalize('NFC').trim().toLowerCase();
}

const READERS = {
  async channels(app: App): Promise<Entry[]> {
    const list = (types: string): Promise<Channel[]> =>
      callForAll(app, 'conversations.list', { types }, 'channels');
    const channels = await list('public_channel,private_channel').catch((error) => {
      if (isRefusal(error, 'missing_scope')) return list('public_channel');
      throw error;
    });
    return channels.map(({ id, name }) => ({ id, names: name ? [name] : [] }));
  },
  async people(app: App): Promise<Entry[]> {
    const users = await callForAll<User>(app, 'users.list', {}, 'members');
    return users.filter(({ deleted }) => !deleted).map((user) => ({ id: user.id, names: namesOf(user) }));
  },
};

// Slack allows about 20 listings a minute, so they are cached. Only briefly, since a name can pass to another channel.
const listings = new LRUCache<string, Entry[], () => Promise<Entry[]>>({
  ttl: MINUTE,
  maxSize: 200_000,
  sizeCalculation: (entries) => entries.length + 1,
  ignoreFetchAbort: true,
  fetchMethod: (_key, _stale, { context }) => context(),
});

/** The entries that go by `name`, and all the others. A name that is not remembered is looked for afresh. */
export async function lookUp(
  app: App,
  kind: keyof typeof READERS,
  name: string,
): Promise<{ matches: Entry[]; all: Entry[] }> {
  const wanted = folded(name);
  const isMatch = ({ names }: Entry): boolean => names.some((each) => folded(each) === wanted);
  const read = (): Promise<Entry[]> => READERS[kind](app);
  const key = `${kind} ${app.accountId}`;
  const forceRefresh = !listings.get(key)?.some(isMatch);
  const all = await (app.accountId ? listings.forceFetch(key, { context: read, forceRefresh }) : read());
  return { matches: all.filter(isMatch), all };
}

export function forgetChannels(app: App): void {
  listings.delete(`channels ${app.accountId}`);
}
