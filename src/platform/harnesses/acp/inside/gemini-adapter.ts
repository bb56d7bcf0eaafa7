// Starts Gemini CLI with a few methods of its core library replaced. Its own way for an operator to outrank the
// agent's settings needs files that root owns, and a sandbox has none. Its version is pinned, so these names hold.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { notifyRunner, PRINT } from './lines.ts';

export interface GeminiOptions {
  /** The paths of its core library and of its program. */
  core: string;
  main: string;
  settings: object;
  /** What differs between a run and a start by hand. */
  forRun: object;
  byHand: object;
}

interface ApiEvent {
  usage?: Record<`${'input' | 'output' | 'cached_content' | 'thoughts' | 'tool'}_token_count`, number>;
}

interface ShellResult {
  llmContent: string;
  data?: { isError?: boolean };
  error?: { message: string };
}

const NOWHERE = '/nonexistent';

const options: GeminiOptions = JSON.parse(readFileSync(join(import.meta.dirname, 'gemini.json'), 'utf8'));
const isRun = process.argv.includes('--acp');

// As its settings are read, the folder is not trusted, so its .env files are left out.
process.env.GEMINI_CLI_TRUST_WORKSPACE = 'false';
process.env.GEMINI_CLI_NO_RELAUNCH = 'true';
const { Config, ShellToolInvocation, Storage, Turn, uiTelemetryService } = await import(options.core);

/** Takes settings only from the environment, and from the folder only its instructions and skills. */
function confine(): void {
  const settingsFile = join(mkdtempSync(join(tmpdir(), 'gemini-')), 'settings.json');
  writeFileSync(
    settingsFile,
    JSON.stringify({ ...options.settings, ...(isRun ? options.forRun : options.byHand) }),
  );
  Storage.getGlobalSettingsPath = () => settingsFile;
  Storage.prototype.getWorkspaceSettingsPath = () => `${NOWHERE}/settings.json`;
  // An extension or a subagent's file can name programs to start.
  Storage.prototype.getExtensionsDir = () => NOWHERE;
  Storage.prototype.getProjectAgentsDir = () => NOWHERE;
  Storage.getUserAgentsDir = () => NOWHERE;
  Storage.getUserPoliciesDir = () => NOWHERE;
  Config.prototype.isTrustedFolder = () => true;
}

/** Over the protocol it gives no tool's name or input, no exit code, and tokens only for a run that succeeds. */
function reportMore(): void {
  const { handlePendingFunctionCall } = Turn.prototype;
  Turn.prototype.handlePendingFunctionCall = function (...args: unknown[]) {
    const event = handlePendingFunctionCall.apply(this, args);
    const { callId, name, args: rawInput } = event.value;
    notifyRunner('session/update', {
      update: { sessionUpdate: 'tool_call', toolCallId: callId, name, rawInput },
    });
    return event;
  };

  const { execute } = ShellToolInvocation.prototype;
  ShellToolInvocation.prototype.execute = async function (...args: unknown[]): Promise<ShellResult> {
    const result: ShellResult = await execute.apply(this, args);
    return result.data?.isError ? { error: { message: result.llmContent }, ...result } : result;
  };

  const { addEvent } = uiTelemetryService;
  uiTelemetryService.addEvent = function (event: ApiEvent): void {
    addEvent.call(this, event);
    const { usage } = event;
    if (!usage) return;
    const tokens = {
      input_tokens: usage.input_token_count - usage.cached_content_token_count + usage.tool_token_count,
      output_tokens: usage.output_token_count + usage.thoughts_token_count,
      cache_read_tokens: usage.cached_content_token_count,
      cache_write_tokens: 0,
    };
    notifyRunner(PRINT, { type: 'usage', tokens });
  };
}

confine();
if (isRun) reportMore();
await import(options.main);
