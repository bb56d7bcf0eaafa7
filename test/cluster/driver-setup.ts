import { expect } from 'vitest';
import { limitsSchema } from '../../src/base/limits.ts';
import { createLog } from '../../src/base/log.ts';
import { KubernetesDriver } from '../../src/sandbox/kubernetes/driver.ts';
import { kubernetesSchema } from '../../src/sandbox/kubernetes/settings.ts';
import { kubectl } from './kubectl.ts';

/** These tests run under as-replica.ts, which gives them a replica's network, variables and data folder. */
export const DATA_DIR = process.env.TOLLGATE_DATA_DIR;

export const driverWith =
  (settings = {}) =>
  (instanceId) => ({
    dataDir: DATA_DIR,
    driver: new KubernetesDriver({
      settings: kubernetesSchema.parse(settings),
      dataDir: DATA_DIR,
      instanceId,
      limits: limitsSchema.parse({}),
      variables: process.env,
      log: createLog('warn'),
    }),
  });

export const NAMESPACE = 'driver';

export const inNamespace = (...args) => kubectl('--namespace', NAMESPACE, ...args);

/** The sandboxes' objects of these kinds. */
export async function sandboxObjects(kinds = 'pods,jobs,deployments') {
  const selector = '--selector=app.kubernetes.io/component=sandbox';
  return JSON.parse(await inNamespace('get', kinds, selector, '--output=json')).items;
}

export const untilNoneIsLeft = () => expect.poll(() => sandboxObjects()).toEqual([]);
