import { SECOND } from '../../base/clock.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { isObject, nested, type View, view } from '../shared/views.ts';
import { nextCursorOf } from './api.ts';

/** Slack spells out every empty text and false flag. */
function sparse(inner: View): View {
  const isNoise = (name: string, value: unknown): boolean =>
    value === '' || (value === false && name !== 'is_member') || (Array.isArray(value) && value.length === 0);
  return (data) =>
    Object.fromEntries(Object.entries(inner(data)).filter(([name, value]) => !isNoise(name, value)));
}

/** The cursor goes first, so that it survives when a long result is cut short. */
export function pageView(key: string, item: View): View {
  return (data) => {
    const next_cursor = nextCursorOf(data);
    return { ...(next_cursor && { next_cursor }), ...view([], { [key]: nested(item) })(data) };
  };
}

export function fieldView(key: string, item: View): View {
  return view([], { [key]: nested(item) });
}

export const fileView = sparse(
  view(['id', 'name', 'title', 'mimetype', 'size', 'user', 'created', 'channels', 'permalink']),
);

/** What the blocks say. `rich_text` blocks only repeat the message's text. */
function wordsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(wordsOf);
  if (!isObject(value) || value.type === 'rich_text') return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    typeof inner === 'string' && ['text', 'url', 'alt_text'].includes(name) ? inner : wordsOf(inner),
  );
}

const messageFields = sparse(
  view(
    [
      'ts',
      'user',
      'username',
      'bot_id',
      'subtype',
      'text',
      'thread_ts',
      'reply_count',
      'permalink',
      'metadata',
    ],
    {
      channel: nested(view(['id', 'name'])),
      blocks: wordsOf,
      attachments: nested(
        sparse(view(['pretext', 'title', 'title_link', 'text', 'fallback', 'fields'], { blocks: wordsOf })),
      ),
      files: nested(view(['id', 'name', 'mimetype', 'size'])),
      reactions: nested(view(['name', 'count', 'users'])),
    },
  ),
);

/** Adds the time, which models misread from a ts. */
export function messageView(message: ToolData): ToolData {
  const time = new Date(Math.floor(Number(message.ts)) * SECOND).toJSON();
  return { ...messageFields(message), ...(time && { time }) };
}

const valueOnly = (field: unknown): unknown => (isObject(field) ? field.value : field);

export const channelView = sparse(
  view(
    [
      'id',
      'name',
      'user',
      'is_private',
      'is_im',
      'is_mpim',
      'is_archived',
      'is_ext_shared',
      'is_member',
      'num_members',
      'locale',
    ],
    {
      topic: valueOnly,
      purpose: valueOnly,
    },
  ),
);

export const profileView = sparse(
  view([
    'real_name',
    'display_name',
    'email',
    'title',
    'phone',
    'pronouns',
    'status_text',
    'status_emoji',
    'fields',
  ]),
);

export const userView = sparse(
  view(['id', 'name', 'tz', 'locale', 'deleted', 'is_bot', 'is_admin', 'is_restricted'], {
    profile: nested(profileView),
  }),
);
