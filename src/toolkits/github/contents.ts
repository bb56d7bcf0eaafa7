import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { App } from '../../engine/toolkit/app.ts';
import { pathSegment, pathSegments } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { READS } from '../shared/tags.ts';
import { isObject, nested, view } from '../shared/views.ts';
import { endpoint, requestTo } from './endpoint.ts';
import { inRepository, optionalRevision } from './fields.ts';
import { fetchBytes, lineRange, linesOf } from './long-text.ts';
import { listFrom, objectFrom } from './replies.ts';
import { one, type Resource } from './results.ts';

export const entry: Resource = {
  schema: () =>
    z.looseObject({
      type: z.string(),
      path: z.string(),
      sha: z.string(),
      size: z.int(),
      encoding: z.string().optional().describe('How content is written: "utf-8" or "base64".'),
      content: z.string().optional(),
    }),
  brief: view(['type', 'path', 'sha', 'size', 'html_url', 'target', 'submodule_git_url']),
  full: readableFile,
};

const entries = nested(view(['type', 'path', 'size']));
const filePath = pathSegments.describe('Such as "src/main.ts".');

export const contentTools: Tool[] = [
  defineTool({
    slug: 'GITHUB_GET_REPOSITORY_CONTENT',
    description: 'Read a file from a repository, or list a directory (its first 1,000 entries).',
    keywords: 'open view show fetch source code folder browse files repo',
    tags: READS,
    scopes: ['repo'],
    input: () =>
      z.strictObject({
        ...inRepository,
        path: z
          .string()
          .transform((given) => given.replace(/^\.?(\/|$)|\/$/g, '') || undefined)
          .pipe(pathSegments.optional())
          .optional()
          .describe('Such as "src/main.ts". Leave it out for the root directory.'),
        ref: optionalRevision,
      }),
    output: () => z.looseObject({ content: z.union([entry.schema(), z.array(entry.schema())]) }),
    async run(args, app) {
      const reply = await app(
        requestTo(`GET /repos/{owner}/{repo}/contents${args.path ? '/{+path}' : ''}`, args),
      );
      if (Array.isArray(reply.body)) return listFrom(reply, 'content');
      const file = objectFrom(reply);
      // GitHub leaves out the content of a file over 1 MB, unless it is asked for alone.
      if (file.encoding !== 'none') return { content: file };
      const bytes = await fetchFile(app, args);
      return { content: { ...file, encoding: 'base64', content: bytes.toString('base64') } };
    },
    forAgent: ({ content }) => ({ content: isObject(content) ? readableFile(content) : entries(content) }),
  }),
  defineTool({
    slug: 'GITHUB_GET_RAW_REPOSITORY_CONTENT',
    description:
      'Download the raw content of a file, or a range of its lines. Use it to read a large file in parts.',
    keywords: 'big long huge snippet repo',
    tags: READS,
    scopes: ['repo'],
    input: () => z.strictObject({ ...inRepository, path: filePath, ref: optionalRevision, ...lineRange }),
    output: () =>
      z.looseObject({
        encoding: z.enum(['utf-8', 'base64']).describe('A binary file comes whole, in base64.'),
        total_lines: z.int().optional(),
        content: z.string(),
      }),
    async run({ start_line, end_line, ...file }, app) {
      // Asked for raw, anything else comes as JSON whose addresses hold a private repository's tokens.
      const { body } = await app(requestTo('GET /repos/{owner}/{repo}/contents/{+path}', file));
      if (!isObject(body) || body.type !== 'file') {
        throw new TollgateError(
          'invalid_arguments',
          'path is not a file. GITHUB_GET_REPOSITORY_CONTENT shows what it is.',
        );
      }
      const bytes = await fetchFile(app, file);
      if (!isText(bytes)) return { encoding: 'base64', content: bytes.toString('base64') };
      return { encoding: 'utf-8', ...linesOf('content', bytes.toString(), { start_line, end_line }) };
    },
  }),
  endpoint({
    slug: 'GITHUB_GET_A_REPOSITORY_README',
    description: "Read a repository's README, whatever the file is called.",
    keywords: 'show documentation overview introduction about instructions project repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/readme',
    input: () => z.strictObject({ ...inRepository, ref: optionalRevision }),
    result: one(entry),
  }),
  endpoint({
    slug: 'GITHUB_GET_A_TREE',
    description: 'List the paths of all the files in a repository at once, when recursive is true.',
    keywords: 'directory folder structure layout overview codebase repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/git/trees/{tree_sha}',
    input: () =>
      z.strictObject({
        ...inRepository,
        tree_sha: pathSegment.describe('A branch, a tag or the sha of a tree.'),
        recursive: z.union([z.boolean(), z.string()]).optional(),
      }),
    // GitHub takes any value for yes, even "false".
    translate: ({ recursive, ...args }) => ({
      ...args,
      recursive: /^(true|1|yes)$/i.test(String(recursive)) ? 'true' : undefined,
    }),
    result: one({
      schema: () =>
        z.looseObject({
          truncated: z.boolean().describe('True if GitHub left some out.'),
          tree: z.array(z.looseObject({ path: z.string(), type: z.string(), sha: z.string() })),
        }),
      brief: view(['sha', 'truncated'], { tree: entries }),
    }),
  }),
];

function fetchFile(app: App, file: ToolData): Promise<Buffer> {
  const request = requestTo('GET /repos/{owner}/{repo}/contents/{+path}', file);
  return fetchBytes(app, request, 'application/vnd.github.raw+json');
}

function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

function readableFile(file: ToolData): ToolData {
  if (file.encoding !== 'base64' || typeof file.content !== 'string') return entry.brief(file);
  const bytes = Buffer.from(file.content, 'base64');
  const encoding = isText(bytes) ? 'utf-8' : 'base64';
  return { ...entry.brief(file), encoding, content: bytes.toString(encoding) };
}
