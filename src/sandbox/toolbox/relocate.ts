import { open } from 'node:fs/promises';

// Numbers of the ELF format, for 64-bit little-endian files.
const MAGIC = '\x7fELF\x02\x01';
const PT_DYNAMIC = 2;
const PT_INTERP = 3;
const DT_STRTAB = 5n;
const DT_RPATH = 15n;
const DT_DEBUG = 21n;
const DT_RUNPATH = 29n;
const DYNAMIC_ENTRY_BYTES = 16;

/**
 * Makes a program file start with `loader` and look for its libraries in `libraries` first, so that it runs in any
 * root. Both paths go where the old loader's was, and nothing in the file moves. Gives the old loader, or undefined
 * for a script or a static program, which needs neither.
 */
export async function relocate(path: string, loader: string, libraries: string): Promise<string | undefined> {
  await using file = await open(path, 'r+');
  const read = async (position: number, length: number): Promise<Buffer> =>
    (await file.read(Buffer.alloc(length), 0, length, position)).buffer;

  const header = await read(0, 64);
  if (header.toString('latin1', 0, MAGIC.length) !== MAGIC) return undefined;
  const [rowBytes, rows] = [header.readUInt16LE(54), header.readUInt16LE(56)];
  const table = await read(Number(header.readBigUInt64LE(32)), rowBytes * rows);
  const segments = Array.from({ length: rows }, (_, row) => ({
    type: table.readUInt32LE(row * rowBytes),
    position: Number(table.readBigUInt64LE(row * rowBytes + 8)),
    address: table.readBigUInt64LE(row * rowBytes + 16),
    bytes: Number(table.readBigUInt64LE(row * rowBytes + 32)),
  }));
  const [interpreter, dynamic] = [PT_INTERP, PT_DYNAMIC].map((type) =>
    segments.find((segment) => segment.type === type),
  );
  if (!interpreter || !dynamic) return undefined;

  const entries = await read(dynamic.position, dynamic.bytes);
  const tags = Array.from({ length: dynamic.bytes / DYNAMIC_ENTRY_BYTES }, (_, index) =>
    entries.readBigUInt64LE(index * DYNAMIC_ENTRY_BYTES),
  );
  // Without a search path of its own to replace, it gives up the entry that only a debugger reads.
  const slot = [DT_RUNPATH, DT_RPATH, DT_DEBUG].map((tag) => tags.indexOf(tag)).find((index) => index >= 0);
  const paths = `${loader}\0${libraries}\0`;
  if (slot === undefined || paths.length > interpreter.bytes) throw new Error(`${path} cannot be relocated`);

  // An entry gives its text by the distance from the table of strings.
  const strings = entries.readBigUInt64LE(tags.indexOf(DT_STRTAB) * DYNAMIC_ENTRY_BYTES + 8);
  entries.writeBigUInt64LE(DT_RPATH, slot * DYNAMIC_ENTRY_BYTES);
  entries.writeBigInt64LE(
    interpreter.address + BigInt(loader.length + 1) - strings,
    slot * DYNAMIC_ENTRY_BYTES + 8,
  );
  const [oldLoader] = String(await read(interpreter.position, interpreter.bytes)).split('\0');
  await file.write(paths.padEnd(interpreter.bytes, '\0'), interpreter.position);
  await file.write(entries, 0, entries.length, dynamic.position);
  return oldLoader;
}
