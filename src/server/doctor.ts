import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { access, constants, mkdtempDisposable, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { DATA_FILES } from '../base/data-folder.ts';
import { spaceAt } from '../base/disk.ts';
import { messageOf } from '../base/errors.ts';
import { GIT_VERSION_FOR_MERGING } from '../base/git-version.ts';
import { newId } from '../base/ids.ts';
import { createLog } from '../base/log.ts';
import { findChromium } from '../engine/mcp-servers/browser/chromium.ts';
import { findPython, tryPython } from '../engine/workbench/python.ts';
import { toolchainsFinding } from '../platform/environments/toolchains/finding.ts';
import { HARNESS_NAMES, HARNESSES } from '../platform/harnesses/index.ts';
import { HarnessInstaller } from '../platform/harnesses/installer.ts';
import { diskFinding } from '../sandbox/disk/allowance.ts';
import type { Finding, SandboxDriver } from '../sandbox/driver.ts';
import { createDriver } from '../sandbox/drivers.ts';
import { type Config, loadConfig, parseConfig } from './config.ts';
import { checkSignIn } from './sign-in-finding.ts';

/** What a server would find if this process started one. Leaves nothing behind, and needs no server running. */
export async function diagnose(dataDir: string, configPath: string | undefined): Promise<Finding[]> {
  const [settings, config] = await checkSettings(configPath);
  return [
    settings,
    await checkDataFolder(dataDir),
    ...(await checkSignIn(config, process.env)),
    ...(await checkSandboxes(config, dataDir)),
    await toolchainsFinding(config.toolchains, config.sandbox.driver === 'kubernetes', process.env),
    await checkGit(),
    await checkProgram('git-lfs', 'A repository that uses Git LFS cannot be cloned.'),
    ...checkHarnesses(dataDir),
  ];
}

async function checkSettings(path: string | undefined): Promise<[Finding, Config]> {
  const name = 'settings';
  try {
    const config = await loadConfig(path);
    return [{ name, status: 'ok', detail: path ?? 'the defaults' }, config];
  } catch (error) {
    const fix = 'Correct the file. Until then, the limits shown here are the defaults.';
    return [{ name, status: 'failed', detail: messageOf(error), fix }, parseConfig({})];
  }
}

async function checkDataFolder(dataDir: string): Promise<Finding> {
  const name = 'data folder';
  let nearest = dataDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const isUsable =
    (await stat(nearest)).isDirectory() &&
    (await access(nearest, constants.W_OK | constants.X_OK).then(
      () => true,
      () => false,
    ));
  if (isUsable)
    return { name, status: 'ok', detail: nearest === dataDir ? dataDir : `${dataDir}, once it is made` };
  const detail = `${nearest} is not a folder that this user can write to.`;
  return { name, status: 'failed', detail, fix: 'Repair it, or choose another with --data-dir.' };
}

async function checkSandboxes(
  { limits, workbench, sandbox, mcp_servers }: Config,
  dataDir: string,
): Promise<Finding[]> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'tollgate-doctor-'));
  const instanceId = newId('doctor');
  const driver = createDriver({
    settings: sandbox,
    // A pod can mount only the real data folder.
    dataDir: sandbox.driver === 'kubernetes' ? dataDir : folder.path,
    instanceId,
    limits,
    variables: process.env,
    log: createLog('silent'),
  });
  try {
    const findings = await driver.diagnose();
    if (findings.some(({ status }) => status === 'failed')) return findings;
    const fix = await tryPython(driver, workbench);
    const python: Finding = fix
      ? { name: 'workbench', status: 'warning', detail: 'Its two tools are not offered.', fix }
      : { name: 'workbench', status: 'ok', detail: findPython(workbench) ?? '' };
    const disk = diskFinding(limits.sandbox_disk_bytes, await spaceAt(join(dataDir, DATA_FILES.volumes)));
    return [...findings, disk, python, await checkBrowser(driver, mcp_servers.browser)];
  } finally {
    await driver.collect(instanceId);
  }
}

function checkBrowser(driver: SandboxDriver, settings: Config['mcp_servers']['browser']): Promise<Finding> {
  const name = 'browser';
  return findChromium(driver, settings).then(
    ({ path, version }) => ({ name, status: 'ok', detail: `${path}, ${version}` }),
    (error) => ({
      name,
      status: 'warning',
      detail: 'The tools of the playwright toolkit fail.',
      fix: messageOf(error),
    }),
  );
}

async function checkGit(): Promise<Finding> {
  const found = await checkProgram(
    'git',
    'No folder can be copied into a session, and no repository cloned.',
  );
  const version = /\d+\.\d+/.exec(found.detail)?.[0];
  if (!version || version.localeCompare(GIT_VERSION_FOR_MERGING, 'en', { numeric: true }) >= 0) return found;
  return {
    ...found,
    status: 'warning',
    detail: `${found.detail} is too old for "sessions apply" and "sessions files --force" to merge.`,
    fix: `Install git ${GIT_VERSION_FOR_MERGING} or newer.`,
  };
}

function checkProgram(name: string, withoutIt: string): Promise<Finding> {
  return promisify(execFile)(name, ['--version']).then(
    ({ stdout }) => ({ name, status: 'ok', detail: stdout.trim() }),
    () => ({
      name,
      status: 'warning',
      detail: `It does not run. ${withoutIt}`,
      fix: `Install ${name}, on the PATH.`,
    }),
  );
}

function checkHarnesses(dataDir: string): Finding[] {
  const installer = new HarnessInstaller(dataDir);
  return HARNESS_NAMES.flatMap((name): Finding[] => {
    const version = HARNESSES[name].program?.version;
    if (!version) return [];
    if (installer.isInstalled(name)) return [{ name, status: 'ok', detail: version }];
    const fix = `To use it, run: tollgate harness install ${name}`;
    return [{ name, status: 'warning', detail: `${version} is not installed.`, fix }];
  });
}
