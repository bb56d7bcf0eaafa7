// Starts Gemini CLI with a few methods of its core library replaced. Its own way for an operator to outrank the
// agent's settings needs files that root owns, and a sandbox has none. Its version is pinned, so these names hold.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { notifyClient, PRINT } from './acp-lines.ts';

interface ApiEvent {
  usage?: Record<`${'input' | 'output' | 'cached_content' | 'thoughts' | 'tool'}_token_count`, number>;
}

interface ShellResult {
  llmContent: string;
  data?: { isError?: boolean };
  error?: { message: string };
}

const NOWHERE = '/nonexistent';

/** The name changes with the version. gemini.js imports it. */
const CORE = 'bundle/dist-NZCOV57F.js';

/** The second is what the launcher prepared. The arguments after them are Gemini CLI's. */
const [packageFolder = '', settingsFolder = ''] = process.argv.splice(2, 2);

process.env.GEMINI_CLI_NO_RELAUNCH = 'true';
const { ShellToolInvocation, Storage, Turn, uiTelemetryService } = await import(join(packageFolder, CORE));

/** Has it read only the launcher's settings. It still takes the folder's instructions, skills and commands. */
function confine(): void {
  Storage.getGlobalSettingsPath = () => join(settingsFolder, 'settings.json');
  Storage.getUserAgentsDir = () => join(settingsFolder, 'agents');
  Storage.getUserPoliciesDir = () => NOWHERE;
  Storage.prototype.getWorkspaceSettingsPath = () => join(NOWHERE, 'settings.json');
  Storage.prototype.getProjectAgentsDir = () => NOWHERE;
  Storage.prototype.getExtensionsDir = () => NOWHERE;
  Storage.prototype.getWorkspacePoliciesDir = () => NOWHERE;

  // It has a setting to leave out the project's .env, but none for these.
  const { existsSync } = fs;
  const isVariablesFile = (path: string): boolean =>
    path.endsWith('/.gemini/.env') || path === join(homedir(), '.env');
  fs.existsSync = (path) => !isVariablesFile(String(path)) && existsSync(path);
  syncBuiltinESMExports();
}

/** Over the protocol it gives no tool's name or input, no exit code, and tokens only for a run that succeeds. */
function reportMore(): void {
  const { handlePendingFunctionCall } = Turn.prototype;
  Turn.prototype.handlePendingFunctionCall = function (...args: unknown[]) {
    const event = handlePendingFunctionCall.apply(this, args);
    const { callId, name, args: rawInput } = event.value;
    notifyClient('session/update', {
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
    notifyClient(PRINT, { type: 'usage', tokens });
  };
}

confine();
if (process.argv.includes('--acp')) reportMore();
await import(join(packageFolder, 'bundle/gemini.js'));
