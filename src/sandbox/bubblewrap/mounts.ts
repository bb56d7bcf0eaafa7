const BIND_OPTIONS = { read: '--ro-bind', write: '--bind', device: '--dev-bind' };

export interface Mount {
  source: string;
  /** Each that has "/" is a layer of an image's root. */
  target: string;
  access: keyof typeof BIND_OPTIONS;
}

export function bind({ source, target, access }: Mount): string[] {
  return [BIND_OPTIONS[access], source, target];
}
