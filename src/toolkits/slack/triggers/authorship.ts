import { pathOf } from '../../../engine/toolkit/app.ts';
import type { Authorship } from '../../../engine/toolkit/authorship.ts';
import { call } from '../api.ts';

/** Slack reports these emoji under another name than it takes. */
const REPORTED_AS = new Map([
  ['thumbsup', '+1'],
  ['thumbsdown', '-1'],
]);

export const authorship: Authorship = {
  async changesOf(request, replyBody, app) {
    const { channel, ts, files = [] } = Object(replyBody);
    switch (pathOf(request).split('/').at(-1)) {
      case 'chat.postMessage':
      case 'chat.meMessage':
        return [`${channel}:${ts}`];
      // A scheduled message has no ts until it is posted, so its event's key is unknown.
      case 'chat.scheduleMessage':
        return undefined;
      case 'files.completeUploadExternal':
        return files.map(({ id }: { id: string }) => `file:${id}`);
      case 'conversations.create':
        return [channel.id];
      case 'reactions.add': {
        const { body, query } = request;
        const sent = {
          ...query,
          ...(body instanceof URLSearchParams ? Object.fromEntries(body) : Object(body)),
        };
        const { user_id } = await call(app, 'auth.test');
        const names = new Set([sent.name, REPORTED_AS.get(sent.name) ?? sent.name]);
        return Array.from(names, (name) => `${sent.channel}:${sent.timestamp}:${name}:${user_id}`);
      }
      default:
        return [];
    }
  },
};
