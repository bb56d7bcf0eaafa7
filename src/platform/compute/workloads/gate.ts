import { TollgateError } from '../../../base/errors.ts';
import { formatEndpoint, WEB_PORTS } from '../../../base/hosts.ts';
import { readJson } from '../../../base/json.ts';
import type { Gate } from '../../../egress/gate.ts';
import { EgressPolicy, type Verdict } from '../../../egress/policy.ts';
import type { EgressRequest } from '../../../egress/request.ts';
import type { AuditLog } from '../../audit/audit-log.ts';
import type { WorkloadRow } from '../rows.ts';
import type { LogWriter } from './log-writer.ts';

const MAX_LOGGED_REFUSALS = 20;

/** Hosts that may be reached, and the setting that lists them. */
export interface AllowList {
  hosts: string[];
  setting: string;
}

/** Allows what every one of several lists allows, and holds no credential. */
class JointPolicy extends EgressPolicy {
  readonly #parts: { policy: EgressPolicy; setting: string }[];

  constructor(lists: AllowList[]) {
    super([], []);
    this.#parts = lists.map(({ hosts, setting }) => ({ policy: new EgressPolicy(hosts, []), setting }));
  }

  override judge(request: EgressRequest, isListedPrivate: boolean): Verdict {
    const verdicts = this.#parts.map(({ policy, setting }) => {
      try {
        return policy.judge(request, isListedPrivate);
      } catch (error) {
        if (!(error instanceof TollgateError) || error.code !== 'host_not_allowed') throw error;
        const { endpoint } = request;
        const name = WEB_PORTS.includes(endpoint.port) ? endpoint.host : formatEndpoint(endpoint);
        throw new TollgateError(
          error.code,
          `${name} may not be reached from here. Add it to ${setting}, and launch this again.`,
        );
      }
    });
    // A host that one list allows only through "*" must not be private.
    return verdicts.reduce((strictest, verdict) => (verdict.route === 'anyPublic' ? verdict : strictest));
  }
}

/** A workload reaches what the operator allows, and the sessions that made it and woke it may reach too. */
export function gateFor(workload: WorkloadRow, operators: AllowList, log: LogWriter, audit: AuditLog): Gate {
  const sessions = [workload.maker_hosts, workload.waker_hosts].flatMap((hosts) =>
    hosts === null
      ? []
      : {
          hosts: readJson(hosts),
          setting: 'network.allow in the launching environment, start a new session',
        },
  );
  const policy = new JointPolicy([operators, ...sessions]);
  // An agent can delete a deployment, so the record that must last is the one in its session's log.
  const owners = new Set(
    [workload.id, workload.session_id, workload.waker_session_id].filter((id) => id !== null),
  );
  // Its own log uses the room of its session, which could otherwise launch one job after another for more.
  const payerOf = (owner: string): string => (owner === workload.id ? (workload.session_id ?? owner) : owner);
  let refusals = 0;
  return {
    workspaceId: workload.workspace_id,
    policy: async () => policy,
    async requireRoom() {
      for (const owner of owners) await audit.requireRoom(payerOf(owner));
    },
    record(passage) {
      for (const owner of owners) audit.record(owner, passage, workload.id, payerOf(owner));
    },
    async refused(_attempt, { message }) {
      if (++refusals <= MAX_LOGGED_REFUSALS) await log.note(message);
    },
  };
}
