import { didYouMean } from '../../base/nearest.ts';
import type { App } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { invalidArguments } from '../builder/fields.ts';
import { call, callForAll } from './api.ts';
import { type Channel, type DirectoryEntry, lookUpName, normalizeName, type User } from './directory.ts';
import { isRefusal } from './errors.ts';

// These match a bare id, or one in a mention or a link. After # or @ an id needs a digit, since #MARKETING is a name.
const CHANNEL_ID = /^(?:<#|#(?=[A-Z]*\d)|https:\/\/\S+\/)?([CGD][A-Z\d]{8,})(?:$|[|>/?])/;
const USER_ID = /^(?:<@|@(?=[A-Z]*\d))?([UW][A-Z\d]{8,})(?:$|[|>])/;
const EMAIL = /^[^\s@]+@[^\s@]+$/;
const SUGGESTIONS = 5;
const isPerson = (written: string): boolean => written.includes('@') || USER_ID.test(written);
const listed = (people: DirectoryEntry[]): string =>
  people
    .slice(0, SUGGESTIONS)
    .map(({ id, names }) => `${names.join(' / ')} (${id})`)
    .join(', ');

/** A person's id, from their id, email or whole name. It never guesses, as a message could reach the wrong person. */
async function userId(app: App, written: string): Promise<string> {
  const id = USER_ID.exec(written)?.[1];
  if (id) return id;
  if (EMAIL.test(written)) {
    const { user } = await call<{ user: User }>(app, 'users.lookupByEmail', { email: written }).catch(
      (error) => {
        if (!isRefusal(error, 'users_not_found')) throw error;
        throw invalidArguments(
          `Nobody in this Slack workspace has the email ${written}. Search with SLACK_FIND_USERS.`,
        );
      },
    );
    return user.id;
  }

  const name = written.replace(/^@/, '');
  const { matches, all } = await lookUpName(app, 'people', name);
  if (matches.length === 1 && matches[0]) return matches[0].id;
  if (matches.length > 1) {
    throw invalidArguments(
      `${matches.length} people are called "${name}": ${listed(matches)}. Give an id or an email.`,
    );
  }
  const part = normalizeName(name);
  const similar = all.filter(({ names }) => names.some((each) => normalizeName(each).includes(part)));
  const hint =
    similar.length > 0
      ? ` Similar: ${listed(similar)}.`
      : didYouMean(
          name,
          all.flatMap(({ names }) => names),
        );
  throw invalidArguments(
    `Nobody in this Slack workspace is called "${name}".${hint} Give an id, an email or a whole name.`,
  );
}

/** A conversation's id. A person stands for the direct message with them, which must exist. */
async function channelId(app: App, written: string): Promise<string> {
  const id = CHANNEL_ID.exec(written)?.[1];
  if (id) return id;
  if (isPerson(written)) {
    const person = await userId(app, written);
    const chats = await callForAll<Channel>(app, 'conversations.list', { types: 'im' }, 'channels');
    const chat = chats.find(({ user }) => user === person);
    if (chat) return chat.id;
    throw invalidArguments(`There is no direct message with ${written} yet. SLACK_OPEN_DM starts one.`);
  }

  const name = written.replace(/^#/, '');
  const { matches, all } = await lookUpName(app, 'channels', name);
  if (matches.length === 1 && matches[0]) return matches[0].id;
  if (matches.length > 1)
    throw invalidArguments(`Several channels are called "${name}": ${listed(matches)}. Give an id.`);
  const hint = didYouMean(
    name,
    all.flatMap(({ names }) => names),
  );
  throw invalidArguments(
    `This account sees no channel "${name}".${hint} A private channel is visible only to its members. For a person, write @name or their email.`,
  );
}

/** A channel or a person to post to. */
export interface Destination {
  id: string;
  isPerson: boolean;
}

export async function destinationOf(app: App, written: string): Promise<Destination> {
  if (isPerson(written)) return { id: await userId(app, written), isPerson: true };
  return { id: await channelId(app, written), isPerson: false };
}

/** The id of the conversation to post in. For a person this is a write: it opens the direct message. */
export async function openConversation(app: App, to: Destination): Promise<string> {
  if (!to.isPerson) return to.id;
  return (await call<{ channel: Channel }>(app, 'conversations.open', { users: to.id })).channel.id;
}

const RESOLVERS = Object.entries({
  channel: channelId,
  channel_id: channelId,
  channels: channelId,
  additional_channels: channelId,
  user: userId,
  users: userId,
});

/** The arguments with ids for the channels and people in them. A list comes out separated by commas. */
export async function withIds(args: ToolData, app: App): Promise<ToolData> {
  const resolved = { ...args };
  for (const [field, resolve] of RESOLVERS) {
    if (args[field] === undefined) continue;
    const ids = [];
    for (const written of [args[field]].flat()) ids.push(await resolve(app, String(written)));
    resolved[field] = ids.join(',');
  }
  return resolved;
}
