import { z } from 'zod';
import { TollgateError } from './errors.ts';

const KB = 1024;
const MB = 1024 * KB;
const GB = 1024 * MB;

const limit = (byDefault: number): z.ZodDefault<z.ZodInt> => z.int().positive().default(byDefault);

/** The `[limits]` table of tollgate.toml. */
export const limitsSchema = z
  .strictObject({
    request_bytes: limit(10 * MB).describe('A JSON or MCP request'),
    request_wait_seconds: z
      .number()
      .positive()
      .max(86_400)
      .default(120)
      .describe("How long a request's body may stall, or lag behind 4 KB a second"),
    json_depth: limit(64).describe('The nesting of a request'),
    json_values: limit(100_000).describe('The items and fields of a request'),
    toml_bytes: limit(256 * KB).describe('An environment file'),
    oauth_bytes: limit(32 * KB).describe("An MCP client's metadata, or its request for a token"),
    secret_bytes: limit(64 * KB).describe('A secret or a token'),
    batch_tools: limit(50).describe('Tools in one batch'),
    app_reply_bytes: limit(50 * MB).describe("An app's reply"),
    reply_budget_bytes: limit(200 * MB).describe(
      "The apps' replies that the server holds at once. Others wait their turn",
    ),
    attachment_bytes: limit(25 * MB).describe('A file that goes to or comes from a tool'),
    tool_result_chars: limit(30_000).describe('One MCP result, which is cut to fit'),
    recorded_argument_chars: limit(16_000).describe("What the record keeps of one tool call's arguments"),
    stored_results_bytes: limit(100 * MB).describe(
      'What is kept of results that were cut, so that the rest can be read',
    ),
    description_bytes: limit(100 * MB).describe('An OpenAPI description to import'),
    package_bytes: limit(GB).describe("An MCP server's npm package with its dependencies, unpacked"),
    image_cache_bytes: limit(30 * GB).describe('All images that the server keeps, unpacked'),
    skill_bytes: limit(64 * KB).describe('A skill'),
    event_bytes: limit(MB).describe("A trigger's event"),
    dataset_bytes: limit(2 * GB).describe('A dataset'),
    folder_bytes: limit(2 * GB).describe('One upload to a working folder'),
    requests_per_minute: limit(60_000).describe("For one key, or all of one member's, on one process"),
    sandbox_connections: limit(256).describe("One sandbox's open connections"),
    sandbox_memory_bytes: limit(4 * GB).describe("One sandbox's memory, with its files in /tmp"),
    sandbox_disk_bytes: limit(10 * GB).describe('The files of one session, or of one workbench'),
    setup_cache_bytes: limit(20 * GB).describe('The results of setups, of which the least used go first'),
    sandbox_processes: limit(512).describe("One sandbox's processes and threads"),
    audit_bytes: limit(250 * MB).describe(
      'The audit log of one session with what it launched, or of one job or deployment',
    ),
    approval_wait_seconds: z
      .number()
      .min(0)
      .max(50)
      .default(50)
      .describe('How long a call waits for a decision before it answers that it is pending'),
    approval_hours: limit(72).describe('How long an approval stays open'),
    run_minutes: limit(60).describe('A run, an exec or a shell'),
    keep_alive_minutes: limit(480).describe('How long an environment may keep an idle sandbox'),
    kept_sandboxes: limit(20).describe('The sandboxes that one workspace keeps at once'),
    run_output_bytes: limit(100 * MB).describe('What a run may print'),
    exec_output_bytes: limit(10 * MB).describe('What is kept of each output of an exec'),
    cell_seconds: z
      .number()
      .positive()
      .max(86_400)
      .default(180)
      .describe("How long a workbench's cell may run"),
    cell_wait_seconds: z
      .number()
      .positive()
      .max(50)
      .default(50)
      .describe('How long a call waits for its cell'),
    workbenches: limit(32).describe('Workbenches that run at once'),
    workbench_idle_minutes: limit(15).describe('How long an unused workbench keeps running'),
    workbench_file_bytes: limit(GB).describe("A workbench's file"),
  })
  .describe('What the server accepts. Sizes are in bytes');

export type Limits = z.output<typeof limitsSchema>;
export type ByteLimit = Extract<keyof Limits, `${string}_bytes`>;

export function formatBytes(bytes: number): string {
  const [unit, size] = Object.entries({ GB, MB, KB }).find(([, size]) => bytes >= size) ?? ['bytes', 1];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}

export function tooLarge(what: string, limits: Limits, name: ByteLimit): TollgateError {
  return new TollgateError(
    'request_too_large',
    `${what} is over the limit of ${formatBytes(limits[name])}. Make it smaller, or have the operator raise limits.${name}.`,
  );
}

/** Passes `source` through, and throws as soon as it has given more than the limit. */
async function* bounded(
  source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  what: string,
  limits: Limits,
  name: ByteLimit,
  read = { total: 0 },
): AsyncGenerator<Uint8Array> {
  for await (const chunk of source) {
    read.total += chunk.length;
    if (read.total > limits[name]) throw tooLarge(what, limits, name);
    yield chunk;
  }
}

/** Streams a request's body within a limit. A body whose stated length is over the limit is refused unread. */
export function boundedBody(
  { headers, body }: Request,
  what: string,
  limits: Limits,
  name: ByteLimit,
): AsyncIterable<Uint8Array> {
  if (Number(headers.get('content-length')) > limits[name]) throw tooLarge(what, limits, name);
  // Cancelling the stream would cut the connection before the refusal is sent.
  return bounded(body?.values({ preventCancel: true }) ?? [], what, limits, name);
}

/** A request's whole body within a limit. */
export async function wholeBody(...args: Parameters<typeof boundedBody>): Promise<Buffer> {
  const [request, , limits, name] = args;
  // HTTP enforces a stated length, so a body that states a length within the limit needs no counting.
  const fits = Number(request.headers.get('content-length') ?? Number.NaN) <= limits[name];
  return fits
    ? Buffer.from(await request.arrayBuffer())
    : Buffer.concat(await Array.fromAsync(boundedBody(...args)));
}

export async function readBounded(...args: Parameters<typeof bounded>): Promise<Buffer> {
  return Buffer.concat(await Array.fromAsync(bounded(...args)));
}
