import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { claudeCode } from '../../src/platform/harnesses/claude-code.ts';

/** Fetches the Claude Code package before the tests, which then install it from a registry of their own. */
export default function download({ provide }) {
  const { version, packages } = claudeCode.program;
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-download-'));
  execFileSync('npm', ['pack', `${packages[process.arch].name}@${version}`, '--loglevel=error'], {
    cwd: folder,
  });
  provide('claudeCodeTarball', join(folder, readdirSync(folder)[0]));
  return () => rmSync(folder, { recursive: true });
}
