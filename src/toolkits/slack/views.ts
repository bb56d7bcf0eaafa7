import { SECOND } from '../../base/clock.ts';
import { isJsonObject } from '../../base/json.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { nested, type View, view } from '../builder/views.ts';
import { nextCursorOf } from './api.ts';
import { blocksAsText, blocksBeyondText } from './blocks.ts';

/** Drops the empty texts, empty lists and false flags that Slack includes in every object. */
function withoutEmpty(inner: View): View {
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

export const fileView = withoutEmpty(
  view(['id', 'name', 'title', 'mimetype', 'size', 'user', 'created', 'channels', 'permalink']),
);

const ATTACHMENT_STYLING =
  /^(id|color|mrkdwn_in|callback_id|.*_(icon|width|height|bytes)|thumb_url|video_html|is_.*)$/;

/** An attachment can have any field, so this drops the fields known to be styling and keeps the rest. */
const attachmentView = withoutEmpty(({ blocks, message_blocks, files, ...rest }) => ({
  ...Object.fromEntries(Object.entries(rest).filter(([name]) => !ATTACHMENT_STYLING.test(name))),
  blocks: blocksAsText([
    ...blocksBeyondText({ blocks }),
    ...[message_blocks ?? []]
      .flat()
      .flatMap((shared) => blocksBeyondText({ ...Object(shared).message, text: rest.text })),
  ]),
  files: sharedFiles(files ?? []),
}));

/** A snippet, a mail or a voice clip has its words in the file. */
const sharedFiles = nested(
  withoutEmpty(
    view(
      [
        'id',
        'name',
        'title',
        'mimetype',
        'size',
        'mode',
        'alt_txt',
        'subject',
        'from',
        'plain_text',
        'preview',
        'preview_is_truncated',
      ],
      {
        transcription: nested(view(['preview'])),
      },
    ),
  ),
);

const messageFields = withoutEmpty(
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
      blocks: blocksAsText,
      attachments: nested(attachmentView),
      files: sharedFiles,
      reactions: nested(view(['name', 'count', 'users'])),
    },
  ),
);

/** Adds the time, which models misread from a ts. */
export function messageView(message: ToolData): ToolData {
  const time = new Date(Math.floor(Number(message.ts)) * SECOND).toJSON();
  return { ...messageFields({ ...message, blocks: blocksBeyondText(message) }), ...(time && { time }) };
}

const valueOnly = (field: unknown): unknown => (isJsonObject(field) ? field.value : field);

export const channelView = withoutEmpty(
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

export const profileView = withoutEmpty(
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

export const userView = withoutEmpty(
  view(['id', 'name', 'tz', 'locale', 'deleted', 'is_bot', 'is_admin', 'is_restricted'], {
    profile: nested(profileView),
  }),
);
