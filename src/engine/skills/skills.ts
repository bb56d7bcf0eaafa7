import type { Services } from '../../base/services.ts';

export class Skills {
  // biome-ignore lint/complexity/noUselessConstructor: a workspace's skills need these
  constructor(_services: Services) {}
}
