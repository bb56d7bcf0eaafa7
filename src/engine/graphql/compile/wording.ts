import { effectOf, type OperationEffect } from '../../openapi/compile/tags.ts';
import { shorten, wordsOf } from '../../openapi/prose.ts';
import { isConnection, itemOf, type Operation, type Types, typeOf } from '../compiled.ts';
import { DESCRIPTION_LENGTH } from './types.ts';

/** These are verbs only at the start of a name: `inviteUser` creates, but `acceptInvite` may do anything. */
const ALSO_NOUNS = /^(invite|upload|copy|reply|forward|clone|duplicate|patch|set|change|mark|register|edit)$/;
/** With one of these, a milder verb in the same name is no proof: `projectUpdateArchive` archives an update. */
const MAY_UNDO =
  /^(archive|close|merge|revert|rollback|ban|block|suspend|expire|dismiss|discard|decline|reject|disable|deactivate|disconnect|detach|stop|abort|leave|rotate|regenerate|transfer|overwrite|prune|flush|un(?!it|iq|iv|ion|read)\w+)$/;
const READ_VERB = /^(get|list|search|find|fetch|count|check|is|has)$/;

/** A query reads. A mutation is judged by its name, and never counts as a read. */
export function effectOfOperation({ kind, groups, field }: Operation): OperationEffect {
  if (kind === 'query') return 'read';
  const words = wordsOf(field.name).filter((word, index) => index === 0 || !ALSO_NOUNS.test(word));
  const judge = (said: string[]): OperationEffect =>
    effectOf({ method: 'POST', path: '', id: said.join(' '), summary: '' }, false);
  const effect = judge(words);
  if (effect === 'destroy') return effect;
  const all = [...groups.flatMap(({ name }) => wordsOf(name)), ...words];
  return all.some((word) => MAY_UNDO.test(word) || judge([word]) === 'destroy') ? 'unknown' : effect;
}

/** A field's own text is often missing or has no verb, and search needs one, so its name goes first as a phrase. */
export function describe(types: Types, { kind, groups, field }: Operation): string {
  const words = [...groups, field].flatMap(({ name }) => wordsOf(name));
  const isList = itemOf(field.type) !== undefined || isConnection(typeOf(types, field.type));
  const hasVerb = kind === 'mutation' || words.some((word) => READ_VERB.test(word));
  const phrase = [...(hasVerb ? [] : [isList ? 'list' : 'get']), ...words].join(' ') || field.name;
  const heading = shorten(phrase.charAt(0).toUpperCase() + phrase.slice(1), DESCRIPTION_LENGTH / 4);
  return `${heading}. ${field.description ?? ''}`.trim();
}
