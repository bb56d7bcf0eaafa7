export const JOB_STATUSES = [
  'queued',
  'provisioning',
  'running',
  'completed',
  'failed',
  'cancelled',
] as const;
export const DEPLOYMENT_STATUSES = [
  'queued',
  'provisioning',
  'serving',
  'scaled_to_zero',
  'unhealthy',
  'stopped',
  'failed',
] as const;

/** Every event that a webhook can ask for. An event of a session's transcript is published if it is listed here. */
export const EVENT_TYPES = [
  'session.status',
  'session.tool_call_cap_reached',
  'session.budget_reached',
  'run.started',
  'run.finished',
  'approval.requested',
  'approval.decided',
  'approval.outcome',
  ...JOB_STATUSES.map((status) => `job.${status}` as const),
  ...DEPLOYMENT_STATUSES.map((status) => `deployment.${status}` as const),
] as const;

export type EventType = (typeof EVENT_TYPES)[number];
export type ApprovalEventType = Extract<EventType, `approval.${string}`>;

export function isEventType(type: string): type is EventType {
  return EVENT_TYPES.includes(type as EventType);
}

/** Such as `job.*`, for `job.failed`. */
export function familyOf(type: string): string {
  return type.replace(/\..*/, '.*');
}
