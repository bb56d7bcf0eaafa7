import { SECOND } from '../../base/clock.ts';
import { pastedKey } from '../builder/auth.ts';
import { optional, pageSize, text } from '../builder/fields.ts';
import { DONE } from '../builder/outline.ts';
import { identifyBy } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { CHAT } from '../shared/cues.ts';
import { CHANNEL, messageTools, snowflake, USER } from './messages.ts';

const listGuilds = defineTool({
  slug: 'DISCORDBOT_LIST_MY_GUILDS',
  description: 'List the Discord servers that the bot is in, with their ids.',
  keywords: 'guilds communities',
  request: 'GET /users/@me/guilds',
  input: () => optional({ limit: pageSize(200), after: text('For the next page, the last id.') }),
  list: 'guilds',
  output: { guilds: [{ id: String, name: String }] },
});

const listChannels = defineTool({
  slug: 'DISCORDBOT_LIST_GUILD_CHANNELS',
  description: 'List the channels of a Discord server. Type 0 is text, 2 voice, 4 a category and 15 a forum.',
  keywords: 'rooms find guild',
  request: 'GET /guilds/{guild_id}/channels',
  input: () => ({ guild_id: snowflake('server') }),
  list: 'channels',
  output: { channels: [CHANNEL] },
});

const searchMembers = defineTool({
  slug: 'DISCORDBOT_SEARCH_GUILD_MEMBERS',
  description: 'Find the members of a Discord server by the start of their name.',
  keywords: 'user people look up nickname',
  request: 'GET /guilds/{guild_id}/members/search',
  input: () => ({
    guild_id: snowflake('server'),
    query: text('The start of a username or nickname.'),
    limit: pageSize(1000).default(25),
  }),
  list: 'members',
  output: { members: [{ user: USER, nick: String, roles: [String], joined_at: String }] },
});

const listRoles = defineTool({
  slug: 'DISCORDBOT_LIST_GUILD_ROLES',
  description: 'List the roles of a Discord server.',
  keywords: 'permissions ranks guild',
  request: 'GET /guilds/{guild_id}/roles',
  input: () => ({ guild_id: snowflake('server') }),
  list: 'roles',
  output: { roles: [{ id: String, name: String, position: Number, permissions: String }] },
});

const addRole = defineTool({
  slug: 'DISCORDBOT_ADD_GUILD_MEMBER_ROLE',
  description: "Give a role to a member of a Discord server. It must rank below the bot's own.",
  keywords: 'assign grant promote',
  request: 'PUT /guilds/{guild_id}/members/{user_id}/roles/{role_id}',
  input: () => ({ guild_id: snowflake('server'), user_id: snowflake('user'), role_id: snowflake('role') }),
  output: DONE,
});

const openDirectMessage = defineTool({
  slug: 'DISCORDBOT_CREATE_DM',
  description: 'Open a direct message with a Discord user. Send to its id with DISCORDBOT_CREATE_MESSAGE.',
  keywords: 'private dm pm',
  request: 'POST /users/@me/channels',
  input: () => ({ recipient_id: snowflake('user') }),
  output: { id: String, recipients: [USER] },
});

export default defineToolkit({
  slug: 'discordbot',
  name: 'Discord Bot',
  aliases: ['discord'],
  description: 'Messages, channels, threads and roles in Discord servers, as a bot.',
  category: 'team chat',
  cues: [CHAT],
  source: {
    name: "Written by hand for version 10 of Discord's API, with discord-api-types 0.38.62",
    date: '2026-12',
  },
  evidence: 'compiled',
  baseUrl: 'https://discord.com/api/v10',
  // Discord may block a client whose name has another form.
  headers: { 'user-agent': 'DiscordBot (tollgate, 1)' },
  auth: [
    pastedKey(
      'Bot token',
      'Make an application at https://discord.com/developers/applications. Under Bot, reset and copy the token, ' +
        'and switch on Message Content Intent so that it can read messages. Then install it in your server.',
      { name: 'authorization', prefix: 'Bot ' },
    ),
  ],
  // Discord allows about five messages to a channel in five seconds.
  pace: { units: 5, perMs: 5 * SECOND, atOnce: 1 },
  identify: identifyBy({ method: 'GET', path: '/users/@me' }, 'username'),
  tools: [...messageTools, listGuilds, listChannels, searchMembers, listRoles, addRole, openDirectMessage],
});
