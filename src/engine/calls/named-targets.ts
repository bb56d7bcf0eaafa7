import { isJsonObject, type JsonObject } from '../../base/json.ts';
import type { Reach } from '../toolkit/reach.ts';

const NAMED_KINDS = ['repositories', 'channels', 'emails'] as const;
type NamedKind = (typeof NAMED_KINDS)[number];

/** These apps' tools ask only what the repository or the channel that a call names is called now. */
const PLACES = new Map<string | null, NamedKind>([
  ['github', 'repositories'],
  ['gitlab', 'repositories'],
  ['slack', 'channels'],
  ['discordbot', 'channels'],
]);

const REPOSITORY_KEY =
  /^(repo|repository|repo_?name|full_?name|name_?with_?owner|repository_?name_?with_?owner)$/i;
const CHANNEL_KEY = /^(additional_)?channel(s|_?ids?|_?name)?$/i;
/** Slack's id of a channel or a person: bare, or in a mention or a link. */
const SLACK_ID = /^(?:<[#@]|[#@](?=[A-Z]*\d)|https:\/\/\S+\/)?([CDGUW][A-Z\d]{8,})(?:$|[|>/?])/;
const RECIPIENT_KEY =
  /^(to|b?cc|(to_|b?cc_|extra_)?(recipient_?)?(emails?|recipients?)|attendees|email_?address)$/i;
const ADDRESS = /[^\s<>,;:"'()@]{1,64}@[\w.-]{1,255}/g;
/** As GitHub, Gitea, Bitbucket and GitLab name a repository in a path. */
const REPOSITORY_IN_PATH =
  /(?:^|\/)(?:repos|repositories)\/([\w.-]+\/[\w.-]+)|(?:^|\/)projects\/([\w.-]+(?:%2F[\w.-]+)+)/i;
/** Arguments may be wrapped, as in `{body: {variables: {owner, name}}}`. */
const MAX_DEPTH = 4;

/**
 * Where a write goes, as far as that is known without asking the app. `declared` is what its tool says, or `true` if
 * the tool could say it only by asking the app.
 */
export function reachOnRecord(
  declared: Reach | true | undefined,
  args: unknown,
  toolkit: string | null,
): Reach {
  if (declared && declared !== true && !declared.unknown) return declared;
  const place = declared === true && PLACES.get(toolkit);
  // Only the tool's own arguments count here. A nested one, such as a pipeline's variable, could name anything.
  const own = place ? targetsNamedIn(args, toolkit, 1)[place] : [];
  if (place && own.length > 0) return { [place]: own };
  const named = targetsNamedIn(args, toolkit, MAX_DEPTH);
  const known: Reach = declared === true ? {} : { ...declared };
  for (const kind of NAMED_KINDS) known[kind] = [...(known[kind] ?? []), ...named[kind]];
  return { ...known, unknown: 'Its arguments may not name all that it reaches.' };
}

/** It goes by the usual names of arguments, so it serves to find calls, never to allow one. */
function targetsNamedIn(args: unknown, toolkit: string | null, depth: number): Record<NamedKind, string[]> {
  const objects = objectsIn(args, depth);
  const textsAt = (key: RegExp): string[] =>
    objects.flatMap((object) =>
      Object.keys(object).flatMap((name) => (key.test(name) ? texts(object[name]) : [])),
    );
  return {
    repositories: [
      ...objects.flatMap((object) => ownerAndName(object, toolkit)),
      ...textsAt(REPOSITORY_KEY).filter((name) => name.includes('/')),
      ...textsAt(/^endpoint$/).flatMap(repositoryInPath),
      ...(toolkit?.startsWith('gitlab') ? objects.slice(0, 1).flatMap(gitlabProject) : []),
    ],
    channels: textsAt(CHANNEL_KEY).flatMap(channelsIn),
    emails: textsAt(RECIPIENT_KEY).flatMap((text) => text.match(ADDRESS) ?? []),
  };
}

function objectsIn(value: unknown, depth: number): JsonObject[] {
  if (depth === 0) return [];
  if (Array.isArray(value)) return value.flatMap((item) => objectsIn(item, depth - 1));
  return isJsonObject(value) ? [value, ...objectsIn(Object.values(value), depth)] : [];
}

function texts(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string' && each !== '') as string[];
}

function ownerAndName(
  { owner, workspace, org, repo, repo_slug, repository, name }: JsonObject,
  toolkit: string | null,
): string[] {
  const [first] = texts([owner, workspace, org]);
  // In other apps, many things have an owner and a name.
  const [second] = texts([repo, repo_slug, repository, owner && toolkit?.includes('github') && name]);
  return first && second && !second.includes('/') ? [`${first}/${second}`] : [];
}

/** A list, whose items are ids, names with or without their "#", or people. */
function channelsIn(list: string): string[] {
  return texts(list.split(',').map((each) => each.trim())).map((name) => {
    const id = SLACK_ID.exec(name)?.[1];
    return id ?? (/^\d+$|@/.test(name) ? name : `#${name.replace(/^#\s*/, '')}`);
  });
}

function repositoryInPath(path: string): string[] {
  const [, plain, encoded] = REPOSITORY_IN_PATH.exec(path) ?? [];
  return texts(plain ?? encoded?.replace(/%2F/gi, '/'));
}

/** A project's number says nothing to someone who asks by its path, so only a path counts, or an address that has one. */
function gitlabProject({ id, project_id, project }: JsonObject): string[] {
  return texts([id, project_id, project])
    .map((name) => name.trim().replace(/%2F/gi, '/'))
    .map((name) => name.replace(/^https?:\/\/[^/]+\/(.+?)(?:\.git)?(?:\/-\/.*|\/)?$/, '$1'))
    .filter((name) => name.includes('/'));
}
