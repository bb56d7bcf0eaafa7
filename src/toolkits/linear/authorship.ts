import { isJsonObject, jsonIn } from '../../base/json.ts';
import type { App, AppRequest } from '../../engine/toolkit/app.ts';
import { type Authorship, textsIn, type Version } from '../../engine/toolkit/authorship.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { fetchOne } from './graphql.ts';

/** An event's key. An update's key includes its time, since one object can be updated many times. */
export function keyOf(type: string, id: unknown, updatedAt?: unknown): string {
  return updatedAt ? `${type}:${id}:update:${Date.parse(String(updatedAt))}` : `${type}:${id}:create:`;
}

const MAX_ISSUES = 10;
const ARGUMENT = /(\w+)\s*:\s*(?:"([^"]*)"|\$(\w+))/g;

/** Undefined for a query. */
function mutationIn({
  body,
}: AppRequest): { document: string; variables: Record<string, unknown> } | undefined {
  const { query, variables } = Object(body);
  return /\bmutation\b/.test(query) ? { document: query, variables: Object(variables) } : undefined;
}

/** The issues that a mutation names. A comment, a link or a relation updates its issue too. */
function issuesIn(request: AppRequest): string[] {
  const { document = '', variables = {} } = mutationIn(request) ?? {};
  const written = Array.from(document.matchAll(ARGUMENT), ([, name, text, variable = '']) => [
    name,
    text ?? variables[variable],
  ]);
  const inputs = Object.values(variables).filter(isJsonObject).flatMap(Object.entries);
  const isOnIssue =
    /\bissue(Update|Archive|Unarchive|Delete|AddLabel|RemoveLabel|Subscribe|Unsubscribe)\b/.test(document);
  const names = ['issueId', 'relatedIssueId', ...(isOnIssue ? ['id'] : [])];
  const ids = [...written, ...inputs].flatMap(([name, value]) =>
    names.includes(String(name)) ? textsIn(value) : [],
  );
  return [...new Set(ids)].slice(0, MAX_ISSUES);
}

function versionOf({ id, createdAt, updatedAt }: ToolData): Version {
  const at = updatedAt === createdAt ? 0 : Date.parse(String(updatedAt));
  return { thing: String(id), name: keyOf('Issue', id, updatedAt), at };
}

async function versionsOf(app: App, issues: string[]): Promise<Version[]> {
  const read = await Promise.allSettled(
    issues.map((id) => fetchOne(app, 'issue', id, 'id createdAt updatedAt')),
  );
  return read.flatMap((each) => (each.status === 'fulfilled' ? versionOf(each.value) : []));
}

export const authorship: Authorship = {
  versionsBefore: (request, app) => versionsOf(app, issuesIn(request)),
  async changesOf(request, replyBody, app) {
    const mutation = mutationIn(request);
    if (!mutation) return [];
    const payloads = Object.values(Object(Object(replyBody).data)).map(Object);
    const [issues = [], comments = []] = ['issue', 'comment'].map((kind) =>
      mutation.document.includes(`${kind}Create`)
        ? payloads.flatMap((payload) => payload[kind]?.id ?? [])
        : [],
    );
    // A mutation that an agent wrote may not select the new id, and then what it created is unknown.
    if (/\b(issue|comment)Create\b/.test(mutation.document) && issues.length + comments.length === 0)
      return undefined;
    // The reply is better than a later read, which may already show someone else's change.
    const shown = payloads.flatMap(({ issue }) => (issue?.id && issue.updatedAt ? issue : []));
    const isShown = (name: string): boolean =>
      shown.some(({ id, identifier }) => [id, identifier].includes(name));
    const others = [...issuesIn(request), ...issues].filter((name) => !isShown(name));
    return [
      ...issues.map((id) => keyOf('Issue', id)),
      ...comments.map((id) => keyOf('Comment', id)),
      ...shown.map(versionOf),
      ...(await versionsOf(app, others)),
    ];
  },
  textsOf({ body }) {
    const { query, variables } = Object(body);
    const literals = String(query).match(/"(?:[^"\\]|\\.)*"/g) ?? [];
    return [...textsIn(variables), ...literals.flatMap((literal) => textsIn(jsonIn(literal)))];
  },
};
