import { PROXY_PORT } from '../driver.ts';
import { NAMES_NETWORK } from '../kubernetes/runner/entrance.ts';

// The messages that `nft` and `ip route` would send to the kernel. Written here, they need neither program, whose start
// would slow every sandbox. The numbers are those of linux/netfilter/nf_tables.h and linux/rtnetlink.h.

/** Marks the connections that the server makes into a sandbox, which are never redirected. */
export const DIAL_MARK = 1;

export interface Redirection {
  /** For a netfilter socket. */
  rules: Buffer;
  /** For a routing socket. */
  route: Buffer;
}

/** Netlink attributes, by their numbers. A number is sent in network order. */
type Attributes = { [type: number]: Buffer | string | number | Attributes };

const IPV4 = 2;
const LOOPBACK = Buffer.from([127, 0, 0, 1]);
const NAME = 'tollgate';
const MESSAGES = { begin: 16, end: 17, route: 24, table: 0xa00, chain: 0xa03, rule: 0xa06 };
const REQUEST = 0x001;
const CREATE_AND_APPEND = 0xc00;
const NESTED = 0x8000;
const [VERDICT, FIRST, SECOND] = [0, 1, 2];
const [EQUAL, UNEQUAL] = [0, 1];

const expression = (name: string, attributes: Attributes): Buffer =>
  encode({ 1: { 1: name, 2: attributes } });
const is = (relation: number, value: Buffer): Buffer =>
  expression('cmp', { 1: FIRST, 2: relation, 3: { 1: value } });
const set = (register: number, value: Buffer): Buffer =>
  expression('immediate', { 1: register, 2: { 1: value } });

function header(layer: number, offset: number, relation: number, value: Buffer): Buffer[] {
  return [expression('payload', { 1: FIRST, 2: layer, 3: offset, 4: value.length }), is(relation, value)];
}

const addressStart = (relation: number, bytes: Buffer): Buffer[] => header(1, 16, relation, bytes);
const toLoopbackPort = (port: number): Buffer[] => [
  ...addressStart(EQUAL, LOOPBACK),
  ...header(2, 2, EQUAL, portBytes(port)),
];

const HAS_OWN_SOCKET = [expression('socket', { 1: 0, 2: FIRST }), is(EQUAL, Buffer.alloc(1))];
const IS_UNMARKED = [expression('meta', { 1: FIRST, 2: 3 }), is(EQUAL, Buffer.alloc(4))];
const ACCEPT = expression('immediate', { 1: VERDICT, 2: { 2: { 1: 1 } } });
const TO_PROXY = [
  set(FIRST, LOOPBACK),
  set(SECOND, portBytes(PROXY_PORT)),
  expression('tproxy', { 1: IPV4, 2: FIRST, 3: SECOND }),
];

/**
 * Has the proxy's listener accept each connection to a name or to an address outside the sandbox, on any port. It takes
 * no port from the sandbox's own servers: it gets those of `loopbackPorts` only while nothing else listens there.
 */
export function redirection(loopbackPorts: number[]): Redirection {
  const rules = [
    [...addressStart(EQUAL, Buffer.from(NAMES_NETWORK)), ...TO_PROXY],
    [...addressStart(UNEQUAL, LOOPBACK.subarray(0, 1)), ...TO_PROXY],
    ...loopbackPorts.flatMap((port) => [
      [...toLoopbackPort(port), ...HAS_OWN_SOCKET, ACCEPT],
      [...toLoopbackPort(port), ...IS_UNMARKED, ...TO_PROXY],
    ]),
  ];
  const nftables = [0, 0, 0, 10];
  const create = (type: number, attributes: Attributes): Buffer => message(type, [IPV4, 0, 0, 0], attributes);
  const beforeRouting = { 1: 0, 2: 0 };
  // The table, protocol, scope and type of `local default`.
  const everyAddress = [IPV4, 0, 0, 0, 255, 3, 254, 2, 0, 0, 0, 0];
  const loopbackDevice = Buffer.from([1, 0, 0, 0]);
  return {
    rules: Buffer.concat([
      message(MESSAGES.begin, nftables, {}),
      create(MESSAGES.table, { 1: NAME }),
      create(MESSAGES.chain, { 1: NAME, 3: NAME, 4: beforeRouting, 7: 'filter' }),
      ...rules.map((rule) => create(MESSAGES.rule, { 1: NAME, 2: NAME, [NESTED | 4]: Buffer.concat(rule) })),
      message(MESSAGES.end, nftables, {}),
    ]),
    route: message(MESSAGES.route, everyAddress, { 4: loopbackDevice, 7: LOOPBACK }),
  };
}

function message(type: number, head: number[], attributes: Attributes): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(16), Buffer.from(head), encode(attributes)]);
  bytes.writeUInt32LE(bytes.length);
  bytes.writeUInt16LE(type, 4);
  bytes.writeUInt16LE(REQUEST | CREATE_AND_APPEND, 6);
  return bytes;
}

function encode(attributes: Attributes): Buffer {
  return Buffer.concat(
    Object.entries(attributes).map(([type, value]) => {
      const [flag, data] = dataOf(value);
      const bytes = Buffer.alloc(4 + Math.ceil(data.length / 4) * 4);
      bytes.writeUInt16LE(4 + data.length);
      bytes.writeUInt16LE(Number(type) | flag, 2);
      data.copy(bytes, 4);
      return bytes;
    }),
  );
}

function dataOf(value: Attributes[number]): [flag: number, data: Buffer] {
  if (Buffer.isBuffer(value)) return [0, value];
  if (typeof value === 'string') return [0, Buffer.from(`${value}\0`)];
  if (typeof value === 'number') return [0, Buffer.from(Uint32Array.of(value).buffer).swap32()];
  return [NESTED, encode(value)];
}

function portBytes(port: number): Buffer {
  return Buffer.from([port >> 8, port & 255]);
}
