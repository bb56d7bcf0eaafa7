import { readJson } from '../../../base/json.ts';
import { AllowListsPolicy } from '../../../egress/allow-lists.ts';
import type { Gate } from '../../../egress/gate.ts';
import { nameInAllowList } from '../../../egress/policy.ts';
import type { AuditLog } from '../../audit/audit-log.ts';
import type { WorkloadRow } from '../rows.ts';
import type { LogWriter } from './log.ts';

const MAX_LOGGED_REFUSALS = 20;

/** Hosts that may be reached, and the setting that lists them. */
export interface AllowList {
  hosts: string[];
  setting: string;
}

/** A workload reaches a host only if the operator and the sessions that made it and woke it all allow that host. */
export function gateFor(workload: WorkloadRow, operators: AllowList, log: LogWriter, audit: AuditLog): Gate {
  const sessions = [workload.maker_hosts, workload.waker_hosts].flatMap((hosts) =>
    hosts === null
      ? []
      : {
          hosts: readJson(hosts),
          setting: 'network.allow in the launching environment, start a new session',
        },
  );
  const policy = new AllowListsPolicy(
    [operators, ...sessions].map(({ hosts, setting }) => ({
      hosts,
      refusal: (endpoint) =>
        `${nameInAllowList(endpoint)} may not be reached from here. Add it to ${setting}, and launch this again.`,
    })),
  );
  // An agent can delete a deployment and its log, so each request also goes in the session's log.
  const owners = new Set(
    [workload.id, workload.session_id, workload.waker_session_id].filter((id) => id !== null),
  );
  // The workload's log uses its session's quota. Otherwise a session could launch one job after another for more.
  const payerOf = (owner: string): string => (owner === workload.id ? (workload.session_id ?? owner) : owner);
  let refusals = 0;
  return {
    workspaceId: workload.workspace_id,
    policy: async () => policy,
    async requireRoom() {
      for (const owner of owners) await audit.requireRoom(payerOf(owner));
    },
    record(result) {
      for (const owner of owners) audit.record(owner, result, workload.id, payerOf(owner));
    },
    async refused(_attempt, { message }) {
      if (++refusals <= MAX_LOGGED_REFUSALS) await log.note(message);
    },
  };
}
