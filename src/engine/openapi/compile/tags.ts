import type { Tag } from '../../toolkit/tool.ts';
import type { Operation } from '../compiled.ts';
import { wordsOf } from '../prose.ts';

const TAGS_BY_EFFECT = {
  read: ['readOnlyHint', 'idempotentHint'],
  create: ['createHint'],
  update: ['updateHint'],
  replace: ['updateHint', 'idempotentHint'],
  upsert: ['createHint', 'updateHint'],
  destroy: ['destructiveHint'],
  delete: ['destructiveHint', 'idempotentHint'],
  unknown: ['createHint', 'updateHint', 'destructiveHint'],
} satisfies Record<string, Tag[]>;

export type OperationEffect = keyof typeof TAGS_BY_EFFECT;

const verbs = (list: string): Set<string> => new Set(list.split(' ').flatMap((verb) => [verb, `${verb}s`]));
const READS = verbs(
  'get list retrieve return fetch read search find show view describe count check download',
);
const CREATES = verbs(
  'create add insert send resend reply forward upload invite copy clone duplicate append register submit',
);
const UPDATES = verbs('update edit modify patch set rename change move enable assign mark replace');
const DESTROYS = verbs(
  'delete remove destroy purge erase wipe clear revoke cancel terminate reset drop trash void refund kill truncate',
);
/** These verbs write too, but do not say whether they create, update or destroy. */
const ACTS = verbs(
  'restore confirm approve reject activate deactivate disable subscribe unsubscribe restart reboot pause resume publish unpublish logout regenerate',
);
/** What these do depends on what they are given. */
const OPEN_ENDED = /batch|bulk|execute|graphql|\bsql\b|\brpc\b/;

export interface Wording {
  method: Operation['method'];
  path: string;
  id: string;
  summary: string;
}

export function isWriteVerb(word: string): boolean {
  return [CREATES, UPDATES, DESTROYS, ACTS].some((group) => group.has(word));
}

export function tagsFor(effect: OperationEffect): Tag[] {
  return [...TAGS_BY_EFFECT[effect], 'openWorldHint'];
}

/** By the method, and by the verb where the method says too little. No wording makes a write count as a read. */
export function effectOf({ method, path, id, summary }: Wording, answersCreated: boolean): OperationEffect {
  const lastSegment =
    path
      .replace(/\{[^{}]*\}|\?.*/g, '')
      .split(/[/:]/)
      .findLast(Boolean) ?? '';
  const phrases = [summary, id, lastSegment].map(wordsOf);
  const words = phrases.flat();
  // In an id or a path, a word such as "refunds" is a noun. Only a summary starts with a verb such as "Deletes".
  const said = words.filter((word, index) => !word.endsWith('s') || (index === 0 && summary !== ''));
  const says = (group: Set<string>): boolean => said.some((word) => group.has(word));

  if (method === 'DELETE') return 'delete';
  if (method === 'GET' || method === 'HEAD') {
    const [title = [], name = []] = phrases;
    const isRead = READS.has(title[0] ?? '') || name.some((word) => word !== 'get' && READS.has(word));
    const isWrite = phrases.some(([verb = '']) => said.includes(verb) && isWriteVerb(verb));
    return isWrite && !isRead ? 'unknown' : 'read';
  }

  const [creates, updates] = [says(CREATES), says(UPDATES)];
  if (says(DESTROYS)) return creates || updates || method !== 'POST' ? 'unknown' : 'destroy';
  if (OPEN_ENDED.test(words.join(' '))) return 'unknown';
  if (creates && (updates || method !== 'POST')) return 'upsert';
  if (method !== 'POST') return method === 'PUT' ? 'replace' : 'update';
  if (updates) return 'update';
  return creates || answersCreated ? 'create' : 'unknown';
}
